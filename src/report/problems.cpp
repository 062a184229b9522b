#include "report/problems.hpp"

#include "report/wording.hpp"

namespace pagoda::report {
namespace {

Entry claim_entry(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  const model::Claim& claim = claim_of(spec, result);
  Entry entry{result.skipped ? Entry::Kind::skipped : Entry::Kind::passed,
              claim.name,
              sentence_of(claim, result),
              "",
              claim.span,
              result.seconds};
  const evidence::Standing standing = standing_in(spec, result);
  if (standing == evidence::Standing::met) return entry;
  entry.kind = standing == evidence::Standing::weaker ? Entry::Kind::weaker : Entry::Kind::opposite;
  evidence::SpecResult alone;
  alone.file = spec.file;
  alone.spec = spec.spec;
  alone.claims = {result};
  entry.details = claims_text(alone, {});
  return entry;
}

// A problem with one claim's certificate names the claim in backquotes.
Span place_of_problem(const evidence::SpecResult& spec, const std::string& problem) {
  if (!spec.spec) return {};
  for (const model::Claim& claim : spec.spec->claims) {
    if (problem.find("`" + claim.name + "`") != std::string::npos) return claim.span;
  }
  return {};
}

}  // namespace

std::vector<Entry> entries_of(const evidence::SpecResult& spec) {
  std::vector<Entry> entries;
  entries.reserve(spec.claims.size());
  for (const Diagnostic& error : spec.errors) {
    entries.push_back({Entry::Kind::bad_spec, "spec", joined({error.message, error.help}, "; "),
                       error_text(error, {}), error.span});
  }
  for (const std::string& fault : spec.internal_faults) {
    entries.push_back({Entry::Kind::internal_fault, "pagoda", fault});
  }
  if (!spec.cut_short.empty()) entries.push_back({Entry::Kind::weaker, "limit", spec.cut_short});
  for (const std::string& problem : spec.certificate_problems) {
    entries.push_back(
        {Entry::Kind::certificate, "certificate", problem, "", place_of_problem(spec, problem)});
  }
  for (const evidence::ClaimResult& result : spec.claims) {
    if (!result.discovered) entries.push_back(claim_entry(spec, result));
  }
  for (const Diagnostic& warning : spec.warnings) {
    entries.push_back({Entry::Kind::warning, "warning", warning.message, "", warning.span});
  }
  return entries;
}

EntryWords words_for(Entry::Kind kind) {
  switch (kind) {
    case Entry::Kind::passed: return {"passed", "A claim met its expectation"};
    case Entry::Kind::skipped: return {"skipped", "A claim has no instance under --set"};
    case Entry::Kind::warning: return {"warning", "Part of a spec seems never to apply"};
    case Entry::Kind::weaker: return {"weaker", "A verdict is weaker than expected"};
    case Entry::Kind::opposite: return {"opposite", "A verdict is opposite to what was expected"};
    case Entry::Kind::certificate: return {"certificate", "A certificate is missing, stale or wrong"};
    case Entry::Kind::bad_spec: return {"bad-spec", "A spec has an error"};
    case Entry::Kind::internal_fault: break;
  }
  return {"internal-fault", "Pagoda itself is at fault"};
}

}  // namespace pagoda::report
