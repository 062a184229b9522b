#pragma once

#include <cstdint>
#include <string>

#include "model/value.hpp"

namespace pagoda::native {

// Of a set of states, whatever their order and however they were stored. Certificates record it, so its
// definition never changes: a state's key is the sum of a hash for each cell, and the digest is the sum of
// the 128-bit hashes of the keys.
class StateDigest {
 public:
  // Each state once, with `turn` cleared where it is no part of the state.
  void add(const model::State& state) { add_key(key_of(state)); }
  void merge(const StateDigest& other);
  std::string text() const;  // 32 hex digits

  static uint64_t key_of(const model::State& state);
  static uint64_t cell_term(size_t cell, const model::Value& value);
  static uint64_t change_term(const model::SparseCell& cell, const model::Value& value);
  static uint64_t turn_term(size_t turn);
  void add_key(uint64_t key);

 private:
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

}  // namespace pagoda::native
