#pragma once

#include "search/inquiry.hpp"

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
  // For a goal that is said to be reachable, a fault is no sighting but the end of that play.
  std::optional<evidence::Trace> dead_end;
  bool only_dead_ends = false;  // every play has been followed, as far as it meets no fault
};

Sightings survey(Inquiry& inquiry, uint64_t depth = kNoLimit);
bool is_about_moves(model::Form form);

}  // namespace pagoda::search
