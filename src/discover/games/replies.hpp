#pragma once

#include "discover/games/sides.hpp"
#include "discover/games/symmetry.hpp"

namespace pagoda::discover {

// A position in which the player is to move, with its legal moves.
struct Occasion {
  Position position;
  std::optional<model::Action> last;  // the opponent's move; none for the opening
  std::vector<model::Action> good = {};
  std::vector<model::Action> bad = {};
};

// The ends of a row that closes up, if there is one.
using Circle = std::optional<std::pair<Term, Term>>;

// A few rules that make a good move on every occasion; none if there are no such. Each argument is a small
// sum of the last move's, the scalars and the parameters, or the image of some of those under the map. On a
// circle the sums wrap round, and no rule is a `pair`.
std::optional<model::Strategy> fit_strategy(const model::Spec& spec, const std::vector<Occasion>& occasions,
                                            size_t player, const PlaceMap& map, const Circle& circle = {});

}  // namespace pagoda::discover
