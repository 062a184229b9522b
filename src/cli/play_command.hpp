#pragma once

#include <string>

#include "report/report.hpp"
#include "search/searcher.hpp"

namespace pagoda::cli {

struct PlayOptions {
  model::SpecPtr spec;
  model::Settings settings;
  std::string as;        // --as: the user's player, or "both"; empty for the one whom `strategy` is not for
  std::string strategy;  // --strategy: what the computer plays; empty for perfect play
  std::string start;     // --start: a condition that picks the start, such as "n == 12"
  std::string from;      // --from: a file that `check --json` wrote, whose trace is played first
  std::string claim;     // --claim: which claim's trace; empty for the first
  double timeout = 30;   // seconds of thought for each move or hint
  search::Options search;
  report::Style style;
};

// Plays on standard input and output, and gives the exit code. Throws InputError.
int run_play(const PlayOptions& options);

}  // namespace pagoda::cli
