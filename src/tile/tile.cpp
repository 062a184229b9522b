#include "tile/tile.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "tile/colouring.hpp"
#include "tile/count.hpp"
#include "tile/hunters.hpp"
#include "tile/matching.hpp"

namespace pagoda::tile {
namespace {

constexpr int64_t effort_per_turn = 100'000;
constexpr int turns_before_periodic = 2;
constexpr int turns_before_free = 100;

shapes::Shape shape_of(const Cover& cover, std::span<const Index> cells) {
  shapes::Shape shape;
  shape.reserve(cells.size());
  for (const Index cell : cells) shape.push_back(cover.cells[cell]);
  std::sort(shape.begin(), shape.end());
  return shape;
}

Answer untileable(Answer::Kind kind, const Cover& cover) {
  Answer answer{kind, {}, cover.cells};
  std::sort(answer.region.begin(), answer.region.end());
  return answer;
}

Answer coloured(const Cover& cover, const Colouring& colouring) {
  Answer answer = untileable(Answer::Kind::colouring, cover);
  answer.colouring = colouring;
  for (Index cell = 0; cell < cover.cell_count(); ++cell) {
    const auto place = std::lower_bound(answer.region.begin(), answer.region.end(), cover.cells[cell]);
    answer.colouring.weights[static_cast<size_t>(place - answer.region.begin())] = colouring.weights[cell];
  }
  return answer;
}

Answer tiled(const Cover& cover, const Placements& placements) {
  if (!is_tiling(cover, placements)) throw InternalError("the pieces that were found do not tile the board");
  Answer answer{Answer::Kind::tiled};
  for (const Index placement : placements) {
    answer.tiling.push_back({cover.piece[placement], shape_of(cover, cover.placements[placement])});
  }
  return answer;
}

Answer settle_dominoes(const Cover& cover, const Deadline& deadline) {
  const Matching matching = match_dominoes(cover);
  if (matching.needy.empty()) return tiled(cover, matching.tiling);
  if (const auto colouring = periodic_colouring(cover, deadline)) return coloured(cover, *colouring);
  Answer answer = untileable(Answer::Kind::hall, cover);
  answer.needy = shape_of(cover, matching.needy);
  answer.partners = shape_of(cover, matching.partners);
  return answer;
}

// If a few cells cannot be covered even with the rest of the board left bare, there is no tiling.
std::optional<Answer> obstacle_among(const Cover& cover, const std::vector<Index>& cells) {
  for (size_t count = 2; count <= cells.size(); count += 1 + count / 2) {
    const std::vector<Index> wanted(cells.begin(), cells.begin() + static_cast<ptrdiff_t>(count));
    if (choosy_hunter(cover, wanted)->run(effort_per_turn) != Hunter::Status::exhausted) continue;
    Answer answer = untileable(Answer::Kind::exhausted, cover);
    answer.needy = shape_of(cover, wanted);
    return answer;
  }
  return std::nullopt;
}

// A tiling is usually found at once. If not, a colouring is looked for, even once the search is exhausted,
// because it is the better reason.
Answer settle_by_search(const Cover& cover, const Options& options, const Deadline& deadline) {
  std::vector<std::unique_ptr<Hunter>> hunters;
  hunters.push_back(sweeping_hunter(cover, options.memory_bytes));
  hunters.push_back(choosy_hunter(cover));
  if (cover.supply.empty()) hunters.push_back(mending_hunter(cover));
  for (int64_t turn = 0;; ++turn) {
    deadline.enforce();
    bool exhausted = false;
    for (size_t i = 0; i < hunters.size() && !exhausted; ++i) {
      const Hunter::Status status = hunters[i]->run(effort_per_turn);
      if (status == Hunter::Status::found) return tiled(cover, hunters[i]->tiling());
      exhausted = status == Hunter::Status::exhausted;
    }
    const auto is_due = [&](int64_t due) { return turn == due || (exhausted && turn < due); };
    std::optional<Colouring> colouring;
    if (is_due(turns_before_periodic + cover.placements.size() / effort_per_turn)) {
      colouring = periodic_colouring(cover, deadline);
    }
    if (!colouring && is_due(turns_before_free)) colouring = free_colouring(cover, deadline);
    if (colouring) return coloured(cover, *colouring);
    if (exhausted) return untileable(Answer::Kind::exhausted, cover);
    if (turn % turns_before_free != 0 || turn == 0) continue;
    if (auto obstacle = obstacle_among(cover, hunters.back()->trouble())) return *obstacle;
  }
}

Answer settle(const Puzzle& puzzle, const std::vector<Cover>& covers, const Options& options,
              const Deadline& deadline) {
  size_t supplied = 0;
  for (const shapes::Piece& piece : puzzle.pieces) supplied += piece.shape.size();
  if (puzzle.once && supplied < puzzle.board.cells.size())
    return untileable(Answer::Kind::shortage, covers[0]);
  for (const Cover& cover : covers) {
    if (const auto colouring = plain_colouring(cover)) return coloured(cover, *colouring);
  }
  Answer whole{Answer::Kind::tiled};
  for (const Cover& cover : covers) {
    Answer part = cover.is_of_dominoes() ? settle_dominoes(cover, deadline)
                                         : settle_by_search(cover, options, deadline);
    if (part.kind != Answer::Kind::tiled) return part;
    std::move(part.tiling.begin(), part.tiling.end(), std::back_inserter(whole.tiling));
  }
  std::sort(whole.tiling.begin(), whole.tiling.end(),
            [](const Tile& a, const Tile& b) { return a.cells[0] < b.cells[0]; });
  return whole;
}

}  // namespace

Answer solve(const Puzzle& puzzle, const Options& options, const Deadline& deadline) {
  if (puzzle.board.cells.empty()) throw InputError("the board has no cell; draw each one as `#`");
  if (puzzle.pieces.empty()) throw InputError("there is no piece; name one with --piece");
  for (const shapes::Piece& piece : puzzle.pieces) {
    if (piece.shape.empty())
      throw InputError("the piece " + piece.name + " has no cell; draw each one as `#`");
  }
  const std::vector<Cover> covers = covers_of(puzzle);
  Answer answer;
  try {
    answer = settle(puzzle, covers, options, deadline);
    if (!options.count) return answer;
    mpz_class count = answer.kind == Answer::Kind::tiled ? 1 : 0;
    for (size_t i = 0; i < covers.size() && count != 0; ++i) {
      count *= count_tilings(covers[i], options.memory_bytes, deadline);
    }
    answer.count = count.get_str();
  } catch (const Unsupported& limit) {
    answer.limit = interrupted() ? "interrupted" : limit.what();
  }
  return answer;
}

}  // namespace pagoda::tile
