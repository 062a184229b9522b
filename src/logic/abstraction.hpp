#pragma once

#include <map>
#include <vector>

#include "logic/binder.hpp"

namespace pagoda::logic {

// Replaces operators by fresh uninterpreted functions. An operator's true meaning is one interpretation of
// its function, so a goal that holds afterwards held before.
class Abstraction {
 public:
  explicit Abstraction(const Terms& in_use) : names_(in_use) {}

  // Of `multiply`, only products of several unknowns are hidden.
  Term hide(const Term& term, const std::vector<Op>& ops);
  Term hide_opaque(const Term& term);  // folds, paths, powers and gcd, which SMT-LIB cannot say
  bool hid_any() const { return !function_names_.empty(); }

 private:
  Term hide_root(const Term& term);

  Names names_;
  std::map<std::pair<Op, Term>, std::string> function_names_;
};

bool has_opaque(const Term& term);
bool has_fold(const Term& term);  // or a path
bool has_quantifier(const Term& term);
// Of its outermost operator: a product of unknowns, a division by one, or an algebraic constant.
bool is_nonlinear(const Term& term);
bool has_nonlinear(const Terms& terms);
bool is_comparison(const Term& term);  // of numbers

}  // namespace pagoda::logic
