#pragma once

#include <map>
#include <string>

#include "native/explore.hpp"

// What native search must come to, worked out plainly with the interpreter.
namespace pagoda::native::oracle {

// The spec's last instance among those that its windows give.
Game game_of(const model::SpecPtr& spec);
// The subjects of its `always`, `never`, `reachable` and `step` claims. None ends the search.
std::vector<Watch> watches_of(const model::Spec& spec);

Survey explore(const Request& request);

struct Position {
  Worth worth = Worth::hidden;
  Solved::Detail detail;
};
std::map<model::State, Position> solve(const Game& game);

// Everything in it that must not depend on how the search was done.
std::string describe(const Survey& survey);

}  // namespace pagoda::native::oracle
