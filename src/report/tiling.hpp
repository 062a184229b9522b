#pragma once

#include "report/report.hpp"
#include "tile/tile.hpp"

// The reports of `pagoda tile`.
namespace pagoda::report {

struct Tiled {
  std::string file;
  tile::Puzzle puzzle;
  tile::Answer answer;
};

std::string tiled_text(const Tiled& tiled, const Style& style);
std::string tiled_json(const Tiled& tiled);
std::string tiled_html(const Tiled& tiled);

// The question, the answer in a few words, and the argument or the pieces used.
std::string tiling_question(const Tiled& tiled);
std::string tiling_verdict(const Tiled& tiled);
std::string tiling_argument(const Tiled& tiled);

// How many cells and holes the HTML report draws: all, or none if they are more than a browser can show.
inline size_t html_squares(const tile::Puzzle& puzzle) {
  const size_t squares = static_cast<size_t>(puzzle.board.width) * static_cast<size_t>(puzzle.board.height);
  return squares <= 250'000 ? squares : 0;
}

// The board row by row from the top, with what the argument writes in each cell; "" for a hole.
std::vector<std::vector<std::string>> marked_board(const Tiled& tiled);
inline constexpr std::string_view shaded_mark = "█";
inline constexpr std::string_view plain_mark = "░";
inline constexpr std::string_view aside_mark = "·";
// The same, with each cell's place in the tiling, or -1.
std::vector<std::vector<int>> tile_numbers(const Tiled& tiled);

}  // namespace pagoda::report
