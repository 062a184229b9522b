#pragma once

#include "route/ground/variables.hpp"

namespace pagoda::route {

// Just `times` of some variables hold one number: there are so many tiles, boxes or gaps of a kind.
struct Count {
  struct Place {
    uint32_t variable;
    Value value;
  };
  std::vector<Place> places;
  unsigned times = 0;
  size_t family = 0;  // counts of one family are over the same cells, and differ in their number
};

// What holds in every reachable state: counts, and which pairs of facts may hold together.
//
// The counts begin as guesses, under which the rules are grounded. `find_pairs` and `drop_broken_counts` then
// make an induction of it: if no count is dropped, operators lead from states that satisfy both kinds of
// invariant only to such states.
class Invariants {
 public:
  Invariants(const Variables& variables, const native::Cells& cells, const std::vector<State>& starts);

  const std::vector<Count>& counts() const { return counts_; }
  // Takes values from the box that no state in it has. False if it has no state at all.
  bool narrow(Box& box) const;

  // It also narrows the operators' boxes, and drops those that never apply.
  void find_pairs(const std::vector<State>& starts, std::vector<Operator>& operators);
  // True if there were some. The pairs are then forgotten, and the rules must be grounded again.
  bool drop_broken_counts(const std::vector<Operator>& operators);

 private:
  void guess_counts(const std::vector<uint32_t>& members, size_t family, const std::vector<State>& starts);
  bool narrow_by_counts(Box& box, bool& changed) const;
  bool narrow_by_pairs(Box& box, bool& changed) const;
  bool add_pairs(uint32_t variable, Value value, const Box& others);
  bool follow(const Operator& move);

  const Variables& variables_;
  std::vector<Count> counts_;
  size_t places_ = 0;
  Box reached_;
  std::vector<Box> beside_;  // for each fact, what may hold with it; empty until it is found
};

}  // namespace pagoda::route
