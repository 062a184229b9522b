#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "evidence/finding.hpp"

// What a finding rests on.
namespace pagoda::evidence {

inline bool is_decided(const Finding& finding) {
  return finding.verdict == Verdict::proved || finding.verdict == Verdict::refuted;
}

// Whether it stands only if `well_formed` is proved for the claim's parameters.
bool needs_well_formed(const model::Claim& claim, const Finding& finding);

std::optional<size_t> claim_named(const model::Spec& spec, std::string_view name);
// The claims that its derivation assumes, ascending.
std::vector<size_t> lemmas_of(const model::Spec& spec, const Finding& finding);

}  // namespace pagoda::evidence
