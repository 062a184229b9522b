#include "check/audit.hpp"

#include <algorithm>

#include "certificate/confirm.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

bool needs_other_solver(const evidence::Proof& proof) {
  return (!proof.solver.empty() && proof.solver != smt::solver_name({})) ||
         std::any_of(proof.subproofs.begin(), proof.subproofs.end(), needs_other_solver);
}

// The `--solver` commands are for goals that Z3 leaves open, so only a proof that met one asks them.
std::vector<smt::Command> solvers_for(const evidence::Derivation& derivation, const Options& options) {
  const auto& obligations = derivation.obligations;
  std::vector<smt::Command> solvers;
  if (std::any_of(obligations.begin(), obligations.end(),
                  [](const evidence::Obligation& each) { return needs_other_solver(each.proof); })) {
    solvers = options.prove.solvers;
  }
  solvers.emplace_back();
  return solvers;
}

}  // namespace

void audit(const evidence::Question& question, const evidence::Finding& finding, search::Searcher& searcher,
           const Options& options, const Deadline& deadline) {
  // A play that no search has found is replayed against the claim as it was asked.
  if (!finding.derivation && (!finding.trace || !finding.searched.empty())) return;
  const Deadline last_moment = deadline.later(tuning::kSecondsToFinish);
  const Enforced enforced(last_moment);
  last_moment.enforce();
  try {
    certificate::confirm(question, finding, searcher,
                         solvers_for(finding.derivation.value_or(evidence::Derivation()), options),
                         last_moment);
  } catch (const certificate::Flaw& flaw) {
    last_moment.enforce();
    throw InternalError("the checker rejects the proof of " + question.claim.name + ": " + flaw.what());
  }
}

evidence::Question audit_lemmas(evidence::Question question, const discover::Outcome& discovery,
                                search::Searcher& searcher, const Options& options,
                                const Deadline& deadline) {
  if (discovery.spec) question.spec = discovery.spec;
  for (const discover::Lemma& lemma : discovery.lemmas) {
    audit({question.spec, question.spec->claims[lemma.claim], question.settings, question.facts},
          lemma.finding, searcher, options, deadline);
    question.facts.push_back({lemma.claim});
  }
  return question;
}

std::optional<evidence::Finding> carried_over(const evidence::Question& question,
                                              const evidence::Finding& proof, search::Searcher& searcher,
                                              const Options& options, const Deadline& deadline) try {
  if (!proof.derivation || proof.verdict != model::Verdict::proved) return std::nullopt;
  const Deadline soon = deadline.limited_to(tuning::kGlance);
  const Enforced enforced(soon);
  evidence::Finding bare;
  bare.verdict = proof.verdict;
  bare.derivation = proof.derivation;
  return certificate::confirm(question, std::move(bare), searcher, solvers_for(*proof.derivation, options),
                              soon)
      .finding;
} catch (const certificate::Flaw&) {
  return std::nullopt;
} catch (const Unsupported&) {
  return std::nullopt;
}

certificate::VerifyOptions verify_options(const Options& options) {
  return {options.claims, options.prove.solvers, options.timeout, options.search,
          [prover = options.prove](const evidence::Question& question, const evidence::RuleUse& use,
                                   const Deadline& deadline) {
            std::optional<evidence::Derivation> found =
                prove::prove_by(question, use, prover, deadline.limited_to(tuning::kRecordedRule));
            return found ? found : prove::prove(question, prover, deadline).derivation;
          }};
}

}  // namespace pagoda::check
