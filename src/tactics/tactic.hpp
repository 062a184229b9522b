#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "logic/goal.hpp"
#include "support/errors.hpp"

// A tactic turns a goal into goals that together imply it; into none, if it settles the goal itself.
// It is deterministic, and sound for any arguments: where it does not apply it throws Unsupported.
namespace pagoda::tactics {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

using Arguments = std::vector<std::string>;  // terms are written by logic::print
using Goals = std::vector<logic::Goal>;

// Ends a branch: smt::script of the goal must be unsatisfiable.
inline constexpr std::string_view leaf_tactic = "smt";

Goals apply(std::string_view name, const Arguments& arguments, const logic::Goal& goal);

// For tactics: these throw Unsupported.
void require(bool condition, std::string_view otherwise);
logic::Term term_argument(const Arguments& arguments, size_t index);
logic::Term term_argument(const Arguments& arguments, size_t index, logic::Sort sort);
long number_argument(const Arguments& arguments, size_t index, long least, long greatest);

// Replays an evidence::Proof, calling `on_leaf(goal, step)` at the end of each branch, in order.
// The goal holds if all of those do. Throws Unsupported if the proof does not fit.
template <class Proof, class OnLeaf>
void replay(const logic::Goal& goal, const Proof& proof, const OnLeaf& on_leaf) {
  if (proof.tactic == leaf_tactic) {
    require(proof.arguments.empty() && proof.subproofs.empty(), "a malformed leaf");
    on_leaf(goal, proof);
    return;
  }
  const Goals goals = tactics::apply(proof.tactic, proof.arguments, goal);
  require(goals.size() == proof.subproofs.size(), "a step has the wrong number of subproofs");
  for (size_t i = 0; i < goals.size(); ++i) replay(goals[i], proof.subproofs[i], on_leaf);
}

}  // namespace pagoda::tactics
