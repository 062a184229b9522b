#pragma once

#include "model/interpreter.hpp"
#include "prune/boards/board.hpp"

namespace pagoda::prune {

// Follows seeded plays from the state until it has spent about `work`, and throws InternalError where the
// board and the interpreter differ on the moves or on the score of an end.
void cross_check(Board& board, model::Interpreter& interpreter, const model::State& state,
                 const std::function<Score(const model::State&, model::Outcome)>& end_score, Work work);

[[noreturn]] void disagree(const model::Instance& instance, const model::State& state,
                           std::string_view about);

}  // namespace pagoda::prune
