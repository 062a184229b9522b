#pragma once

#include "search/graph/state_graph.hpp"

namespace pagoda::search {

// Where a graph begins, and how deep it goes.

// The first `count` starts that satisfy `from`.
Starts first_starts(PositionTable& table, const model::ExprPtr& from, size_t count);
// All of them if they leave room within `most_states`, else the first few.
Starts starts_within(PositionTable& table, const model::ExprPtr& from, uint64_t most_states);
// The table whose windows are just wide enough to hold the starts, which become its positions.
std::shared_ptr<PositionTable> widen_to_hold(Starts& starts, const std::shared_ptr<PositionTable>& table,
                                             TableCache& cache);
// From `search depth`, or kNoLimit.
uint64_t depth_window(model::Interpreter& interpreter, int64_t widening);

}  // namespace pagoda::search
