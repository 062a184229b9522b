#include "certificate/confirm.hpp"

#include <fmt/core.h>

#include "evidence/dependence.hpp"
#include "model/describe.hpp"
#include "replay/replay.hpp"
#include "rules/scope.hpp"
#include "search/shortcuts/shortcut.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::certificate {
namespace {

using evidence::Question;

template <class Step>
auto if_it_fits(const Step& step) {
  try {
    return step();
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& misfit) {
    throw Flaw(std::string("a step of the proof does not apply: ") + misfit.what());
  }
}

using Solvers = std::vector<smt::Command>;

void discharge(const std::string& query, const std::string& obligation, const Solvers& solvers,
               const Deadline& deadline) {
  std::string obstacle;
  for (size_t i = 0; i < solvers.size(); ++i) {
    const Deadline share = deadline.within(deadline.seconds_left() / static_cast<double>(solvers.size() - i));
    const smt::Answer answer = smt::solve(query, solvers[i], {share});
    const std::string name = smt::solver_name(solvers[i]);
    if (answer.is_unsat()) return;
    if (answer.status == smt::Answer::Status::sat) {
      throw Flaw(fmt::format("{} finds a counterexample to the obligation \"{}\"", name, obligation));
    }
    obstacle = fmt::format("{} could not confirm the obligation \"{}\"", name, obligation);
    if (answer.status == smt::Answer::Status::timed_out) obstacle += " in time";
    if (!answer.detail.empty()) obstacle += ": " + answer.detail;
  }
  throw Unsupported(obstacle);
}

Queries confirm_derivation(const Question& question, Finding& finding, const Solvers& solvers,
                           const Deadline& deadline) {
  const rules::Reduction reduction = reduce(question, finding.derivation->use, deadline);
  Queries queries = derive(reduction, *finding.derivation, deadline);
  if (finding.verdict != (reduction.refutes ? Verdict::refuted : Verdict::proved)) {
    throw Flaw("its rule does not give its verdict");
  }
  for (size_t i = 0; i < queries.size(); ++i) {
    evidence::Obligation& obligation = finding.derivation->obligations[i];
    obligation.meaning = reduction.obligations[i].meaning;
    for (const std::string& query : queries[i]) discharge(query, obligation.name, solvers, deadline);
  }
  // A broken solver must not seem to have confirmed a proof that happens to need no query.
  if (std::ranges::all_of(queries, [](const auto& each) { return each.empty(); })) {
    discharge(smt::script(logic::Goal{{}, logic::boolean(true)}), "true", solvers, deadline);
  }
  finding.method = "smt";
  finding.scope = reduction.refutes ? "" : rules::scope_of_proof(question);
  finding.reason = reduction.refutes ? "its opposite is proved" : "";
  return queries;
}

bool is_same_search(const evidence::SearchedInstance& a, const evidence::SearchedInstance& b) {
  return a.parameters == b.parameters && a.states == b.states && a.complete == b.complete &&
         a.digest == b.digest;
}

void confirm_search(const Question& question, Finding& finding, search::Searcher& searcher,
                    const Deadline& deadline) {
  const Finding again = searcher.repeat(question, finding, deadline);
  const bool is_whole =
      bears_out(again, finding) && std::ranges::equal(again.searched, finding.searched, is_same_search);
  // A shortcut has no other engine to fall back on, so a missing compiler stops it too.
  const bool is_declined = again.verdict == Verdict::unknown && !finding.counterplay &&
                           !finding.searched.empty() &&
                           search::shortcut_named(finding.searched.front().reduction) != nullptr;
  if (is_declined || (!is_whole && again.obstacle.kind == evidence::Obstacle::Kind::out_of_budget))
    throw Unsupported(again.reason);
  if (!bears_out(again, finding))
    throw Flaw(fmt::format("the search, done again, gives {}", model::name_of(again.verdict)));
  if (!is_whole) {
    deadline.enforce();
    finding.searched = again.searched;
  }
  finding.method = again.method;
  finding.scope = again.scope;
  finding.reason = again.reason;
}

std::string accepted(const replay::Judgement& judgement) {
  if (!judgement.accepted) throw Flaw("its play does not replay: " + judgement.explanation);
  return judgement.explanation;
}

}  // namespace

rules::Reduction reduce(const evidence::Question& question, const evidence::RuleUse& use,
                        const Deadline& deadline) {
  return if_it_fits([&] { return rules::obligations(question, use, deadline); });
}

Queries derive(const rules::Reduction& reduction, const evidence::Derivation& derivation,
               const Deadline& deadline) {
  if (reduction.obligations.size() != derivation.obligations.size()) {
    throw Flaw("it does not have the obligations that its rule gives");
  }
  Queries queries(reduction.obligations.size());
  for (size_t i = 0; i < queries.size(); ++i) {
    const rules::Obligation& owed = reduction.obligations[i];
    if (owed.name != derivation.obligations[i].name)
      throw Flaw("it lacks the obligation \"" + owed.name + "\"");
    const auto ask = [&](const logic::Goal& leaf, const evidence::Proof& /*step*/) {
      deadline.enforce();
      queries[i].push_back(smt::script(leaf));
    };
    if_it_fits([&] { tactics::replay(owed.goal, derivation.obligations[i].proof, ask); });
  }
  return queries;
}

evidence::Question question_for(const model::SpecPtr& spec, const model::Claim& claim,
                                const model::Settings& settings, const evidence::Finding& finding) {
  evidence::Question question{spec, claim, settings};
  for (const size_t lemma : lemmas_of(*spec, finding)) question.facts.push_back({lemma});
  return question;
}

model::Claim well_formed_for(const model::Spec& spec, const model::Claim& claim) {
  model::Claim well_formed = spec.claims[0];
  well_formed.restriction = claim.restriction;
  return well_formed;
}

bool bears_out(const Finding& found, const Finding& recorded) {
  return found.verdict == recorded.verdict ||
         (found.verdict == Verdict::proved && recorded.verdict == Verdict::checked);
}

Confirmed confirm(const Question& question, Finding recorded, search::Searcher& searcher,
                  const Solvers& solvers, const Deadline& deadline) try {
  Confirmed confirmed{std::move(recorded), {}};
  Finding& finding = confirmed.finding;
  if (finding.verdict == Verdict::unknown)
    throw Unsupported("it was not decided when the certificate was written");
  if (question.claim.hole) throw Flaw("it gives no answer for the `?`");
  if (finding.derivation && (finding.counterplay || !finding.searched.empty()))
    throw Flaw("it mixes two kinds of evidence");
  const bool is_refuting_play = finding.verdict == Verdict::refuted && finding.trace && !finding.derivation &&
                                (finding.counterplay || finding.searched.empty());
  if (is_refuting_play) {
    const evidence::Trace& trace = *finding.trace;
    finding.reason = accepted(finding.counterplay
                                  ? replay::check_counterplay(question, trace, *finding.counterplay, deadline)
                                  : replay::check_counterexample(question, trace, deadline));
    finding.method = "replay";
    finding.scope = model::describe_parameters(*question.spec, trace.parameters);
    return confirmed;
  }
  if (finding.trace && !finding.trace->steps.empty())
    accepted(replay::check_play(question, *finding.trace, deadline));
  if (finding.derivation) {
    confirmed.queries =
        confirm_derivation(question, finding, solvers.empty() ? Solvers(1) : solvers, deadline);
  } else {
    confirm_search(question, finding, searcher, deadline);
  }
  return confirmed;
} catch (const Flaw&) {
  deadline.enforce();  // what was cut short says nothing against the finding
  throw;
}

}  // namespace pagoda::certificate
