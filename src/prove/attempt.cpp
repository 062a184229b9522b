#include "prove/attempt.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "prove/candidates.hpp"
#include "prove/memory.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"

namespace pagoda::prove {

namespace {

bool is_among(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace

// The proofs still fit if dropping the lemmas takes away nothing but their own hypotheses.
evidence::RuleUse Attempts::without_idle_lemmas(const evidence::RuleUse& use,
                                                const rules::Reduction& reduction,
                                                const std::vector<std::string>& used) const {
  evidence::RuleUse lean = use;
  for (const evidence::Fact& fact : question_.facts) {
    const model::Claim& lemma = question_.spec->claims[fact.claim];
    const bool is_argument =
        std::any_of(use.arguments.begin(), use.arguments.end(),
                    [&](const std::string& word) { return word.ends_with("=" + lemma.name); });
    if (is_hypothesis(lemma.form) && !is_argument && !is_among(used, lemma.name))
      std::erase(lean.lemmas, lemma.name);
  }
  if (lean.lemmas == use.lemmas) return use;
  const auto still_fits = [&](const rules::Obligation& before, const rules::Obligation& after) {
    logic::Goal expected = before.goal;
    std::erase_if(expected.hypotheses, [&](const logic::Hypothesis& hypothesis) {
      return !hypothesis.label.empty() && !is_among(lean.lemmas, hypothesis.label);
    });
    return before.name == after.name && expected == after.goal;
  };
  const auto leaner = rules::obligations(question_, lean, deadline_).obligations;
  const auto& proved = reduction.obligations;
  return std::equal(proved.begin(), proved.end(), leaner.begin(), leaner.end(), still_fits) ? lean : use;
}

planner::Outcome Attempts::discharge_in_passes(const rules::Obligation& obligation, Work work) const {
  planner::Outcome outcome;
  for (const Work pass : tuning::kPasses) {
    planner::Options options{.work = std::min(pass, work)};
    if (pass > tuning::kFirstPass) options.solvers = options_.solvers;
    outcome = settle(obligation.goal, options, deadline_);
    if (pass >= work || outcome.status != planner::Outcome::Status::open) break;
  }
  return outcome;
}

Attempt Attempts::make(const evidence::RuleUse& use, Work work) {
  const Work before = spent();
  Attempt attempt = work_on(use, work);
  if (options_.log) {
    std::string ending = attempt.derivation ? "proved" : "not applicable: " + attempt.outcome.reason;
    if (attempt.failed) ending = "stuck on: " + attempt.failed->meaning;
    options_.log(fmt::format("{} by {} ({}) using [{}]: {:.0f} work, {}", question_.claim.name, use.rule,
                             fmt::join(use.arguments, ", "), fmt::join(use.lemmas, ", "), spent() - before,
                             ending));
  }
  return attempt;
}

Attempt Attempts::work_on(const evidence::RuleUse& use, Work work) {
  deadline_.enforce();
  Attempt attempt;
  attempt.use = use;
  rules::Reduction reduction;
  try {
    reduction = rules::obligations(question_, use, deadline_);
  } catch (const Unsupported& refusal) {
    deadline_.enforce();
    attempt.outcome.reason = refusal.what();
    return attempt;
  }
  evidence::Derivation derivation;
  std::vector<std::string> used;
  for (const rules::Obligation& obligation : reduction.obligations) {
    const planner::Outcome outcome = discharge_in_passes(obligation, work);
    if (!outcome.proved()) {
      attempt.failed = obligation;
      attempt.outcome = outcome;
      return attempt;
    }
    ++attempt.closed;
    derivation.obligations.push_back({obligation.name, obligation.meaning, outcome.proof});
    used.insert(used.end(), outcome.used.begin(), outcome.used.end());
  }
  derivation.use = without_idle_lemmas(use, reduction, used);
  attempt.derivation = std::move(derivation);
  return attempt;
}

}  // namespace pagoda::prove
