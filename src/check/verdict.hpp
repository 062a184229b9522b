#pragma once

#include "check/method.hpp"

// What the outcomes of several methods come to.
namespace pagoda::check {

// No other method could give a better verdict, or better evidence for it.
bool is_settled(const Board& board);
// Whether the method might still improve on what the others have found, at a price worth paying.
bool is_of_use(const Progress& progress, const Task& task, const Board& board);

// The best outcome, with its proof audited. Throws InternalError if two methods disagree.
Outcome verdict_of(const Task& task, Board board, const Deadline& deadline);

}  // namespace pagoda::check
