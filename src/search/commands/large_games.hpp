#pragma once

#include "evidence/positions.hpp"
#include "search/engine/instance_search.hpp"

namespace pagoda::search {

// Some positions, each with those of its moves that came cheap to solve.
struct PrunedPositions {
  std::vector<evidence::SolvedStart> solved;
  uint64_t searched = 0;

  void describe(evidence::Exploration& exploration) const;
};

struct Labelled {
  native::Survey survey;
  std::optional<native::Solved> solved = {};  // if the survey came to its end
};

// Labels the game, unless its graph looks too large and pruned search solves the positions with less work
// than labelling would take, or memory runs out. Then it gives none, and sets `pruned`.
std::optional<Labelled> label_or_prune(InstanceSearch& search, native::Request request,
                                       const native::Options& options,
                                       const std::function<std::vector<model::State>()>& positions,
                                       std::optional<PrunedPositions>& pruned);

}  // namespace pagoda::search
