#include "check/claim.hpp"

#include <fmt/ranges.h>

#include "check/answers.hpp"
#include "check/audit.hpp"
#include "check/compound.hpp"
#include "check/portfolio.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

using evidence::Finding;
using evidence::Question;
using model::Verdict;

Finding find_start(const Tools& tools, const Question& question, const Deadline& deadline) {
  const Enforced enforced(deadline);
  if (!tools.options.uses(Engine::smt)) return tools.searcher.find_start(question, deadline);
  Finding found = tools.searcher.find_start(question, deadline.limited_to(tuning::kListingStarts));
  return is_decided(found) ? found : prove::find_start(question, deadline);
}

Diagnostic no_start_error(const model::Spec& spec, const model::Claim& claim, bool set_excludes) {
  if (claim.form != model::Form::well_formed) {
    return {claim.span,
            fmt::format("claim {} is about no game: no instance has a start that it allows", claim.name),
            "its `for` or `from` contradicts the parameters' domains, an `assume` or an `init`"};
  }
  Span place{spec.source, 0, 0};
  if (!spec.assumptions.empty()) place = spec.assumptions.back()->span;
  if (!spec.start_conditions.empty()) place = spec.start_conditions.back()->span;
  if (set_excludes) return {place, "--set leaves the game no instance with a start"};
  return {place, "the game has no instance with a start",
          "a domain is empty, or `assume` or `init` cannot be met"};
}

// The step that stayed open is most likely the one that such a lemma was for.
void blame_missing_lemmas(Ledger& ledger, size_t claim) {
  Finding& finding = ledger.results[claim].finding;
  if (is_decided(finding)) return;
  std::vector<std::string> missing;
  for (const size_t lemma : ledger.claims()[claim].hints.lemmas) {
    if (ledger.verdict_of(lemma) != Verdict::proved)
      missing.push_back("`" + ledger.claims()[lemma].name + "`");
  }
  if (missing.empty()) return;
  finding.reason = fmt::format("it uses {}, which {} not proved; {}", fmt::join(missing, " and "),
                               missing.size() == 1 ? "is" : "are", finding.reason);
}

// The checker sees the proof afresh, and lets it rest only on the question's facts.
std::optional<Finding> inherited_proof(const Ledger& ledger, const Task& task, const Deadline& deadline) {
  const auto proof = ledger.inherited.find(task.claim);
  if (proof == ledger.inherited.end()) return std::nullopt;
  for (const size_t lemma : lemmas_of(*task.question.spec, proof->second)) {
    if (std::ranges::count(task.question.facts, lemma, &evidence::Fact::claim) == 0) return std::nullopt;
  }
  return carried_over(task.question, proof->second, task.searcher, task.options, deadline);
}

}  // namespace

void decide(Ledger& ledger, const Tools& tools, const Task& task, const Deadline& deadline) {
  evidence::ClaimResult& result = ledger.results[task.claim];
  const PartChecker by_part = [&](const parts::Part& part, const Deadline& end) {
    return tools.check_part(ledger, task.claim, part, tools.options, end);
  };
  const auto as_stated = [&](const Task& stated) {
    return model::is_compound(stated.question.claim.form)
               ? Outcome{decide_compound(stated, by_part, deadline, result)}
               : run_portfolio(stated, deadline, result.effort);
  };
  ledger.guarded(task.claim, [&] {
    if (std::optional<Finding> proof = inherited_proof(ledger, task, deadline))
      return ledger.record(task.claim, {std::move(*proof)});
    ledger.record(task.claim, task.question.claim.hole ? find_answer(task, as_stated, deadline, result)
                                                       : as_stated(task));
  });
}

bool require_start(Ledger& ledger, const Tools& tools, size_t claim, const Deadline& deadline) {
  const model::Claim& stated = ledger.claims()[claim];
  evidence::ClaimResult& result = ledger.results[claim];
  if (claim != kWellFormed && !stated.restriction && !stated.from &&
      !ledger.claims()[kWellFormed].restriction) {
    result.start = ledger.results[kWellFormed].start;
    return true;
  }
  Question question = ledger.question_for(claim);
  Finding found = find_start(tools, question, deadline);
  if (found.verdict == Verdict::proved) result.start = std::move(found.trace);
  if (found.verdict != Verdict::refuted) return true;
  question.settings.clear();
  const bool set_excludes =
      !ledger.result.settings.empty() && find_start(tools, question, deadline).verdict != Verdict::refuted;
  result.skipped = set_excludes && claim != kWellFormed;
  Outcome none;
  none.finding.reason = set_excludes ? "--set leaves it no instance" : "it has no instance with a start";
  ledger.record(claim, std::move(none));
  if (!result.skipped) ledger.result.errors.push_back(no_start_error(*question.spec, stated, set_excludes));
  return false;
}

void check_claim(Ledger& ledger, const Tools& tools, size_t claim, Purpose purpose,
                 const Deadline& deadline) {
  if (!require_start(ledger, tools, claim, deadline)) return;
  decide(ledger, tools, {ledger.question_for(claim), claim, purpose, tools.options, tools.searcher},
         deadline);
  if (tools.options.uses(Engine::smt)) blame_missing_lemmas(ledger, claim);
}

}  // namespace pagoda::check
