#include "tile/matching.hpp"

#include <algorithm>

namespace pagoda::tile {
namespace {

// Grows a tree of alternating paths from every bare dark cell at once. A tree that reaches a bare cell turns
// that path over, which adds a domino, and stops. False if none does, and then the matching is greatest.
bool augment(const Cover& cover, Placements& domino) {
  Placements reached_by(domino.size());
  std::vector<std::pair<Index, Index>> queue;  // a dark cell, and its tree's root
  for (Index cell = 0; cell < cover.cell_count(); ++cell) {
    if (!domino[cell] && is_dark(cover.position(cell))) queue.emplace_back(cell, cell);
  }
  bool grew = false;
  for (size_t next = 0; next < queue.size(); ++next) {
    const auto [cell, root] = queue[next];
    cover.for_each_covering(cell, [&, cell = cell, root = root](Placement step) {
      Index light = other_half(cover, step, cell);
      if (domino[root] || reached_by[light]) return;
      reached_by[light] = step;
      if (domino[light]) return queue.push_back({other_half(cover, domino[light], light), root});
      for (grew = true; !domino[root];) {
        const Index dark = other_half(cover, reached_by[light], light);
        const Index freed = domino[dark] ? other_half(cover, domino[dark], dark) : no_index;
        domino[dark] = domino[light] = reached_by[light];
        light = freed;
      }
    });
  }
  return grew;
}

// The cells that alternating paths reach from a bare one. Since the matching is greatest, each partner
// has a domino, which brings in one more needy cell. Gives up past `most` cells.
std::optional<Matching> hall_set_from(const Cover& cover, const Placements& domino, Index bare, size_t most,
                                      std::vector<bool>& met) {
  Matching set{{}, {bare}, {}};
  for (size_t next = 0; next < set.needy.size() && set.needy.size() <= most; ++next) {
    cover.for_each_covering(set.needy[next], [&](Placement placement) {
      const Index partner = other_half(cover, placement, set.needy[next]);
      if (met[partner]) return;
      met[partner] = true;
      set.partners.push_back(partner);
      set.needy.push_back(other_half(cover, domino[partner], partner));
    });
  }
  for (const Index partner : set.partners) met[partner] = false;
  return set.needy.size() <= most ? std::optional(std::move(set)) : std::nullopt;
}

}  // namespace

Index other_half(const Cover& cover, Placement domino, Index cell) {
  const Index first = cover.cell_of(domino.square);
  return first != cell ? first : cover.cell_of(domino.square + cover.way_of(domino).offsets[1]);
}

Matching match_dominoes(const Cover& cover) {
  Placements domino(cover.cell_count());
  while (augment(cover, domino)) continue;
  Matching matching;
  std::vector<Index> bare;
  for (Index cell = 0; cell < cover.cell_count(); ++cell) {
    if (!domino[cell]) bare.push_back(cell);
    if (is_dark(cover.position(cell))) matching.tiling.push_back(domino[cell]);
  }
  if (bare.empty()) return matching;

  // A small set is easier to see. Once the sets grow large, fewer bare cells are tried.
  std::vector<bool> met(cover.cell_count());
  for (size_t most = 1;; most *= 2) {
    const size_t tries = std::min(bare.size(), 1 + 8 * size_t{cover.cell_count()} / most);
    for (size_t i = 0; i < tries; ++i) {
      if (auto set = hall_set_from(cover, domino, bare[i], most, met)) return *set;
    }
  }
}

}  // namespace pagoda::tile
