#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace pagoda::cli {

struct TileOptions {
  std::string board;                // a file, `-` for standard input, or a rectangle such as 8x8
  std::vector<std::string> pieces;  // --piece: names or files
  bool rotations = true;            // --no-rotations
  bool flips = true;                // --no-flips
  bool once = false;                // --once: each piece at most once
  bool count = false;               // --count
};

// Prints the answer and gives the exit code. Throws InputError.
int run_tile(const Request& request, const TileOptions& options);

}  // namespace pagoda::cli
