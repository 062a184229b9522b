// Pairings that put a pair into each set of cells with which the opponent would win.
#include "discover/games/sides.hpp"
#include "discover/games/symmetry.hpp"

namespace pagoda::discover {
namespace {

using model::State;

constexpr size_t most_blocked_cells = 150;
constexpr size_t boards_tried = 4;
constexpr size_t draws_of_halves = 250;
constexpr size_t most_matchings = 120;
constexpr size_t most_matching_steps = 20000;

using Partners = std::vector<size_t>;  // for each cell; itself if it has none
using Threat = std::vector<size_t>;    // cells that win together

struct Mark {
  size_t array = 0;
  model::Value value;
  friend bool operator==(const Mark&, const Mark&) = default;
};

// What some move of the player's stores in the boards.
std::vector<Mark> marks_of(Samples& samples, Position start, size_t player) {
  std::vector<Mark> marks;
  start.state.turn = player;
  const auto move = samples.random().move(*start.rules, start.state, 6);
  for (const Cells& board : move ? boards_of(*samples.spec()) : std::vector<Cells>{}) {
    const model::VariableLayout& layout = start.rules->instance().layout[board.array];
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
      if (move->second.cells[cell] != start.state.cells[cell])
        add_once(marks, {board.array, move->second.cells[cell]});
    }
  }
  return marks;
}

Term has_mark(const model::Spec& spec, const Mark& mark, const Terms& place) {
  const Term cell = variable(spec, mark.array, place);
  if (cell.is_bool()) return mark.value.truth() ? cell : negation(cell);
  return cell ? equal(cell, literal(cell->type, mark.value)) : Term();
}

// The opponent's winning sets in one instance, as far as they have turned up.
class Threats {
 public:
  Threats(Random& random, Position start, Mark mark, const model::Claim& claim)
      : random_(random),
        start_(std::move(start)),
        mark_(std::move(mark)),
        claim_(claim),
        layout_(start_.rules->instance().layout[mark_.array]) {
    start_.state.turn = claim.player;
  }

  Partners partners_under(const Cells& board, const PlaceMap& map) const {
    Partners partners;
    for (size_t cell = 0; cell < layout_.count; ++cell) {
      start_.rules->bind(board.binders, layout_.subscripts_of(layout_.offset + cell));
      const auto value = [&](const Term& part) { return start_.rules->evaluate(*part.expr()); };
      partners.push_back(layout_.cell_at(mapped(map.partner, value)).value_or(layout_.offset + cell) -
                         layout_.offset);
    }
    return partners;
  }

  // Gives the opponent one cell of each pair, at random, and all that have no partner.
  bool are_blocked_by(const Partners& partners) {
    if (!std::ranges::all_of(known_, [&](const Threat& one) { return holds_a_pair(one, partners); }))
      return false;
    for (size_t draw = 0; draw < draws_of_halves; ++draw) {
      Threat half;
      for (size_t cell = 0; cell < partners.size(); ++cell) {
        if (cell <= partners[cell]) half.push_back(random_.one_in(2) ? cell : partners[cell]);
      }
      if (!wins(half)) continue;
      known_.push_back(least_part(half));
      return false;
    }
    return true;
  }

  std::optional<Partners> matching() {
    for (size_t round = 0; round < most_matchings; ++round) {
      Partners partners(layout_.count);
      for (size_t cell = 0; cell < partners.size(); ++cell) partners[cell] = cell;
      size_t steps = 0;
      if (!extend(partners, steps)) break;
      if (are_blocked_by(partners)) return partners;
    }
    return std::nullopt;
  }

  // A table for each axis.
  PlaceMap tabulated(const Cells& board, const Partners& partners) const {
    PlaceMap map{"in the other cell of its pair", false, board.indices, {}, truth(true)};
    const std::vector<size_t> sizes =
        mapped(layout_.indices, [](const model::Extent& axis) { return axis.size(); });
    Terms subscripts;
    for (size_t axis = 0; axis < sizes.size(); ++axis)
      subscripts.push_back(board.indices[axis] - board.low(axis));
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const auto entry = [&](size_t partner) {
        return layout_.subscripts_of(layout_.offset + partner)[axis].number().integer();
      };
      map.partner.push_back(table_entry(mapped(partners, entry), sizes, subscripts));
    }
    return map;
  }

 private:
  static bool holds_a_pair(const Threat& threat, const Partners& partners) {
    return std::ranges::any_of(
        threat, [&](size_t cell) { return partners[cell] != cell && is_in(partners[cell], threat); });
  }

  bool wins(const Threat& cells) const {
    State state = start_.state;
    for (const size_t cell : cells) state.cells[layout_.offset + cell] = mark_.value;
    return start_.rules->declared_outcome(state) && !ends_well(*start_.rules, state, claim_);
  }

  Threat least_part(Threat cells) const {
    for (size_t i = cells.size(); i-- > 0;) {
      Threat fewer = cells;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      if (wins(fewer)) cells = std::move(fewer);
    }
    return cells;
  }

  // Backtracks, taking first the set with the fewest cells left, and in it those that fewest others want.
  bool extend(Partners& partners, size_t& steps) const {
    spend(0.05 * static_cast<Work>(known_.size() + partners.size()));
    std::optional<Threat> tightest;
    std::vector<size_t> demand(partners.size());
    for (Threat threat : known_) {
      if (holds_a_pair(threat, partners)) continue;
      std::erase_if(threat, [&](size_t cell) { return partners[cell] != cell; });
      for (const size_t cell : threat) ++demand[cell];
      if (!tightest || threat.size() < tightest->size()) tightest = threat;
    }
    if (!tightest) return true;
    std::ranges::stable_sort(*tightest, {}, [&](size_t cell) { return demand[cell]; });
    for (size_t j = 1; j < tightest->size(); ++j) {
      for (size_t i = 0; i < j && ++steps < most_matching_steps; ++i) {
        std::swap(partners[(*tightest)[i]], partners[(*tightest)[j]]);
        if (extend(partners, steps)) return true;
        std::swap(partners[(*tightest)[i]], partners[(*tightest)[j]]);
      }
    }
    return false;
  }

  Random& random_;
  Position start_;
  Mark mark_;
  const model::Claim& claim_;
  const model::VariableLayout& layout_;
  std::vector<Threat> known_;
};

}  // namespace

std::vector<Symmetry> blockades(Samples& samples, const model::Claim& claim) {
  const model::Spec& spec = *samples.spec();
  std::vector<Position> starts = starts_of(samples, claim);
  std::erase_if(starts, [](const Position& one) { return one.state.cells.size() > most_blocked_cells; });
  if (starts.empty() || spec.impartial) return {};
  std::vector<Mark> own = marks_of(samples, starts.back(), claim.player);
  std::vector<Mark> theirs = marks_of(samples, starts.back(), 1 - claim.player);
  const std::vector<Mark> both = theirs;
  std::erase_if(theirs, [&](const Mark& mark) { return is_in(mark, own); });
  if (own.empty() || theirs.empty()) return {};
  std::stable_partition(own.begin(), own.end(), [&](const Mark& mark) { return !is_in(mark, both); });

  const Cells board(spec, theirs[0].array);
  std::vector<Symmetry> found;
  const auto add = [&](const PlaceMap& map) {
    const bool says_all = own[0].array == board.array;
    const Term answered =
        conjunction({has_mark(spec, own[0], map.partner),
                     says_all ? truth(true) : negation(has_mark(spec, theirs[0], map.partner))});
    const Term kept =
        board.over(Fold::forall, implication(has_mark(spec, theirs[0], map.place), answered), is_paired(map));
    if (kept) found.push_back({map, board.array, kept});
  };
  std::vector<Threats> threats;
  starts.resize(std::min(starts.size(), 3 * boards_tried));
  for (const Position& start : spread(starts, boards_tried))
    threats.emplace_back(samples.random(), start, theirs[0], claim);
  for (const PlaceMap& map : place_maps(board)) {
    const auto is_blocked = [&](Threats& one) { return one.are_blocked_by(one.partners_under(board, map)); };
    if (found.size() < 8 && map.has_partner && std::ranges::all_of(threats, is_blocked)) add(map);
  }
  const bool has_numbers = std::ranges::all_of(board.indices, &Term::is_int);
  if (!found.empty() || starts.front().rules != starts.back().rules || !has_numbers) return found;
  if (const std::optional<Partners> partners = threats[0].matching()) {
    add(threats[0].tabulated(board, *partners));
  }
  return found;
}

}  // namespace pagoda::discover
