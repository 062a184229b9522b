#pragma once

#include <vector>

#include "evidence/question.hpp"
#include "prove/prover.hpp"
#include "search/searcher.hpp"

// Guesses lemmas and hints. Nothing here is trusted: every guess goes through `prove`.
namespace pagoda::discover {

// A claim that was guessed and then proved.
struct Lemma {
  size_t claim = 0;  // into the extended spec
  evidence::Finding finding;
};

struct Outcome {
  // `spec` is with_hints(extend(the question's spec, text.declarations), claim, text.hints).
  evidence::Discovered text;
  model::SpecPtr spec;
  std::vector<Lemma> lemmas;  // each after those that it uses
  evidence::Finding finding;  // of the claim at hand: `proved` or `refuted` as from `prove`, or `unknown`
};

// Both of these come to an end by themselves, and give the same outcome for the same work each time. If the
// deadline stops them, the finding's obstacle is `out_of_budget`; a survey keeps what it has proved by then.

// Finds what `question.claim`, which is claim number `claim` of the spec, needs for a proof.
Outcome assist(const evidence::Question& question, size_t claim, search::Searcher& searcher,
               const prove::Options& options, const Deadline& deadline);

// What can be proved from the rules alone: simplest first, none trivial or implied by the others.
Outcome survey(const model::SpecPtr& spec, const model::Settings& settings, search::Searcher& searcher,
               const prove::Options& options, const Deadline& deadline);

}  // namespace pagoda::discover
