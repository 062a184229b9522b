#pragma once

#include "planner/search.hpp"

// The planner's strategies, each in the file named beside it. They may throw Unsupported.
namespace pagoda::planner {

// strategy.cpp: decides which of the others to try.
struct Strategy {
  Search search;
  bool with_sums = true;
  bool enumerating = false;      // the solver has failed on a goal of which this is a case
  bool is_off_the_ring = false;  // this is a case of `prove_off_the_ring`
  int condition_splits = 0;
  int depth = 0;

  Outcome prove(const logic::Goal& goal) const;
  Strategy with_share(double fraction) const;
};

// induction.cpp: for a whole goal. It deals with recursive defs and with lemmas, and leaves the rest to
// `prove`.
Outcome prove_with_induction(const logic::Goal& goal, const Search& search);

// quantifiers.cpp: adds the instances that models of the rest of a simplified goal violate.
Outcome prove_by_instances(const logic::Goal& goal, const Search& search);

// ground.cpp: for a goal with no binder, power or gcd.
// At a glance, no facts about products are sought, and the model may get those wrong.
enum class Depth { glance, full };
Outcome prove_ground(const logic::Goal& goal, const Search& search, Depth depth);
tactics::Arguments gcd_facts(const logic::Goal& goal);

// trials.cpp: for a goal with no fold, on which a solver may be slow. It reads the cells of an array at
// constant places.
bool calls_for_trials(const logic::Goal& goal);
Outcome fails_at_small_numbers(const logic::Goal& goal, const Search& search);

// models.cpp
bool fails_in(const logic::Goal& goal, const logic::Model& model);
// Looks for a countermodel whose ints are at most `size` from 0, reading xor, gcd and powers exactly.
Outcome small_countermodel(const logic::Goal& goal, long size, const Search& search, Work work);
// The goal about arrays that are given by terms; and a model of that, made one of the goal.
using Arrays = std::map<logic::Function, logic::Lambda>;
logic::Goal with_arrays(const logic::Goal& goal, const Arrays& arrays);
void add_arrays(logic::Model& model, const Arrays& arrays);
// Literals and quantifiers that together make all the formulas true, chosen among those that `holds` accepts.
logic::Terms implicant(const logic::Terms& formulas, const std::function<bool(const logic::Term&)>& holds);

inline Outcome open_because(std::string reason) { return {.reason = std::move(reason)}; }
inline Outcome out_of_work() {
  return {.reason = "it takes more work than it was given", .wants_work = true};
}
inline bool is_decided(const Outcome& outcome) { return outcome.status != Outcome::Status::open; }

}  // namespace pagoda::planner
