#pragma once

#include "discover/plays/routine.hpp"

namespace pagoda::discover {

// A state that a loop has come to, with the values there of the parameters and of the loops' counters.
struct Sighting {
  Maze* maze = nullptr;
  Tuple coordinates;
  model::State state;
  int64_t moves = 0;
};

// What the sighted states are, as a function of the coordinates: a polynomial for a number, and cases for the
// cells of an array or the items of a bag or a sequence. A variable that fits no such law is left out.
// `moves`, if given, gets a polynomial too.
Term law_of_progress(const Terms& coordinates, const std::vector<Sighting>& sightings, const Term& moves);

}  // namespace pagoda::discover
