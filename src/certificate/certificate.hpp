#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "evidence/results.hpp"
#include "search/searcher.hpp"
#include "smt/solver.hpp"

namespace pagoda::certificate {

// The certificate of a check that was made with search::Options::digests.
std::string write(const evidence::SpecResult& result);

struct VerifyOptions {
  std::vector<std::string> claims;    // only these, and what they need; empty for all
  std::vector<smt::Command> solvers;  // tried in turn; empty for the linked Z3
  double timeout = 30;                // seconds for all the work on one claim; 0 for none
  search::Options search;
  // Finds a proof afresh, where the steps that another release recorded do not replay. It is not trusted.
  std::function<std::optional<evidence::Derivation>(const evidence::Question&, const evidence::RuleUse&,
                                                    const Deadline&)>
      prove_again = {};

  bool asks_for(const std::string& claim) const { return claims.empty() || is_in(claim, claims); }
};

// Trusts nothing in the text. What is missing, stale or wrong is in the result's `certificate_problems`;
// a claim that could not be confirmed in time is `unknown`. A certificate of another release is migrated,
// with a warning that says so.
evidence::SpecResult verify(const model::SpecPtr& spec, const model::Settings& settings,
                            const std::string& text, const VerifyOptions& options);

// The certificate as this release writes it. Throws Unsupported, saying why, if any of it would be lost.
std::string migrated(const model::SpecPtr& spec, const model::Settings& settings, const std::string& text,
                     VerifyOptions options);

}  // namespace pagoda::certificate
