#pragma once

#include <optional>

#include "check/options.hpp"
#include "discover/discover.hpp"
#include "evidence/dependence.hpp"

namespace pagoda::check {

struct Attempt {
  evidence::Finding finding;                   // over fault-free play
  std::optional<discover::Outcome> discovery;  // if the finding rests on one
};

enum class Ambition {
  glance,  // a short look by each engine, within the windows
  lemma,   // the prover alone, for a claim that nobody asked about
  full,
};

// Sets search and the prover on one claim at once, and settles between them.
// Throws InternalError if they disagree.
Attempt race(const evidence::Question& question, size_t claim, Ambition ambition, search::Searcher& searcher,
             const Options& options);

}  // namespace pagoda::check
