#pragma once

#include <optional>
#include <set>
#include <string>

#include "logic/term.hpp"

// To build a binder, write its parts over ordinary variables and name those; it keeps no names.
// To look inside one, open it on terms of your own.
namespace pagoda::logic {

// A bound variable ranges over its whole sort.
Term forall(const Terms& variables, const Term& body);
Term exists(const Terms& variables, const Term& body);

// `op` is sum, product, xorsum, least or greatest, of `body` over the values that satisfy `condition`.
// Where there is no such value (a sum that does not converge absolutely, a product or xorsum without finite
// support, an extremum that is not attained) it is some unknown number; but changing one term of a
// sum or an xorsum still changes it by as much.
// With `converges` it is a bool: the sum converges absolutely.
Term fold(Op op, const Terms& variables, const Term& condition, const Term& body);

// The target is reached from the source in zero or more hops. A place has one or more parts: `places` are
// the variables for where a hop starts and then for where it ends, and `ends` the source and then the target.
Term path(const Terms& places, const Term& hop, const Terms& ends);

// The inside of a binder. The condition of a quantifier or a path is true; a path's body is its hop.
struct Opened {
  Op op = Op::forall;
  Terms variables;
  Term condition;
  Term body;
  Terms ends = {};  // of a path: source, target
};

const std::vector<Sort>& bound_sorts(const Term& binder);
Opened open(const Term& binder, const Terms& values);  // any terms of the bound sorts
Term close(const Opened& opened);                      // `variables` are distinct variables

// A binder is a function of its `parts`, the largest subterms that read none of its variables, and binders
// with equal `shape`s are the same function. The shape is only for comparing.
struct Skeleton {
  Term shape;
  Terms parts;
};
Skeleton skeleton(const Term& binder);

// Gives names that nothing it has seen uses: the hint itself, or hint!1, hint!2, ...
class Names {
 public:
  Names() = default;
  explicit Names(const Terms& in_use);
  void avoid(const Term& term);

  std::string fresh_name(const std::string& hint);
  Term fresh(const std::string& hint, Sort sort);
  Opened open(const Term& binder, const std::string& hint = "i");  // on fresh variables

 private:
  std::set<std::string> used_;
};

// Variables that differ from all others while this lives. Bind or replace them before it ends.
// A term that reads one is not `is_closed`.
class Placeholders {
 public:
  explicit Placeholders(const std::vector<Sort>& sorts);
  ~Placeholders();
  Placeholders(const Placeholders&) = delete;
  Placeholders& operator=(const Placeholders&) = delete;

  const Terms& variables() const { return variables_; }
  const Term& operator[](size_t index) const { return variables_[index]; }

 private:
  Terms variables_;
};

// `condition` holds exactly when all of: variable >= each lower, variable <= each upper, and `rest`.
// The bounds do not read the variable, which is an int. An equation gives a bound on each side.
struct Bounds {
  Terms lower;
  Terms upper;
  Term rest;
};
Bounds bounds_of(const Term& variable, const Term& condition);
// The ints between its tightest constant bounds, ascending, if they are at most `limit`.
std::optional<Terms> values_within_bounds(const Term& variable, const Term& condition, size_t limit);

// A quantifier or a fold written out case by case, if constant bounds leave at most `limit` cases.
std::optional<Term> unroll(const Term& binder, size_t limit);
std::optional<Term> unroll_spending(const Term& binder, size_t& cases_left);

}  // namespace pagoda::logic
