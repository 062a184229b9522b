#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "report/text.hpp"
#include "report/tiling.hpp"

namespace pagoda::report {
namespace {

using tile::Answer;
using tile::Colouring;

bool all_weights_within(const Colouring& colouring, int64_t low, int64_t high) {
  return std::ranges::all_of(colouring.weights,
                             [&](int64_t weight) { return low <= weight && weight <= high; });
}

std::string amount_text(Colouring::Kind kind, int64_t amount, int64_t modulus) {
  switch (kind) {
    case Colouring::Kind::exactly: return fmt::format("exactly {}", amount);
    case Colouring::Kind::at_least: return fmt::format("at least {}", amount);
    case Colouring::Kind::at_most: return fmt::format("at most {}", amount);
    case Colouring::Kind::residue: break;
  }
  amount %= modulus;
  if (modulus == 2) return amount == 0 ? "an even number" : "an odd number";
  if (amount == 0) return fmt::format("a multiple of {}", modulus);
  return fmt::format("{} more than a multiple of {}", amount, modulus);
}

std::string colouring_argument(const Colouring& colouring, std::string_view place) {
  const std::string each = amount_text(colouring.kind, colouring.each, colouring.modulus);
  const bool shading = all_weights_within(colouring, 0, 1);
  if (shading && colouring.kind == Colouring::Kind::exactly && colouring.each == 0) {
    return fmt::format("No piece fits over the shaded {}.", colouring.total == 1 ? "cell" : "cells");
  }
  if (all_weights_within(colouring, 1, 1)) {
    return fmt::format(
        "Count the cells. Each piece that fits covers {}, and so would a tiling. But {} has {}.", each, place,
        grouped(colouring.weights.size()));
  }
  const std::string sum =
      colouring.pieces == 0
          ? "and so would a tiling"
          : fmt::format("so the {} of a tiling would cover {}",
                        counted(static_cast<uint64_t>(colouring.pieces), "piece"),
                        amount_text(colouring.kind, colouring.each * colouring.pieces, colouring.modulus));
  if (!shading) {
    return fmt::format("Add up the weights. Wherever a piece lies it covers {}, {}. But {} weighs {}.", each,
                       sum, place, colouring.total);
  }
  return fmt::format(
      "Count the shaded cells. Wherever a piece lies it covers {}, {}. But {} has {} shaded and {} light.",
      each, sum, place, colouring.total, static_cast<int64_t>(colouring.weights.size()) - colouring.total);
}

std::string pieces_used(const Tiled& tiled) {
  std::map<size_t, uint64_t> used;
  for (const tile::Tile& tile : tiled.answer.tiling) ++used[tile.piece];
  Lines parts;
  for (const auto& [piece, count] : used) {
    parts.push_back(fmt::format("{} × {}", grouped(count), tiled.puzzle.pieces[piece].name));
  }
  return "This tiling uses " + listed(parts) + ".";
}

template <typename Mark>
Mark& square_at(std::vector<std::vector<Mark>>& rows, const shapes::Cell& cell) {
  return rows[rows.size() - 1 - static_cast<size_t>(cell.y)][static_cast<size_t>(cell.x)];
}

template <typename Mark>
std::vector<std::vector<Mark>> blank_board(const shapes::Drawing& board, const Mark& hole) {
  return {static_cast<size_t>(board.height), std::vector<Mark>(static_cast<size_t>(board.width), hole)};
}

// The outlines of the pieces, with one line of text for each line of the grid.
Lines outline_lines(const Tiled& tiled, const Style& style) {
  // By which of up, down, left and right have a line.
  static constexpr std::array<std::string_view, 16> corners{" ", "╵", "╷", "│", "╴", "┘", "┐", "┤",
                                                            "╶", "└", "┌", "├", "─", "┴", "┬", "┼"};
  const auto numbers = tile_numbers(tiled);
  const int width = tiled.puzzle.board.width;
  const int height = tiled.puzzle.board.height;
  const auto at = [&](int row, int column) {
    const bool inside = row >= 0 && row < height && column >= 0 && column < width;
    return inside ? numbers[static_cast<size_t>(row)][static_cast<size_t>(column)] : -1;
  };
  const bool roomy = static_cast<size_t>(width) * 4 < style.width && height <= 24;
  Lines lines;
  for (int row = 0; row <= height; ++row) {
    std::string edges;
    std::string insides;
    for (int column = 0; column <= width; ++column) {
      const bool up = at(row - 1, column - 1) != at(row - 1, column);
      const bool down = at(row, column - 1) != at(row, column);
      const bool left = at(row - 1, column - 1) != at(row, column - 1);
      const bool right = at(row - 1, column) != at(row, column);
      edges += corners[(up ? 1U : 0U) + (down ? 2U : 0U) + (left ? 4U : 0U) + (right ? 8U : 0U)];
      for (int i = 0; i < (roomy ? 3 : 1); ++i) edges += right ? "─" : " ";
      if (!roomy) continue;
      insides += fmt::format("{} {} ", down ? "│" : " ", column < width && at(row, column) < 0 ? "×" : " ");
    }
    lines.push_back(std::move(edges));
    if (roomy && row < height) lines.push_back(insides);
  }
  return lines;
}

Lines marked_lines(const Tiled& tiled) {
  const auto rows = marked_board(tiled);
  size_t width = 2;
  for (const Lines& row : rows) width = std::max(width, widest(row) + 1);
  Lines lines;
  for (const Lines& row : rows) {
    lines.emplace_back();
    for (const std::string& mark : row) {
      lines.back() += mark == shaded_mark || mark == plain_mark ? mark + mark : pad_left(mark, width);
    }
  }
  return lines;
}

}  // namespace

std::vector<std::vector<int>> tile_numbers(const Tiled& tiled) {
  auto rows = blank_board(tiled.puzzle.board, -1);
  for (size_t i = 0; i < tiled.answer.tiling.size(); ++i) {
    for (const shapes::Cell& cell : tiled.answer.tiling[i].cells) square_at(rows, cell) = static_cast<int>(i);
  }
  return rows;
}

std::vector<Lines> marked_board(const Tiled& tiled) {
  const Answer& answer = tiled.answer;
  auto rows = blank_board(tiled.puzzle.board, std::string());
  for (const shapes::Cell& cell : tiled.puzzle.board.cells) square_at(rows, cell) = aside_mark;
  const bool shading = all_weights_within(answer.colouring, 0, 1);
  for (size_t i = 0; i < answer.region.size() && answer.needy.empty(); ++i) {
    const int64_t weight = answer.kind == Answer::Kind::colouring ? answer.colouring.weights[i] : 0;
    square_at(rows, answer.region[i]) =
        shading ? std::string(weight == 1 ? shaded_mark : plain_mark) : std::to_string(weight);
  }
  for (const shapes::Cell& cell : answer.needy) square_at(rows, cell) = "A";
  for (const shapes::Cell& cell : answer.partners) square_at(rows, cell) = "b";
  return rows;
}

std::string tiling_question(const Tiled& tiled) {
  const tile::Puzzle& puzzle = tiled.puzzle;
  const Lines names = mapped(puzzle.pieces, [](const shapes::Piece& piece) { return piece.name; });
  return joined(
      {fmt::format("{}, to be tiled with {}", counted(puzzle.board.cells.size(), "cell"), listed(names)),
       puzzle.once ? "each at most once" : "", puzzle.turning.rotations ? "" : "no rotations",
       puzzle.turning.flips ? "" : "no flips"},
      "; ");
}

std::string tiling_verdict(const Tiled& tiled) {
  const Answer& answer = tiled.answer;
  if (answer.kind == Answer::Kind::unknown) return "Unknown: " + answer.limit + ".";
  if (answer.kind != Answer::Kind::tiled) return "There is no tiling.";
  if (!answer.limit.empty())
    return "It can be tiled, but the tilings were not counted: " + answer.limit + ".";
  if (!answer.count) return "It can be tiled.";
  return *answer.count == "1" ? "There is exactly 1 tiling."
                              : "There are " + grouped(*answer.count) + " tilings.";
}

std::string tiling_argument(const Tiled& tiled) {
  const Answer& answer = tiled.answer;
  const bool whole = answer.region.size() == tiled.puzzle.board.cells.size();
  const std::string_view place =
      whole ? "the board" : "this part of the board, which no piece joins to the rest,";
  switch (answer.kind) {
    case Answer::Kind::tiled: return pieces_used(tiled);
    case Answer::Kind::colouring: return colouring_argument(answer.colouring, place);
    case Answer::Kind::hall:
      return fmt::format(
          "A Hall set: each of the {} cells marked A needs a domino of its own, whose other half must lie "
          "on a cell marked b. But only {} {} marked b.",
          grouped(answer.needy.size()), counted(answer.partners.size(), "cell"),
          answer.partners.size() == 1 ? "is" : "are");
    case Answer::Kind::shortage: return "The pieces together have fewer cells than the board.";
    case Answer::Kind::exhausted:
      if (!answer.needy.empty())
        return "The search was exhausted: the cells marked A cannot all be covered at once.";
      return fmt::format(
          "No colouring was found, but the search was exhausted: {} cannot be covered in any way.", place);
    case Answer::Kind::unknown: break;
  }
  return "Neither a tiling nor a reason against one was found.";
}

std::string tiled_text(const Tiled& tiled, const Style& style) {
  const Answer::Kind kind = tiled.answer.kind;
  Page page(style);
  page.paragraph(0, tiling_question(tiled), tiled.file + ":");
  page.line(0, paint(style,
                     !tiled.answer.limit.empty()   ? Ink::cautious
                     : kind == Answer::Kind::tiled ? Ink::good
                                                   : Ink::contrary,
                     tiling_verdict(tiled)));
  if (kind != Answer::Kind::unknown) {
    page.line(0, "");
    page.lines(2, kind == Answer::Kind::tiled ? outline_lines(tiled, page.within(2)) : marked_lines(tiled));
    page.line(0, "");
  }
  page.paragraph(0, tiling_argument(tiled));
  return page.text();
}

}  // namespace pagoda::report
