#pragma once

#include <optional>

#include "logic/abstraction.hpp"
#include "tactics/tactic.hpp"

// The tactics on logic and arithmetic. docs/arithmetic.md gives their arguments, and why each is sound.
namespace pagoda::tactics {

// structure.cpp
Goals keep_labels(const logic::Goal& goal, const Arguments& arguments);
Goals drop_hypotheses(const logic::Goal& goal, const Arguments& arguments);
Goals split_conclusion(const logic::Goal& goal, const Arguments& arguments);
Goals split_cases(const logic::Goal& goal, const Arguments& arguments);
Goals split_values(const logic::Goal& goal, const Arguments& arguments);
Goals rewrite_by_equation(const logic::Goal& goal, const Arguments& arguments);
Goals split_residues(const logic::Goal& goal, const Arguments& arguments);

// induction.cpp
Goals have_first(const logic::Goal& goal, const Arguments& arguments);
Goals assume_smaller_cases(const logic::Goal& goal, const Arguments& arguments);

// simplify.cpp
Goals simplify(const logic::Goal& goal, const Arguments& arguments);
// The variable to which a hypothesis merely gives a value, if the rest of the goal does not read it.
struct Definition {
  size_t hypothesis = 0;
  logic::Term variable;
  logic::Term value;
};
std::vector<Definition> definitions(const logic::Goal& goal);

// quantifiers.cpp
Goals name_witnesses(const logic::Goal& goal, const Arguments& arguments);
Goals instantiate(const logic::Goal& goal, const Arguments& arguments);
Goals fix_variables(const logic::Goal& goal, const Arguments& arguments);
Goals give_witness(const logic::Goal& goal, const Arguments& arguments);
Goals add_instances(const logic::Goal& goal, const Arguments& arguments);
Goals drop_quantifiers(const logic::Goal& goal, const Arguments& arguments);
Goals unroll_binders(const logic::Goal& goal, const Arguments& arguments);
logic::Goal skolemise(const logic::Goal& goal);
logic::Terms outer_quantifiers(const logic::Goal& goal);  // as `instances` numbers them

// binders.cpp
Goals describe_extrema(const logic::Goal& goal, const Arguments& arguments);

// arithmetic.cpp
Goals expand_products(const logic::Goal& goal, const Arguments& arguments);
Goals lift_conditionals(const logic::Goal& goal, const Arguments& arguments);
Goals name_quotients(const logic::Goal& goal, const Arguments& arguments);
Goals hide_opaque(const logic::Goal& goal, const Arguments& arguments);
Goals hide_nonlinear(const logic::Goal& goal, const Arguments& arguments);
Goals linearise(const logic::Goal& goal, const Arguments& arguments);
// An equivalent formula whose comparisons have no conditional, if that takes at most `limit` of them.
std::optional<logic::Term> lifted(const logic::Term& comparison, size_t limit);
// What `generalise` makes of a term.
logic::Term generalised(const logic::Term& term, logic::Abstraction& abstraction);
logic::Goal generalised(const logic::Goal& goal, logic::Abstraction& abstraction);
// What `linearise` makes of a term.
logic::Term linearised(const logic::Term& term, logic::Abstraction& abstraction);
logic::Goal linearised(const logic::Goal& goal, logic::Abstraction& abstraction);

// facts.cpp
Goals add_facts(const logic::Goal& goal, const Arguments& arguments);
// A fact is named by a term such as (product a b); `statement_of` is the true formula that it stands for.
logic::Term fact(const std::string& name, const logic::Terms& arguments);
logic::Term statement_of(const logic::Term& fact);

// binary.cpp
Goals decide_binary(const logic::Goal& goal, const Arguments& arguments);
// Whether a formula of linear arithmetic and xor is always true. Throws Unsupported if it cannot tell.
bool holds_in_binary(const logic::Term& formula);

}  // namespace pagoda::tactics
