#include "evidence/dependence.hpp"

namespace pagoda::evidence {

// A play that was replayed is free of faults, whatever other plays do.
bool needs_well_formed(const model::Claim& claim, const Finding& finding) {
  using model::Form;
  if (!is_decided(finding) || claim.form == Form::well_formed) return false;
  if (finding.verdict == Verdict::refuted) return finding.derivation.has_value();
  if (claim.form != Form::line && claim.form != Form::reachable) return true;
  return finding.derivation && (!finding.derivation->use.lemmas.empty() || claim.exactly_when || claim.count);
}

std::optional<size_t> claim_named(const model::Spec& spec, std::string_view name) {
  for (size_t claim = 0; claim < spec.claims.size(); ++claim) {
    if (spec.claims[claim].name == name) return claim;
  }
  return std::nullopt;
}

std::vector<size_t> lemmas_of(const model::Spec& spec, const Finding& finding) {
  std::vector<size_t> lemmas;
  if (!finding.derivation) return lemmas;
  for (const std::string& name : finding.derivation->use.lemmas) {
    if (const auto lemma = claim_named(spec, name)) lemmas.push_back(*lemma);
  }
  sort_unique(lemmas);
  return lemmas;
}

}  // namespace pagoda::evidence
