#pragma once

#include <vector>

#include "logic/binder.hpp"
#include "logic/term.hpp"
#include "logic/traverse.hpp"
#include "tactics/tactic.hpp"

// What the tactics on sums, products and xorsums share.
namespace pagoda::tactics::sums {

using Point = Terms;  // a value for each variable of a fold

bool is_series(const Term& term);  // a sum, a product or a xorsum
Term identity(Op op, Sort sort);
Term combine(Op op, const Terms& parts);

// What a fold takes at a point: its body, or the identity outside its condition.
Term term_at(const Term& series, const Point& point);

// Whether the shape of its condition leaves the fold finitely many points.
bool is_bounded(const logic::Opened& opened);
// Absolute convergence or finite support; true for a bounded fold, and for a term that is no fold.
Term converges(const Term& series);
Term converges(const logic::Opened& opened);

Term same_point(const Point& a, const Point& b);
Term outside(const Point& point, const std::vector<Point>& points);
// `value` at each point that repeats no earlier one, combined by `op`.
Term over_distinct(Op op, Sort sort, const std::vector<Point>& points,
                   const std::function<Term(const Point&)>& value);

// A term read as the sum of `factors[i] * sums[i]`, all of the same bound sorts.
struct Combination {
  Terms factors;
  Terms sums;

  static Combination of(const Term& total);  // throws Unsupported if it is anything else
  const std::vector<Sort>& sorts() const { return logic::bound_sorts(sums.front()); }
  Term term_at(const Point& point, Sort sort) const;
};

// Reads a tactic's arguments from left to right. All of these throw Unsupported.
class Reader {
 public:
  Reader(const logic::Goal& goal, const Arguments& arguments);

  bool done() const { return next_ == arguments_.size(); }
  long number(long least, long greatest);
  Term term();
  Term term(Sort sort);
  Term series();
  logic::Lambda lambda(const std::vector<Sort>& sorts);
  Point point(const std::vector<Sort>& sorts);
  std::vector<Point> remaining_points(const std::vector<Sort>& sorts);
  // Distinct variables that neither the goal nor any other argument mentions. Read these first.
  Point witness();

 private:
  const logic::Goal& goal_;
  const Arguments& arguments_;
  size_t next_ = 0;
  Point witness_;
};

void require_sorts(const Point& point, const std::vector<Sort>& sorts);

// powers.cpp

// A power of -1 as a conditional on its exponent; any other term as it is.
logic::Term without_sign_power(const logic::Term& power);

// updates.cpp

// Equations within a fold that fix some of its variables, such as "is this the cell that was written?".
struct Pin {
  Terms equations;
  logic::Substitution values;  // what they imply; no value reads a variable that has one
};

// The pins in a fold's condition and body, outer ones first.
std::vector<Pin> pins_of(const logic::Opened& opened);

// A term that equals `term` wherever the equations do not all hold.
Term denying(const Term& term, const Terms& equations);

}  // namespace pagoda::tactics::sums
