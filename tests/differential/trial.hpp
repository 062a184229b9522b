#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/spec.hpp"

namespace pagoda::differential {

struct TrialOptions {
  std::set<std::string> stages;  // of "search", "native", "smt", "discover" and "verify"
  double timeout = 1;            // seconds for each claim
  bool only_false_claims = false;
};

struct Report {
  std::map<std::string, size_t> tally;
  // Each is "kind: detail". The kind stays the same while a spec shrinks.
  std::vector<std::string> disagreements;
};

// Sets each engine against the oracle, in a child process, so that a crash or a hang is a disagreement too.
Report run_trial(const model::SpecPtr& spec, const TrialOptions& options);

}  // namespace pagoda::differential
