#pragma once

#include "route/estimate/pieces.hpp"

namespace pagoda::route {

// For each operator, a test of the state before it. A move that fails it is free.
using Charges = std::vector<Test>;

// A puzzle in which only a pattern's pieces can be told apart. Each play of the real one is a play of this.
// An abstract state has a class of values for each variable, and a key that is a sum over its facts.
class Abstraction {
 public:
  Abstraction(const Puzzle& puzzle, const Pattern& pattern);

  bool has_keys() const { return has_few_classes_ && bits_ <= 64; }  // if not, nothing else may be used
  unsigned bits() const { return bits_; }                            // of a key
  const std::vector<unsigned>& sizes() const { return sizes_; }
  uint64_t share(uint32_t variable, Value kind) const {
    return shares_[variables_.fact(variable, 0) + variable + kind];
  }
  uint64_t share_of_fact(uint32_t variable, Value value) const {
    return share(variable, class_of(variable, value));
  }
  void decode(uint64_t key, Value* state) const;

  // The keys of all goal states, some perhaps twice. None if there are more than `most`.
  std::optional<std::vector<uint64_t>> goal_keys(size_t most) const;
  // With `payers`, the pattern is charged only for the moves that go to its paying pieces.
  Charges charges(const std::vector<uint32_t>* payers) const;
  // They lead from each state to all that have a move to it. None if there are too many.
  std::optional<std::vector<Operator>> reversed(const Charges& charges) const;

 private:
  // Part of a key: the class of a variable, or else the place of a token.
  struct Slot {
    unsigned shift = 0;
    uint64_t mask = 0;
    uint32_t variable = 0;
    const Count* count = nullptr;
  };

  Value class_of(uint32_t variable, Value value) const { return classes_[variables_.fact(variable, value)]; }
  Values classes_of(uint32_t variable, Values values) const;
  Slot& add_slot(size_t choices);
  void add_variable(uint32_t variable);
  void add_family(const std::vector<const Count*>& counts);
  bool list_goals(Box box, size_t& tries, std::vector<uint64_t>& keys) const;
  std::vector<Operator> undoings(const Operator& move, uint32_t source, Values charged) const;
  bool tidy(Operator& back) const;

  const Puzzle& puzzle_;
  const Variables& variables_;
  std::vector<Value> classes_;  // of each fact
  Box paying_;                  // the facts of the pieces that pay
  std::vector<unsigned> sizes_;
  Box all_classes_;
  std::vector<uint64_t> shares_;  // a variable has room for one class more than it has values
  std::vector<Slot> slots_;
  unsigned bits_ = 0;
  bool has_few_classes_ = true;  // no variable has more than a set of values can hold
};

}  // namespace pagoda::route
