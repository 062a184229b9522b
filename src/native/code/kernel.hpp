#pragma once

#include "native/code/compiler.hpp"
#include "native/code/packing.hpp"

namespace pagoda::native {

// The marks of a probe. There is room for `most_watched` of them. Generated code sets `fault_mark` wherever
// it cannot tell, as where an int is too large; the Context then asks the interpreter.
inline constexpr size_t most_watched = 30;
inline uint64_t match_mark(size_t probe) { return uint64_t{16} << 2 * probe; }
inline uint64_t fault_mark(size_t probe) { return uint64_t{32} << 2 * probe; }
inline constexpr uint64_t fault_marks = 0xaaaaaaaaaaaaaaa0;  // of all probes

// A labelling of states by their place in an array: the sum of each cell's value times its stride, plus
// `offset`.
struct Strides {
  std::vector<int64_t> of_cell;
  int64_t offset = 0;
  uint8_t decisive = 0;  // the label at which `judge` may stop
};

// One program's compiled code. States lie one after another.
struct Kernel {
  Kernel(Program& program, const Packing& packing, const std::optional<Strides>& strides,
         const Deadline& deadline);

  // Expands states until there is no more, or more than `room` next states are in `next`. `ends` gets how
  // many there are after each, and `marks` each one's marks. `report[0]` gets all the marks together, and
  // the words after it a bit for each move that was played. Returns how many states it expanded.
  uint64_t (*expand)(const uint64_t* states, uint64_t count, uint64_t* next, uint64_t room, uint32_t* ends,
                     uint64_t* marks, uint64_t* report) = nullptr;
  // The marks of the probes on states. Returns them all together.
  uint64_t (*inspect)(const uint64_t* states, uint64_t count, uint64_t* marks) = nullptr;
  // Moves the cut-off states to `cut_off`, and returns how many states are left.
  uint64_t (*sift)(uint64_t* states, uint64_t count, uint64_t* cut_off) = nullptr;
  // A model::Outcome, for a state with no move. Throws Unsupported if that outgrows the heap.
  std::function<int64_t(const uint64_t* state)> outcome;
  int64_t (*measure)(const uint64_t* state) = nullptr;  // the first probe's value, or -saturation for trouble
  // A bit for each label among the next states. Null unless strides were given and suit the rules.
  uint64_t (*judge)(const uint64_t* state, const uint8_t* labels) = nullptr;

  size_t report_words = 0;
  std::shared_ptr<const Library> library;
};

}  // namespace pagoda::native
