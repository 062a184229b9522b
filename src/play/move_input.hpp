#pragma once

#include <string>

#include "model/interpreter.hpp"

namespace pagoda::play {

// Reads `jump(1, 2)`, or `jump 1 2`.
std::optional<model::Action> typed_action(const model::Spec& spec, const std::string& line);
// How the move that `line` begins with is written; empty if it begins with no move's name.
std::string usage_of_move(const model::Spec& spec, const std::string& line);
// The rule that an illegal move breaks.
std::string objection_to(model::Interpreter& interpreter, const model::State& state,
                         const model::Action& action);

}  // namespace pagoda::play
