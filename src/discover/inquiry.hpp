#pragma once

#include <functional>

#include "discover/notebook.hpp"
#include "discover/pool.hpp"

namespace pagoda::discover {

using Attempt = std::function<evidence::Finding()>;

// The states that a claim says no play reaches.
struct Goal {
  model::ExprPtr condition;
  bool truth = true;
  bool in_one_instance = false;  // it is enough to rule them out in one instance
};

// Guessing and proving within one claim's instances.
class Inquiry {
 public:
  Inquiry(Notebook& notebook, const evidence::Question& question);

  Notebook& notebook() const { return notebook_; }
  Samples& samples() { return samples_; }
  Quantities& quantities() { return quantities_; }
  Pool& pool();
  const Mentions& mentions() const { return mentions_; }
  const std::string& restriction() const { return restriction_; }
  // There is nothing to guess from.
  bool is_barren() const { return samples_.reached().empty(); }

  // Proves the lemmas that rule out the goal, and the states from which the attempt fails, until it succeeds.
  evidence::Finding pursue(const Attempt& attempt, const Goal& goal = {}, Tier last = Tier::tabulated);
  // Proves guesses of the pool, with any others that they need. False if one of them fails.
  bool secure(std::vector<size_t> group);
  // Proves one guess as it stands, with the lemmas that go with it.
  evidence::Finding establish(size_t index, bool with_companions = true);

  // Offers measures to the attempt until it succeeds.
  evidence::Finding descend(const std::function<evidence::Finding(const Phrase& measure)>& attempt);
  // Proves `terminates`, unless that is known.
  bool show_termination();

  // The states of the failed step that the prover shows: the one before it first.
  std::vector<size_t> obstacle(const evidence::Finding& finding);

 private:
  class Pursuit;
  bool establish_together(std::vector<size_t>& group, evidence::Finding& finding);

  Notebook& notebook_;
  Samples samples_;
  Quantities quantities_;
  Mentions mentions_;
  std::string restriction_;
  std::optional<Pool> pool_;
  std::optional<size_t> own_claim_;  // the goal's opposite in the pool, to be proved together with others
  std::optional<bool> terminates_;
};

}  // namespace pagoda::discover
