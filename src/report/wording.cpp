#include "report/wording.hpp"

#include <fmt/core.h>

#include <set>

#include "report/storyboard.hpp"

namespace pagoda::report {
namespace {

using evidence::Standing;
using model::Verdict;

constexpr std::string_view linked_solver = "z3";

void gather_solvers(const evidence::Proof& proof, std::set<std::string>& solvers) {
  if (!proof.solver.empty()) solvers.insert(proof.solver);
  for (const evidence::Proof& subproof : proof.subproofs) gather_solvers(subproof, solvers);
}

std::string expectation_of(const model::Claim& claim, const evidence::ClaimResult& result) {
  if (evidence::standing_of(claim, result) != Standing::met) {
    return fmt::format("expected {}", model::name_of(claim.expected));
  }
  return result.finding.verdict == Verdict::refuted ? "as expected" : "";
}

}  // namespace

const model::Claim& claim_of(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  return spec.spec->claims[result.claim];
}

Standing standing_in(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  return evidence::standing_of(claim_of(spec, result), result);
}

std::string statement_of(const model::Claim& claim) {
  if (claim.form == model::Form::well_formed) return "the rules never fault";
  return model::quote(claim.statement);
}

std::string verdict_of(const evidence::ClaimResult& result) {
  return std::string(result.skipped ? "skipped" : model::name_of(result.finding.verdict));
}

std::string scope_of(const model::Claim& claim, const evidence::ClaimResult& result) {
  if (result.skipped) return "--set leaves it no instance";
  const std::string& scope = result.finding.scope;
  const std::string expectation = expectation_of(claim, result);
  switch (result.finding.verdict) {
    case Verdict::proved: return joined({scope, expectation}, "; ");
    case Verdict::checked: return joined({scope, "not proved beyond that", expectation}, "; ");
    case Verdict::refuted:
    case Verdict::unknown: break;
  }
  return joined({expectation, scope}, "; ");
}

std::string sentence_of(const model::Claim& claim, const evidence::ClaimResult& result) {
  const std::string scope = scope_of(claim, result);
  return joined(
      {fmt::format("{} is {}{}", claim.name, verdict_of(result), scope.empty() ? "" : " (" + scope + ")"),
       result.answer.empty() ? "" : "the answer is `" + result.answer + "`", result.finding.reason},
      ": ");
}

std::string_view reason_label(const evidence::Finding& finding) {
  if (finding.verdict == Verdict::refuted) return "False:";
  return finding.verdict == Verdict::proved ? "" : "No proof:";
}

std::string trace_title(const model::Spec& spec, const model::Claim& claim,
                        const evidence::Finding& finding) {
  const size_t steps = finding.trace->steps.size();
  const std::string length = steps > 1 ? ", in " + counted(steps - 1, "move") : "";
  if (finding.verdict != Verdict::refuted && !finding.counterplay) {
    if (claim.form == model::Form::longest) return "A longest play" + length;
    if (claim.form == model::Form::cheapest) return "A cheapest play" + length;
    if (claim.form == model::Form::plays) return "The shortest of them" + length;
    return (claim.form == model::Form::line ? "The line" : "A play that gets there") + length;
  }
  if (finding.counterplay && spec.players) {
    return fmt::format("How {} plays{}", player_name(spec, finding.counterplay->player),
                       finding.verdict == model::Verdict::refuted ? " against it" : "");
  }
  return "Counterexample" + length;
}

std::string counterplay_text(const model::Spec& spec, const evidence::Finding& finding) {
  if (!finding.counterplay || !spec.players || finding.counterplay->replies.empty()) return "";
  return fmt::format("{} has an answer whatever is played: the whole strategy, for {}, was replayed.",
                     player_name(spec, finding.counterplay->player),
                     counted(finding.counterplay->replies.size(), "position"));
}

NoteWords words_for(evidence::Note::Kind kind) {
  using Kind = evidence::Note::Kind;
  switch (kind) {
    case Kind::hint_failed:
      return {"hint_failed", "Hint fails:", "The hint fails on this play, which does not refute the claim",
              Ink::cautious};
    case Kind::not_inductive:
      return {"not_inductive",
              "Not inductive:", "From a state that may be unreachable, so this is no counterexample",
              Ink::changed};
    case Kind::warning: return {"warning", "Warning:", "For example", Ink::cautious};
    case Kind::advice: break;
  }
  return {"advice", "Note:", "For example", Ink::bold};
}

Lines solvers_of(const evidence::Obligation& obligation) {
  std::set<std::string> solvers;
  gather_solvers(obligation.proof, solvers);
  return {solvers.begin(), solvers.end()};
}

Lines outside_solver_lines(const evidence::Finding& finding) {
  if (!finding.derivation) return {};
  Lines lines;
  bool outside = false;
  for (const evidence::Obligation& obligation : finding.derivation->obligations) {
    const Lines solvers = solvers_of(obligation);
    outside |=
        std::ranges::any_of(solvers, [](const std::string& solver) { return solver != linked_solver; });
    lines.push_back(fmt::format("{}: closed by {}", obligation.name,
                                solvers.empty() ? "simplification" : listed(solvers)));
  }
  return outside ? lines : Lines{};
}

std::string tally_of(const Results& results) {
  std::map<std::string, uint64_t> counts;
  uint64_t total = 0;
  for (const evidence::SpecResult& spec : results) {
    for (const evidence::ClaimResult& result : spec.claims) {
      if (result.discovered) continue;
      ++counts[verdict_of(result)];
      ++total;
    }
  }
  Lines parts;
  for (const char* verdict : {"proved", "checked", "refuted", "unknown", "skipped"}) {
    if (counts[verdict] > 0) parts.push_back(grouped(counts[verdict]) + " " + verdict);
  }
  const std::string where = results.size() > 1 ? " in " + counted(results.size(), "spec") : "";
  return joined({counted(total, "claim") + where, joined(parts, ", ")}, ": ");
}

std::string outcome_of(const Results& results) {
  std::map<Standing, uint64_t> claims;
  uint64_t faults = 0;
  uint64_t bad_specs = 0;
  uint64_t certificates = 0;
  for (const evidence::SpecResult& spec : results) {
    faults += spec.internal_faults.size();
    bad_specs += spec.errors.empty() ? 0 : 1;
    certificates += spec.certificate_problems.size();
    for (const evidence::ClaimResult& result : spec.claims) ++claims[standing_in(spec, result)];
  }
  Lines parts;
  if (faults > 0) parts.push_back(counted(faults, "fault") + " in pagoda itself");
  if (bad_specs > 0) parts.push_back(counted(bad_specs, "spec") + " with errors");
  if (certificates > 0) parts.push_back(counted(certificates, "certificate problem"));
  if (claims[Standing::opposite] > 0) {
    parts.push_back(grouped(claims[Standing::opposite]) + " opposite to what was expected");
  }
  if (claims[Standing::weaker] > 0)
    parts.push_back(grouped(claims[Standing::weaker]) + " weaker than expected");
  return parts.empty() ? "All as expected" : listed(parts);
}

}  // namespace pagoda::report
