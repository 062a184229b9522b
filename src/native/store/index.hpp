#pragma once

#include "native/code/kernel.hpp"
#include "native/lower/program.hpp"

namespace pagoda::native {

// Linear invariants modulo a prime, read off the rules' stores.
//
// Any two reachable states differ by a sum of whole multiples of a few vectors: the differences between
// starts, and what moves add to the cells. A move's addition is a linear form in parts that are not linear,
// and each such part gives a vector, as if it could be anything. If the vectors' span has no member but 0
// that vanishes on some cells, those cells fix all the others modulo the prime, and so fix them outright
// where the prime is no smaller than their ranges.

inline constexpr uint64_t large_prime = (uint64_t{1} << 61) - 1;

// Those of `cells` that the ones before them do not fix. All that vary must be listed.
std::vector<size_t> independent_cells(const Program& program, const std::vector<size_t>& cells,
                                      uint64_t prime);
// Whether a state fixes the number of moves that lead to it, so that no move returns to an earlier level.
bool state_fixes_depth(const Program& program);

std::vector<size_t> varying_cells(const Program& program);  // within the windows

// Gives each reachable state within the windows a different number below `size()`, in a mixed radix.
class Index {
 public:
  // The smallest that it can find. If all of `sample` has an array as a permutation, or with a fixed number
  // of cells set, the index may count on that, and checks it for each state.
  static Index smallest(const Program& program, const Packing& packing, const std::vector<uint64_t>& sample);

  uint64_t size() const { return size_; }  // `saturation` if it is too large to use
  bool ranks() const { return !permutations_.empty() || !combinations_.empty(); }
  std::optional<Strides> strides() const;  // unless it ranks

  // False if some state is not of the kind that the sample was.
  bool compute(const uint64_t* states, size_t count, uint64_t* numbers) const;

  struct Digit {
    Field field;  // one cell's, or several in a row
    uint64_t least = 0;
    uint64_t stride = 0;
  };
  struct Permutation {
    std::vector<Digit> digits;  // each is a value's rank among those not yet used
    uint64_t ones = 0;
    uint64_t values = 0;  // a bit for each
    uint64_t ranks = 0;   // four bits for each value: how many of them are below it
  };
  struct Combination {
    std::vector<uint64_t> masks;  // for each word
    size_t chosen = 0;            // how many cells are set or, if `inverted`, clear
    bool inverted = false;
    std::vector<uint64_t> weights;  // for each bit of the state, as the first, second, ... of those
    uint64_t stride = 0;
  };

 private:
  void add_digit(const Program& program, const Packing& packing, size_t cell);
  bool add_permutation(const std::vector<Field>& fields, const std::vector<uint64_t>& sample);
  bool add_combination(const std::vector<Field>& fields, const std::vector<uint64_t>& sample);

  size_t words_ = 1;
  uint64_t size_ = 1;
  std::vector<Digit> digits_;
  std::vector<Permutation> permutations_;
  std::vector<Combination> combinations_;
  Strides strides_;
};

}  // namespace pagoda::native
