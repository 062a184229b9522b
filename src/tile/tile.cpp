#include "tile/tile.hpp"

#include <algorithm>
#include <variant>

#include "support/errors.hpp"
#include "support/lists.hpp"
#include "tile/frontier.hpp"
#include "tile/methods.hpp"

namespace pagoda::tile {
namespace {

constexpr Work kTurn = 1000;
constexpr size_t turns_before_periodic = 2;
constexpr size_t placements_per_turn = 100'000;  // a larger board waits longer for that
constexpr size_t turns_before_free = 100;

shapes::Shape shape_of(const Cover& cover, const std::vector<Index>& cells) {
  shapes::Shape shape = mapped(cells, [&](const Index cell) { return cover.position(cell); });
  std::sort(shape.begin(), shape.end());
  return shape;
}

Answer untileable(Answer::Kind kind, const Cover& cover, const std::vector<Index>& needy = {},
                  const std::vector<Index>& partners = {}, const Weights& weights = {}) {
  Answer answer{.kind = kind, .needy = shape_of(cover, needy), .partners = shape_of(cover, partners)};
  for (Index square = 0; square < cover.layout().cell_of.size(); ++square) {
    const Index cell = cover.cell_of(square);
    if (cell >= cover.cell_count()) continue;
    answer.region.push_back(cover.position(cell));
    if (!weights.empty()) answer.colouring.weights.push_back(weights[cell]);
  }
  return answer;
}

Answer coloured(const Cover& cover, Colouring colouring) {
  Answer answer = untileable(Answer::Kind::colouring, cover, {}, {}, colouring.weights);
  colouring.weights = std::move(answer.colouring.weights);
  answer.colouring = std::move(colouring);
  return answer;
}

// A part's tiling, or the answer that it has none.
using Outcome = std::variant<Placements, Answer>;

Outcome settle_dominoes(const Cover& cover) {
  Matching matching = match_dominoes(cover);
  if (matching.needy.empty()) return std::move(matching.tiling);
  if (const auto colouring = periodic_colouring(cover)) return coloured(cover, *colouring);
  return untileable(Answer::Kind::hall, cover, matching.needy, matching.partners);
}

// If a few cells cannot be covered even with the rest of the board left bare, there is no tiling.
std::optional<Answer> obstacle_among(const Cover& cover, const std::vector<Index>& cells) {
  for (size_t count = 2; count <= cells.size(); count += 1 + count / 2) {
    const std::vector<Index> wanted(cells.begin(), cells.begin() + static_cast<ptrdiff_t>(count));
    if (fewest_choices_search(cover, wanted)->run(kTurn) == Search::Status::exhausted) {
      return untileable(Answer::Kind::exhausted, cover, wanted);
    }
  }
  return std::nullopt;
}

// A tiling is usually found at once. If not, a colouring is looked for, even once the search is exhausted,
// because it is the better reason.
Outcome settle_by_search(const Cover& cover) {
  std::vector<std::unique_ptr<Search>> searches;
  searches.push_back(sweep_search(cover));
  searches.push_back(fewest_choices_search(cover));
  if (cover.layout().supply.empty()) searches.push_back(local_search(cover));
  for (size_t turn = 0;; ++turn) {
    bool exhausted = false;
    for (size_t i = 0; i < searches.size() && !exhausted; ++i) {
      const Search::Status status = searches[i]->run(kTurn);
      if (status == Search::Status::found) return searches[i]->tiling();
      exhausted = status == Search::Status::exhausted;
    }
    const auto is_due = [&](size_t due) { return turn == due || (exhausted && turn < due); };
    std::optional<Colouring> colouring;
    if (is_due(turns_before_periodic + cover.placement_count() / placements_per_turn)) {
      colouring = periodic_colouring(cover);
    }
    if (!colouring && is_due(turns_before_free)) colouring = free_colouring(cover);
    if (colouring) return coloured(cover, *colouring);
    if (exhausted) return untileable(Answer::Kind::exhausted, cover);
    if (turn % turns_before_free != 0 || turn == 0) continue;
    if (auto obstacle = obstacle_among(cover, searches.back()->hardest_cells())) return *obstacle;
  }
}

Answer tiled(const Layout& layout, Placements placements) {
  std::sort(placements.begin(), placements.end());
  Answer answer{Answer::Kind::tiled};
  answer.tiling.reserve(placements.size());
  for (const Placement placement : placements) {
    const Orientation& way = layout.ways[placement.way];
    spend(kLookUp * static_cast<Work>(way.offsets.size()));
    shapes::Shape cells(way.offsets.size());
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = layout.position(placement.square + way.offsets[i]);
    answer.tiling.push_back({way.piece, std::move(cells)});
  }
  return answer;
}

Answer settle(const Puzzle& puzzle, const Layout& layout) {
  size_t supplied = 0;
  for (const shapes::Piece& piece : puzzle.pieces) supplied += piece.shape.size();
  if (puzzle.once && supplied < puzzle.board.cells.size())
    return untileable(Answer::Kind::shortage, {layout, 0});
  for (size_t part = 0; part < layout.parts.size(); ++part) {
    const Cover cover(layout, part);
    if (const auto colouring = plain_colouring(cover)) return coloured(cover, *colouring);
  }
  Placements whole;
  for (size_t part = 0; part < layout.parts.size(); ++part) {
    const Cover cover(layout, part);
    Outcome outcome = cover.is_of_dominoes() ? settle_dominoes(cover) : settle_by_search(cover);
    if (Answer* refusal = std::get_if<Answer>(&outcome)) return std::move(*refusal);
    const Placements& found = std::get<Placements>(outcome);
    if (!is_tiling(cover, found)) throw InternalError("the pieces that were found do not tile the board");
    append(whole, found);
  }
  return tiled(layout, std::move(whole));
}

}  // namespace

Answer solve(const Puzzle& puzzle, const Options& options, const Deadline& deadline) {
  if (puzzle.board.cells.empty()) throw InputError("the board has no cell; draw each one as `#`");
  if (puzzle.pieces.empty()) throw InputError("there is no piece; name one with --piece");
  for (const shapes::Piece& piece : puzzle.pieces) {
    if (piece.shape.empty())
      throw InputError("the piece " + piece.name + " has no cell; draw each one as `#`");
  }
  const Enforced enforced(deadline);
  Answer answer;
  try {
    const Layout layout(puzzle, options.memory_bytes);
    answer = settle(puzzle, layout);
    if (!options.count) return answer;
    mpz_class count = answer.kind == Answer::Kind::tiled ? 1 : 0;
    for (size_t part = 0; part < layout.parts.size() && count != 0; ++part) {
      spend(kLookUp * static_cast<Work>(mpz_size(count.get_mpz_t())));
      count *= count_tilings({layout, part});
    }
    answer.count = count.get_str();
  } catch (const Unsupported& limit) {
    answer.limit = interrupted() ? "interrupted" : limit.what();
  }
  return answer;
}

}  // namespace pagoda::tile
