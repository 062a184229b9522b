#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace pagoda::differential {

struct TrialOptions {
  std::set<std::string> stages;  // as docs/testing.md names them
  double search_seconds = 0;     // of CPU, for each claim
  double proof_seconds = 0;      // likewise
  uint64_t seed = 0;             // of the choice of rules, plays, optimisations and rewrites
  bool is_mutant = false;        // then only its first false claim is tried
  std::string compiler = {};     // in place of `cc`
};

struct Report {
  std::map<std::string, size_t> tally;
  std::map<std::string, std::string> disagreements;  // the detail of each signature
};

// Loads the text and sets each engine against the naive evaluator. It does so in a child process, so that a
// crash or a hang is a disagreement too.
Report run_trial(const std::string& text, const std::string& path, const TrialOptions& options);

}  // namespace pagoda::differential
