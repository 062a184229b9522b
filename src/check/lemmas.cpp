#include "check/lemmas.hpp"

#include "check/strand.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

void try_lemmas(Ledger& ledger, const Tools& tools, const Deadline& deadline) {
  search::Searcher searcher(tools.options.search);  // the step may be using the other
  while (!ledger.untried_lemmas.empty() && !deadline.expired()) {
    check_claim(ledger, {tools.options, searcher, tools.check_part}, ledger.untried_lemmas.front(),
                Purpose::lemma, deadline);
    ledger.untried_lemmas.erase(ledger.untried_lemmas.begin());
  }
}

// The ledger after the step, unless the lemmas end before it is settled and give it more to go on.
std::optional<Ledger> step_beside(Strand& lemmas, const Ledger& helped, const Deadline& deadline,
                                  const Step& step) {
  Ledger alone = helped;
  const size_t known = helped.facts.size();
  bool is_settled = false;
  Strand attempt(deadline, [&](const Deadline& end) { is_settled = step(alone, end); });
  while (!attempt.advance(tuning::kLongestRound) || !is_settled) {
    if (!deadline.expired() && !lemmas.advance(tuning::kLongestRound)) continue;
    if (!deadline.expired() && helped.facts.size() > known) return std::nullopt;
    attempt.finish();
    break;
  }
  if (lemmas.has_ended() && helped.facts.size() == known) alone.untried_lemmas = helped.untried_lemmas;
  return alone;
}

}  // namespace

void after_lemmas(Ledger& ledger, const Tools& tools, const Deadline& deadline, const Step& step) {
  std::optional<Ledger> alone;
  if (!ledger.untried_lemmas.empty()) {
    Strand lemmas(deadline, [&](const Deadline& end) { try_lemmas(ledger, tools, end); });
    if (!lemmas.advance(tuning::kGlance)) alone = step_beside(lemmas, ledger, deadline, step);
  }
  if (alone) {
    ledger = std::move(*alone);
  } else {
    step(ledger, deadline);
  }
}

}  // namespace pagoda::check
