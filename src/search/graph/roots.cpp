#include <algorithm>

#include "search/graph/state_graph.hpp"
#include "search/scope/windows.hpp"

namespace pagoda::search {

namespace {

constexpr size_t kMostStarts = size_t{1} << 24;
constexpr size_t kBytesPerStart = 256;  // in a graph

// The least widening, no less than `least`, that holds the state; `least` if none does.
int64_t widening_to_hold(model::Interpreter& interpreter, const model::State& state, int64_t least) {
  const auto holds = [&](int64_t widening) { return interpreter.within_windows(state, {widening}); };
  int64_t enough = widest_widening(interpreter.spec());
  if (enough <= least || holds(least) || !holds(enough)) return least;
  while (enough - least > 1) {
    const int64_t middle = least + (enough - least) / 2;
    (holds(middle) ? enough : least) = middle;
  }
  return enough;
}

}  // namespace

Starts first_starts(PositionTable& table, const model::ExprPtr& from, size_t count) {
  const Starts& known = table.starts(from, table.reach().widening, count);
  if (known.positions.size() <= count) return known;
  return {.positions = {known.positions.begin(), known.positions.begin() + static_cast<ptrdiff_t>(count)},
          .truncated = true};
}

Starts starts_within(PositionTable& table, const model::ExprPtr& from, uint64_t most_states) {
  const size_t room =
      std::clamp<uint64_t>(std::min(most_states / 2, table.memory_limit() / kBytesPerStart), 1, kMostStarts);
  Starts starts = first_starts(table, from, room);
  if (starts.truncated) starts.positions.resize(std::clamp<size_t>(room / 32, 1, starts.positions.size()));
  return starts;
}

std::shared_ptr<PositionTable> widen_to_hold(Starts& starts, const std::shared_ptr<PositionTable>& table,
                                             TableCache& cache) {
  int64_t widening = table->reach().widening;
  for (const PositionId start : starts.positions) {
    if (table->knowledge(start) == Knowledge::cut_off)
      widening = widening_to_hold(table->interpreter(), table->state(start), widening);
  }
  if (widening == table->reach().widening) return table;
  auto wider = cache.table_for(table->interpreter().shared_instance(), widening);
  for (PositionId& start : starts.positions) start = wider->intern(table->state(start));
  return wider;
}

uint64_t depth_window(model::Interpreter& interpreter, int64_t widening) {
  const model::ExprPtr& depth = interpreter.spec().search_depth;
  if (!depth) return kNoLimit;
  try {
    const model::Number moves = interpreter.evaluate(*depth).number() + widening;
    return moves < 0 ? 0 : moves.is_small() ? static_cast<uint64_t>(moves.small()) : kNoLimit;
  } catch (const model::Fault&) {
    return 0;  // like any window that faults, it is empty
  }
}

StateGraph build_graph(const model::InstancePtr& instance, const GraphRequest& request,
                       const Deadline& deadline) {
  const Enforced enforced(deadline);
  TableCache cache(request.memory_bytes);
  std::shared_ptr<PositionTable> table = cache.table_for(instance, 0);
  Starts starts{.positions = {}, .whole = true};
  for (const model::State& root : request.roots) starts.positions.push_back(table->intern(root));
  table = widen_to_hold(starts, table, cache);
  if (request.roots.empty()) starts = starts_within(*table, nullptr, request.limits.states);
  table->interpreter().set_deadline(deadline);  // for what the caller evaluates with it
  GraphLimits limits = request.limits;
  limits.depth = std::min(limits.depth, depth_window(table->interpreter(), 0));
  return {table, starts, {}, limits};
}

}  // namespace pagoda::search
