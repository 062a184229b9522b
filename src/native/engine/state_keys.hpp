#pragma once

#include "native/code/packing.hpp"
#include "native/digest.hpp"

namespace pagoda::native {

// StateDigest::key_of, for packed states.
class StateKeys {
 public:
  StateKeys(const Program& program, const Packing& packing);
  uint64_t key_of(const uint64_t* state) const;

 private:
  // Neighbouring narrow cells, with the sum of their terms for each value of their bits.
  struct Group {
    Field field;
    std::vector<uint64_t> terms;
  };
  uint64_t term(size_t cell, int64_t value) const;

  const Cells& cells_;
  const Packing& packing_;
  uint64_t fixed_ = 0;
  std::vector<Group> groups_;
  std::vector<size_t> wide_;   // cells with too many values for a table
  std::vector<size_t> sizes_;  // of the bags and sequences
};

}  // namespace pagoda::native
