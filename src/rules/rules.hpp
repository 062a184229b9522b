#pragma once

#include <string>
#include <vector>

#include "encode/symbolic.hpp"
#include "evidence/question.hpp"
#include "logic/goal.hpp"
#include "support/deadline.hpp"

// Proof rules: a claim, its hints and its lemmas become named goals. docs/proofs.md says why each is sound.
namespace pagoda::rules {

// The play that a goal speaks of, so that a model of the goal can be shown as a trace.
struct Scene {
  struct Choice {
    logic::Term taken;
    size_t move = 0;
    encode::Values arguments;
  };
  logic::Terms parameters;
  encode::StatePtr first;  // null if the goal is about the parameters alone
  bool first_is_start = false;
  std::vector<std::vector<Choice>> plies;
  std::vector<std::pair<encode::Value, model::Type>> lemma_values =
      {};  // of the binders, if the claim is a lemma
};

// What it means if an obligation fails on a real play.
enum class Role {
  claim,   // the claim is false
  hint,    // `by` or `keeping` is wrong
  method,  // only that this way of proving it does not work
};

struct Obligation {
  std::string name;
  std::string meaning;
  logic::Goal goal;  // a hypothesis that comes from a lemma is labelled with the lemma's name
  Role role = Role::claim;
  Scene scene;
};

struct Reduction {
  bool refutes = false;  // the obligations together prove the claim's opposite
  std::vector<Obligation> obligations;
};

// The same question and use always give the same goals. Throws Unsupported if the rule is unknown or does
// not fit the claim, or if a lemma is not among the question's facts.
//
// What the goals show is about fault-free play, so it stands once `well_formed` is proved under the claim's
// `for`. The proofs of `line` and `reachable` show for themselves that their plays do not fault.
Reduction obligations(const evidence::Question& question, const evidence::RuleUse& use,
                      const Deadline& deadline = {});

// The rule's goals, or as many as it can give, with "any reachable state" narrowed to the end of a play of
// `moves` moves. They prove nothing, but a model of one is a real play.
std::vector<Obligation> obligations_after(const evidence::Question& question, const evidence::RuleUse& use,
                                          size_t moves, const Deadline& deadline);

}  // namespace pagoda::rules
