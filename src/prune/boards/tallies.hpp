#pragma once

#include "prune/rules.hpp"

namespace pagoda::prune {

// A cell that moves only add to, and that only the payoff reads, as a term of a sum. What is yet to be gained
// does not depend on what it holds.
struct Tally {
  size_t cell = 0;
  int64_t weight = 0;  // in the payoff
  friend auto operator<=>(const Tally&, const Tally&) = default;
};

// The payoff is the program's one probe.
std::vector<Tally> find_tallies(const native::Program& program, const native::Guess& guess,
                                const native::Options& options);

}  // namespace pagoda::prune
