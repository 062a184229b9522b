#pragma once

#include <string>
#include <vector>

#include "logic/traverse.hpp"
#include "planner/search.hpp"
#include "tactics/sums/regroup.hpp"

namespace pagoda::planner::sums {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;
using tactics::sums::Point;

// The arguments of a tactic, as they are written.
class Words {
 public:
  Words& number(long value);
  Words& term(const Term& term);
  Words& terms(const Terms& terms);
  Words& witness(const Point& variables);
  Words& points(const std::vector<Point>& points);
  Words& lambda(const logic::Lambda& lambda);
  Words& part(const tactics::sums::Part& part);

  const tactics::Arguments& text() const { return text_; }

 private:
  tactics::Arguments text_;
};

// Tactics applied one after the other, each to the last goal that the one before left.
class Chain {
 public:
  Chain(logic::Goal goal, const Search& search);

  const logic::Goal& goal() const { return goal_; }
  Terms formulas() const { return goal_.formulas(); }
  const Search& search() const { return search_; }
  void set_search(const Search& search) { search_ = search; }
  Point fresh(const std::string& hint, const std::vector<Sort>& sorts);

  // Proves any other goals that the tactic leaves at once, by `prove` if that is given. Changes nothing, and
  // gives false, if it can't, or if the tactic does not apply or has no effect.
  using Prover = std::function<Outcome(const logic::Goal&)>;
  bool apply(const std::string& tactic, const Words& arguments = {}, const Prover& prove = {});

  // Turns an outcome for the last goal into one for the first. A model stays, but refutes nothing.
  Outcome conclude(Outcome last) const;

 private:
  logic::Goal goal_;
  Search search_;
  logic::Names names_;
  std::vector<evidence::Proof> steps_;  // each lacks its last subproof
};

void drop_hypotheses(Chain& chain, const std::function<bool(const Term&)>& is_idle);

}  // namespace pagoda::planner::sums
