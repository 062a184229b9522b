#pragma once

#include <functional>
#include <set>

#include "model/spec.hpp"

// Questions about the IR that need no instance.
namespace pagoda::model {

// Calls `visit` on each expression directly inside: operands, and the bounds of binders and domains.
// Windows are left out, since they are no part of what anything means.
void for_each_child(const Expr& expr, const std::function<void(const ExprPtr&)>& visit);
void for_each_child(const Domain& domain, const std::function<void(const ExprPtr&)>& visit);
void for_each_child(const Block& block, const std::function<void(const ExprPtr&)>& visit);

// What an expression depends on, through the defs and constants that it uses too.
struct Reads {
  std::set<size_t> parameters;
  std::set<size_t> constants;
  std::set<size_t> variables;
  std::set<size_t> definitions;
  std::set<size_t> free_slots;
  bool turn = false;
  bool stuck = false;
  bool start = false;
  bool primes = false;

  bool state() const { return !variables.empty() || turn || stuck; }
  void merge(const Reads& other);
};

// A null expression reads nothing.
Reads reads_of(const Spec& spec, const ExprPtr& expr);
Reads reads_of(const Spec& spec, const Domain& domain);
// Everything that a claim says, its named strategy included, without its hints.
Reads reads_of(const Spec& spec, const Claim& claim);

// The operands of nested `and`s, in order; none for a null expression.
std::vector<ExprPtr> conjuncts(const ExprPtr& expr);

// Whether the form speaks of single states or moves, so that it keeps its meaning where play may fault.
bool is_safety(Form form);

// Whether an `isomorphic` claim maps (state, turn) pairs, rather than states.
bool compares_turns(const Spec& spec, const Claim& claim);

// Whether it is finite whatever the parameters are.
bool is_finite(const Domain& domain);

// The expression behind a def with no arguments, or behind `to_real`.
ExprPtr unwrapped(const Spec& spec, ExprPtr expr);

}  // namespace pagoda::model
