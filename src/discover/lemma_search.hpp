#pragma once

#include <functional>

#include "discover/candidates.hpp"
#include "discover/lemmas.hpp"

namespace pagoda::discover {

using Attempt = std::function<evidence::Finding()>;

// The states that a claim says no play reaches.
struct Goal {
  Term condition;
  bool truth = true;
  bool in_one_instance = false;  // it is enough to rule them out in one instance
};

// Guessing and proving within one claim's instances.
class LemmaSearch {
 public:
  LemmaSearch(LemmaList& lemmas, const evidence::Question& question);

  LemmaList& lemmas() const { return lemmas_; }
  Samples& samples() { return samples_; }
  Quantities& quantities() { return quantities_; }
  Candidates& candidates();
  const Subterms& subterms() const { return subterms_; }
  const Term& restriction() const { return restriction_; }
  // There is nothing to guess from.
  bool has_no_samples() const { return samples_.reached().empty(); }

  // Proves the lemmas that rule out the goal, and the states from which the attempt fails, until it succeeds.
  evidence::Finding pursue(const Attempt& attempt, const Goal& goal = {}, Family last = Family::tabulated);
  // Proves candidates, with any others that they need. False if one of them fails.
  bool secure(std::vector<size_t> group);
  // Proves one guess as it stands, with the lemmas that go with it.
  evidence::Finding establish(size_t index, bool with_companions = true);

  // Offers measures to the attempt until it succeeds.
  evidence::Finding descend(const std::function<evidence::Finding(const Terms& measure)>& attempt);
  // Proves `terminates`, unless that is known.
  bool show_termination();

  // The states of the failed step that the prover shows: the one before it first.
  std::vector<size_t> obstacle(const evidence::Finding& finding);

 private:
  class Strengthening;
  bool establish_together(std::vector<size_t>& group, evidence::Finding& finding);

  LemmaList& lemmas_;
  Samples samples_;
  Quantities quantities_;
  Subterms subterms_;
  Term restriction_;
  std::optional<Candidates> candidates_;
  std::optional<size_t> own_claim_;  // the goal's opposite as a candidate, to be proved together with others
  std::optional<bool> terminates_;
};

// Proves that no play reaches the goal in the instances where the condition fails.
bool show_out_of_reach(LemmaList& lemmas, const Term& goal, const Term& condition, const Term& restriction);

}  // namespace pagoda::discover
