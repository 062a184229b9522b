#pragma once

#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A way to pair the cells of a game's boards.
struct Symmetry {
  std::string name;
  Term condition;  // that each cell is like its partner: a `forall` for each board
};

// The half turn first, then the reflections.
std::vector<Symmetry> symmetries_of(const model::Spec& spec);
// That the middle cell, or a middle line, of a board holds some value.
Terms centre_conditions(const model::Spec& spec);
// The place half-way round a circle of `size` places, which are numbered from `low`.
Term opposite_place(const Term& place, const Term& low, const Term& size);

// A strategy that answers each move with its mirror image, after an opening that makes the board
// symmetric if the player goes first. None unless it wins the sampled plays of small instances.
std::optional<model::Strategy> mirror_strategy(Samples& samples, const Term& symmetry,
                                               const model::Claim& claim);

}  // namespace pagoda::discover
