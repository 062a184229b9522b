#pragma once

#include "search/claims/claim_check.hpp"

namespace pagoda::search {

// What a breadth-first search saw of a claim's subject. It looks out for a state or move that goes against
// a safety claim, or for the states that `reachable` and `exactly` are about.
struct Sightings {
  Covered covered;
  // The first of the shortest plays to such a state or move, or to a fault in the subject.
  std::optional<evidence::Trace> first;
  bool faults = false;
  uint64_t count = 0;    // for `exactly` alone; all else ends with the level of the first sighting
  uint64_t decided = 0;  // states whose case the search could tell
  std::optional<size_t> first_untold_level;
  // For a goal that is said to be reachable, a fault is no sighting but the end of that play. This is the
  // first such, if every play has been followed as far as it meets no fault.
  std::optional<evidence::Trace> dead_end;
};

Sightings survey(ClaimCheck& check, uint64_t depth = kNoLimit);

}  // namespace pagoda::search
