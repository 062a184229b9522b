#include "search/territory.hpp"

#include <algorithm>

#include "search/window_use.hpp"

namespace pagoda::search {
namespace {

constexpr size_t kMostStarts = size_t{1} << 24;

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

Territory::Territory(TableCache& cache, model::InstancePtr instance, TerritoryRequest request,
                     Deadline deadline)
    : cache_(cache),
      instance_(std::move(instance)),
      request_(std::move(request)),
      deadline_(std::move(deadline)) {
  lease_.emplace(cache_, instance_, request_.widening, deadline_);
}

void Territory::choose_starts(uint64_t most_states) {
  const size_t room = std::clamp<uint64_t>(most_states / 2, 1, kMostStarts);
  const Starts& starts = table().starts(request_.from, request_.widening, room);
  const bool fit = !starts.truncated && starts.positions.size() <= room;
  adopt(starts, fit ? room : std::max<size_t>(room / 32, 1));
}

void Territory::take_first_starts(size_t count) {
  adopt(table().starts(request_.from, request_.widening, count), count);
}

void Territory::adopt(const Starts& starts, size_t count) {
  starts_ = starts;
  if (starts.positions.size() > count) {
    starts_.positions.resize(count);
    starts_ = {std::move(starts_.positions), false, true, false};
  }
  if (request_.hold_starts) widen_to_hold_starts();
}

void Territory::start_from(const std::vector<model::State>& roots) {
  starts_ = {.positions = {}, .whole = true};
  starts_.positions.reserve(roots.size());
  for (const model::State& root : roots) starts_.positions.push_back(table().intern(root));
  widen_to_hold_starts();
}

void Territory::widen_to_hold_starts() {
  int64_t widening = request_.widening;
  for (const PositionId start : starts_.positions) {
    if (table().knowledge(start) != Knowledge::cut_off) continue;
    widening = widening_to_hold(table().interpreter(), table().state(start), widening);
  }
  if (widening == request_.widening) return;
  std::vector<model::State> states;
  states.reserve(starts_.positions.size());
  for (const PositionId start : starts_.positions) states.push_back(table().state(start));
  lease_.emplace(cache_, instance_, widening, deadline_);
  for (size_t i = 0; i < states.size(); ++i) starts_.positions[i] = table().intern(states[i]);
}

void Territory::set_deadline(const Deadline& deadline) {
  deadline_ = deadline;
  table().interpreter().set_deadline(deadline);
}

bool Territory::widened() const { return table().reach().widening > request_.widening; }

uint64_t Territory::depth_window() const {
  const model::ExprPtr& depth = instance_->spec->search_depth;
  if (!depth) return kNoLimit;
  try {
    const model::Number moves = table().interpreter().evaluate(*depth).number() + request_.widening;
    if (moves < 0) return least_depth_;
    return moves.is_small() ? std::max(least_depth_, static_cast<uint64_t>(moves.small())) : kNoLimit;
  } catch (const model::Fault&) {
    return least_depth_;  // like any window that faults, it is empty
  }
}

StateGraph Territory::graph(const Product& product, GraphLimits limits) const {
  limits.depth = std::min(limits.depth, depth_window());
  return {lease_->table(), starts_.positions, starts_.whole, product, limits, deadline_};
}

}  // namespace pagoda::search
