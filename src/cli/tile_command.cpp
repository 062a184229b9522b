#include "cli/tile_command.hpp"

#include <filesystem>

#include "cli/terminal.hpp"
#include "evidence/results.hpp"
#include "report/text.hpp"
#include "report/tiling.hpp"
#include "support/files.hpp"

namespace pagoda::cli {
namespace {

bool names_a_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

shapes::Drawing board_named(const std::string& name) {
  if (!names_a_file(name)) {
    if (auto rectangle = shapes::named_rectangle(name)) return std::move(*rectangle);
  }
  return shapes::read_drawing_file(name == "-" ? "/dev/stdin" : name);
}

// A name means the same in every folder; `./domino` is the file.
std::vector<shapes::Piece> pieces_named(const std::string& name) {
  std::vector<shapes::Piece> pieces = shapes::named_pieces(name);
  if (!pieces.empty()) return pieces;
  if (!names_a_file(name)) {
    throw InputError(Diagnostic{{},
                                "`" + name + "` is neither the name of a piece nor a file",
                                "give a file with a drawing, a rectangle such as 1x4, or one of " +
                                    report::listed(shapes::piece_names())});
  }
  return {{name, shapes::normalized(shapes::read_drawing_file(name).cells)}};
}

}  // namespace

int run_tile(const TileOptions& options) {
  report::Tiled tiled{
      options.board, {board_named(options.board), {}, {options.rotations, options.flips}, options.once}, {}};
  for (const std::string& name : options.pieces) {
    for (shapes::Piece& piece : pieces_named(name)) tiled.puzzle.pieces.push_back(std::move(piece));
  }
  tiled.answer =
      tile::solve(tiled.puzzle, {options.count, options.memory_bytes}, Deadline::after(options.timeout));
  print(options.json ? report::tiled_json(tiled) : report::tiled_text(tiled, options.style));
  if (!options.html.empty()) write_file_atomically(options.html, report::tiled_html(tiled));
  return evidence::exit_code(tiled.answer.limit.empty() ? evidence::Standing::met
                                                        : evidence::Standing::weaker);
}

}  // namespace pagoda::cli
