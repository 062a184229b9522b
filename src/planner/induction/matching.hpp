#pragma once

#include <set>

#include "planner/induction/recursions.hpp"

// Finds the instances of a quantifier that speak of a goal's own terms.
namespace pagoda::planner::induction {

// Whether its variables reach into a recursive call or, if it reads no array, into a power, a gcd, an xor or
// a fold. A solver can do little with such a quantifier.
bool is_lemma_like(const Term& quantifier, const Recursions& recursions);

// An argument of the tactic `instances`, for a goal with these outer quantifiers.
std::string instance_at(const Terms& quantifiers, const Term& quantifier, Terms values);

// A cell, a call, a power, a gcd, an xor or a fold along a row.
bool is_trigger(const Term& term);

class Matcher {
 public:
  // The terms of the formulas count as the goal's own. Only those that pass `is_matched` are compared.
  Matcher(const Terms& formulas, const Recursions& recursions, bool (*is_matched)(const Term&) = is_trigger);

  // Values for the quantifier's variables, the best first. Each instance brings in at most `novelty` terms
  // that are unlike the goal's own.
  std::vector<Terms> instances(const Term& quantifier, size_t novelty) const;

 private:
  struct Trial;
  void extend(Trial& trial, const Terms& chosen) const;
  Terms likeness(const Term& term) const;

  const Recursions& recursions_;
  bool (*is_matched_)(const Term&);
  Terms targets_;
  Terms variables_;
  std::set<Terms> likenesses_;
};

}  // namespace pagoda::planner::induction
