#pragma once

#include <vector>

#include "native/options.hpp"

namespace pagoda::native {

inline constexpr Work work_for_a_start = 0.01;  // going through it, or a cell of it

// Each of `listed`, with each choice of values for the `free` cells.
struct Starts {
  struct Free {
    size_t position = 0;  // in State::cells
    std::vector<int64_t> values;
  };
  std::vector<model::State> listed;
  std::vector<Free> free;
  bool all = true;  // no window left one out
  size_t bytes = 0;

  bool single() const { return listed.size() == 1 && free.empty(); }
};

// Throws Unsupported if there is none, or too many, or one is faulty or outside the windows.
Starts find_starts(const Game& game, size_t memory_bytes);

bool is_machine_integer(const model::Value& value);
// These throw Unsupported for a value that is not an int of a machine's size.
int64_t machine_integer(const model::Value& value);
std::vector<int64_t> machine_integers(const model::Extent& extent);

}  // namespace pagoda::native
