#pragma once

#include <array>

#include "evidence/positions.hpp"

// What `solve` says of a game that is a sum of parts.
namespace pagoda::evidence {

struct GameValue {
  std::string text;                            // the canonical form; *3 for a Grundy value of 3
  std::optional<uint64_t> grundy;              // in an impartial game
  std::array<bool, 2> wins_moving_first = {};  // for each player
};

struct SummedPart {
  std::string name;
  GameValue value;
};

struct SummedPosition {
  SolvedPosition position;
  std::vector<SummedPart> parts;
  GameValue total;
  std::optional<std::vector<SolvedMove>> moves = {};  // unless they took too long
};

struct GrundySequence {
  std::string heap;  // the variable or the cell
  int64_t first = 0;
  std::vector<uint64_t> values = {};  // from the heap of size `first` up
  int64_t period = 0;                 // 0 unless one is proved
  int64_t period_from = 0;
  friend bool operator==(const GrundySequence&, const GrundySequence&) = default;
};

// Of one instance.
struct Sums {
  model::Values parameters;
  std::vector<SummedPosition> positions = {};  // the first few starts, or the one that was asked about
  std::vector<GrundySequence> sequences = {};
  bool has_all_starts = false;
};

}  // namespace pagoda::evidence
