#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shapes/shape.hpp"
#include "support/deadline.hpp"

// Covers a board with pieces, or shows why that cannot be done.
namespace pagoda::tile {

struct Puzzle {
  shapes::Drawing board;
  std::vector<shapes::Piece> pieces;
  shapes::Turning turning = {};
  bool once = false;  // each of `pieces` may be used at most once
};

struct Tile {
  size_t piece = 0;
  shapes::Shape cells;
};

// Weights for the cells of a region, such that what the pieces cover cannot add up to the total.
struct Colouring {
  enum class Kind { exactly, residue, at_least, at_most };
  std::vector<int64_t> weights;  // in the order of the region's cells
  int64_t total = 0;
  // Wherever a piece lies, it covers this much: exactly, modulo `modulus`, at least, or at most.
  Kind kind = Kind::exactly;
  int64_t each = 0;
  int64_t modulus = 0;
  int64_t pieces = 0;  // how many a tiling takes; 0 if `each` is, since then it does not matter
};

struct Answer {
  enum class Kind {
    tiled,
    colouring,
    hall,       // each of `needy` needs a domino with one of `partners`, and those are fewer
    shortage,   // the pieces, each used once, have too few cells
    exhausted,  // every way was tried, to cover the region or, if there are any, just the `needy` cells
    unknown,    // a limit stopped the search
  };
  Kind kind = Kind::unknown;
  std::vector<Tile> tiling = {};
  shapes::Shape region = {};  // the part that cannot be tiled; no piece lies both in it and outside it
  Colouring colouring = {};
  shapes::Shape needy = {};
  shapes::Shape partners = {};
  std::optional<std::string> count = {};  // in decimal digits, if it was asked for and could be had
  std::string limit = {};                 // which limit stopped the search or the count
};

struct Options {
  bool count = false;
  size_t memory_bytes = size_t{4} << 30;
};

// Throws Unsupported if `bytes` is more than `room`.
void require_memory(size_t bytes, size_t room);

// Throws InputError for a puzzle that is empty or past the limits.
Answer solve(const Puzzle& puzzle, const Options& options, const Deadline& deadline = {});

}  // namespace pagoda::tile
