#pragma once

#include <set>

#include "model/evaluator.hpp"

namespace pagoda::sums {

// An int that a claim is about for all its values.
struct Unknown {
  enum class Kind { parameter, cell, local };
  Kind kind = Kind::parameter;
  size_t index = 0;  // of the parameter, in State::cells, or a slot
  friend auto operator<=>(const Unknown&, const Unknown&) = default;
};

// Finds a threshold and a period, such that from the threshold on, adding the period to one unknown changes
// neither the value of some expressions nor whether they fault, whatever the other unknowns are.
// It throws Unsupported where it sees none.
class Rhythm {
 public:
  // The evaluator's instance gives the other parameters. A cell that is no unknown has its starting value.
  Rhythm(model::Evaluator& evaluator, std::set<Unknown> unknowns, Unknown varied);

  const model::Number& threshold() const { return threshold_; }
  const model::Number& period() const { return period_; }

  void bind(const model::Binder& binder, const model::Value& value) { locals_[binder.slot] = {0, value}; }
  void add(const model::ExprPtr& expr);
  // For the size of a heap whose values have that period from that start.
  void add_heap(const model::ExprPtr& size, int64_t start, int64_t length);
  void add_period(const model::Number& start, const model::Number& length);

 private:
  // From the threshold on, a value grows by `slope` times the period in each period. With an `offset`, it
  // is just the unknown times `slope`, plus that.
  struct Growth {
    model::Number slope = 0;
    std::optional<model::Value> offset = {};

    bool is_fixed() const { return slope == 0 && offset; }
  };

  Growth of(const model::ExprPtr& expr);
  Growth of_unknown(Unknown unknown) const { return unknown == varied_ ? Growth{1, 0} : Growth{}; }
  Growth of_cell(const model::Expr& expr);
  Growth of_call(const model::Expr& expr);
  Growth of_choice(const model::Expr& expr);
  Growth of_arithmetic(const model::Expr& expr);
  void add_terms(const model::Expr& fold, size_t bound);
  Growth is_member(const Growth& item, const model::Domain& domain);
  std::optional<int> sign_of_difference(const Growth& a, const Growth& b);
  bool is_closed(const model::Reads& reads);

  model::Evaluator& evaluator_;
  std::set<Unknown> unknowns_;
  Unknown varied_;
  std::map<size_t, Growth> locals_;
  model::Number threshold_ = 0;
  model::Number period_ = 1;
};

}  // namespace pagoda::sums
