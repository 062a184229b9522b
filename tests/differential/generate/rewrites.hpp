#pragma once

#include "differential/generate/random.hpp"
#include "differential/naive/program.hpp"

namespace pagoda::differential {

// Another text for the same game and claims. It need not load.
struct Rewrite {
  std::string kind;
  std::string text;
  bool keeps_windows = true;
};

// One of each kind that applies, in a random order.
std::vector<Rewrite> rewrites(const naive::Program& program, Random& random);

}  // namespace pagoda::differential
