#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/spec.hpp"

namespace pagoda::differential {

struct TrialOptions {
  std::set<std::string> stages;  // of "search", "smt", "verify", "native" and "check"
  double cpu_seconds = 0;        // for each claim in each stage
  uint64_t seed = 0;             // of the choice of rules and plays
  bool is_mutant = false;        // then only its first false claim is tried
};

struct Report {
  std::map<std::string, size_t> tally;
  // Each is "kind: detail". The kind stays the same while a spec shrinks.
  std::vector<std::string> disagreements;
};

// Sets each engine against the oracle, in a child process, so that a crash or a hang is a disagreement too.
Report run_trial(const model::SpecPtr& spec, const TrialOptions& options);

}  // namespace pagoda::differential
