#include "cli/tile_command.hpp"

#include <filesystem>

#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "evidence/results.hpp"
#include "report/text.hpp"
#include "report/tiling.hpp"

namespace pagoda::cli {
namespace {

constexpr size_t html_bytes_per_square = 256;

bool names_a_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

std::string board_file(const std::string& name) { return name == "-" ? "/dev/stdin" : name; }

shapes::Drawing board_named(const std::string& name) {
  if (!names_a_file(name)) {
    if (auto rectangle = shapes::named_rectangle(name)) return std::move(*rectangle);
  }
  return shapes::read_drawing_file(board_file(name));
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

tile::Puzzle puzzle_named(const TileOptions& options, size_t memory_bytes, const Deadline& deadline) {
  const Enforced enforced(deadline);
  tile::Puzzle puzzle{board_named(options.board), {}, {options.rotations, options.flips}, options.once};
  size_t cells = 0;
  for (const std::string& name : options.pieces) {
    for (shapes::Piece& piece : pieces_named(name)) {
      tile::require_memory((cells += piece.shape.size()) * sizeof(shapes::Cell), memory_bytes / 2);
      puzzle.pieces.push_back(std::move(piece));
    }
  }
  return puzzle;
}

}  // namespace

int run_tile(const Request& request, const TileOptions& options) {
  const Deadline deadline = Deadline::after(request.options.timeout);
  std::vector<std::string> drawings = options.pieces;
  drawings.push_back(board_file(options.board));
  const Outputs outputs(request, drawings);
  size_t memory_bytes = request.options.search.memory_bytes;
  report::Tiled tiled{options.board, puzzle_named(options, memory_bytes, deadline), {}};
  if (!request.html.empty()) {
    memory_bytes -= std::min(memory_bytes, report::html_squares(tiled.puzzle) * html_bytes_per_square);
  }
  {
    const Watchdog::Timed timed(*request.watchdog, std::max(deadline.seconds_left(), 1e-9));
    tiled.answer = tile::solve(tiled.puzzle, {options.count, memory_bytes}, deadline);
  }
  print(request.json ? report::tiled_json(tiled) : report::tiled_text(tiled, request.style));
  outputs.write(Report::html, [&] { return report::tiled_html(tiled); });
  const bool is_whole = tiled.answer.limit.empty() && !interrupted();
  return evidence::exit_code(is_whole ? evidence::Standing::met : evidence::Standing::weaker);
}

}  // namespace pagoda::cli
