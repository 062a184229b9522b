#pragma once

#include "native/lower/program.hpp"

namespace pagoda::native {

// Where a cell is in a packed state. It holds the cell's value less `low`, and never straddles words.
struct Field {
  size_t word = 0;
  unsigned shift = 0;
  unsigned width = 0;  // 0 for a cell that never changes
  int64_t low = 0;

  uint64_t ones() const { return (uint64_t{1} << width) - 1; }
  uint64_t mask() const { return ones() << shift; }
  // The one way from a value to bits. None for a value that the field cannot hold, and so never does.
  std::optional<uint64_t> bits(int64_t value) const {
    const Wide place = Wide{value} - low;
    if (place < 0 || place > ones()) return std::nullopt;
    return static_cast<uint64_t>(place) << shift;
  }
  int64_t get(const uint64_t* state) const {
    return static_cast<int64_t>(state[word] >> shift & ones()) + low;
  }
  void set(uint64_t* state, int64_t value) const {
    const std::optional<uint64_t> wanted = bits(value);
    if (!wanted) throw InternalError("a value does not fit its field in a packed state");
    state[word] = (state[word] & ~mask()) | *wanted;
  }
};

// An array that is indexed at run time has fields of one width, in order, as many to a word as fit.
class Packing {
 public:
  static constexpr size_t most_words = 64;
  explicit Packing(const Program& program);

  size_t words() const { return words_; }
  const Field& operator[](size_t cell) const { return fields_[cell]; }

  // Throws Unsupported for a state that the program cannot reach.
  void pack(const model::State& state, uint64_t* packed) const;
  model::State unpack(const uint64_t* packed) const;
  model::Value collection(size_t size_cell, const uint64_t* packed) const;  // the bag or sequence

 private:
  const Cells& cells_;
  model::State blank_;
  std::vector<Field> fields_;
  size_t words_ = 1;
};

// Calls `visit` on each start, packed.
void for_each_start(const Program& program, const Packing& packing,
                    const std::function<void(const uint64_t*)>& visit);

}  // namespace pagoda::native
