#pragma once

#include "native/circuit/circuit.hpp"

namespace pagoda::native {

// What is known at a point in the rules, such as the guards before it. It shows most checks needless.
// Where the facts contradict each other the point is never reached, and any answer is right.
class Facts {
 public:
  explicit Facts(Circuit& circuit) : circuit_(circuit) {}

  size_t mark() const { return known_.size(); }
  void forget(size_t mark) { known_.resize(mark); }
  void assume(Id condition);

  Range range(Id id);  // may be empty; of a list, it holds the items
  // A condition that equals this one wherever the facts hold.
  Id simplify(Id condition);

 private:
  struct Fact {
    Id quantity = 0;
    Range range;
  };

  void bound(Id quantity, Range range);
  void bound_operands(const Form& form, Range range);
  Range refine(Id id, int depth);
  Range refine_form(const Form& form, int depth);
  Range refine_by_facts(Id id, int depth);
  Range refine_choice(const Node& node, int depth);
  Id prune(Id condition);
  Id prune_all(const Node& node);
  Id prune_loop(const Node& node);

  Circuit& circuit_;
  std::vector<Fact> known_;
  int64_t effort_left_ = 0;
};

}  // namespace pagoda::native
