#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pagoda::differential {

struct Plan {
  uint64_t seed = 1;
  size_t count = 100;
  size_t part = 1;  // of `parts`, which share out the seeds
  size_t parts = 1;
  double seconds = 0;
  std::vector<std::string> families;
  std::vector<std::string> mutated;
  std::vector<std::string> given;
  std::vector<std::string> stages;  // if there are none, each spec draws its own
  std::string pattern;              // a regular expression that some line of each generated spec must match
  size_t family_every = 100;
  size_t native_every = 2;
  size_t rewrite_every = 4;
  size_t smt_every = 16;
  size_t check_every = 400;
  double search_seconds = 0.02;
  double proof_seconds = 0.1;
  size_t examples = 1;  // of each signature, to shrink
  double shrinking_seconds = 3;
  bool print = false;
  std::string folder = "tests/differential";
};

// Prints each kind of disagreement as it is found, then the tally. False if there was any.
bool carry_out(const Plan& plan);

}  // namespace pagoda::differential
