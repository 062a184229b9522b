#pragma once

#include <string>

#include "model/interpreter.hpp"

namespace pagoda::replay {

// Says that a condition is true or false, and which part of it, for which element, makes it so.
std::string blame(model::Evaluator& evaluator, const model::Expr& condition, const model::Moment& moment);
// ": " and the reason why a move is illegal.
std::string why_illegal(model::Interpreter& interpreter, const model::State& state,
                        const model::Action& action);

std::string quoted(const model::Expr& expr);
std::string counted(const model::Number& count, const std::string& noun);  // 1 move, 3 moves

// A state on one line. Of an infinite array it gives the cells that have changed.
std::string state_text(const model::Instance& instance, const model::State& state);

}  // namespace pagoda::replay
