// `value is K`.
#include <fmt/core.h>

#include <set>

#include "native/store/memory.hpp"
#include "replay/blame.hpp"
#include "search/forms/forms.hpp"
#include "search/games/payoffs.hpp"

namespace pagoda::search {
namespace {

// Goes on by moves that keep the value, to an end of the game. Where only endless play keeps it, the play
// stays at its start.
void play_out(InstanceSearch& search, const BoundsOf& bounds_of, const model::Number& value,
              evidence::Trace& trace) {
  std::set<model::State> seen{trace.steps.back().state};
  for (;;) {
    bool can_move = false;
    std::optional<evidence::Step> best;
    const auto weigh = [&](const model::Action& action, model::State&& next) {
      can_move = true;
      if (bounds_of(next).value() == value && seen.insert(next).second) best = {action, std::move(next)};
      return !best;
    };
    search.interpreter().for_each_move(trace.steps.back().state, weigh, search.table().reach());
    if (best) {
      native::append_step(trace, std::move(*best), search.options().memory_bytes);
    } else if (can_move && trace.steps.size() > 1) {
      trace.steps.pop_back();
    } else {
      return;
    }
  }
}

std::string value_text(const ValueBounds& bounds, const model::Expr& claimed, const model::Number& number) {
  const std::string truth = bounds.value()                       ? bounds.value()->display()
                            : bounds.low && number < *bounds.low ? "at least " + bounds.low->display()
                                                                 : "at most " + bounds.high.value().display();
  const std::string written = replay::quoted(claimed);
  return written == "`" + number.display() + "`"
             ? fmt::format("the value is {}, not {}", truth, number.display())
             : fmt::format("the value is {}, but {} is {}", truth, written, number.display());
}

InstanceResult interpreted_value(ClaimCheck& check) {
  const StateGraph graph = check.search().graph({});
  const ValuedGame game(graph);
  const auto bounds_of = [&](const model::State& state) {
    const std::optional<Node> node = graph.find(state);
    return node ? game.bounds(*node) : ValueBounds{};
  };
  return judge_values(check, bounds_of, check.search().covered(graph));
}

InstanceResult compiled_value(ClaimCheck& check, native::Solved& solved, const Covered& covered) {
  const auto bounds_of = [&](const model::State& state) {
    return solved.value(state, check.search().deadline());
  };
  return judge_values(check, bounds_of, covered);
}

}  // namespace

InstanceResult judge_values(ClaimCheck& check, const BoundsOf& bounds_of, const Covered& covered) {
  InstanceSearch& search = check.search();
  const model::Expr& claimed = *check.claim().count;
  const Starts& starts = search.starts();
  size_t decided = 0;
  for (const PositionId position : starts.positions) {
    const model::State start = search.table().state(position);
    std::optional<model::Value> number;
    try {
      number = check.evaluate(claimed, {.now = &start, .start = &start});
    } catch (const model::Fault&) {
      return InstanceResult::refuted_by(search.trace_at(position));
    }
    if (!number || covered.fault) continue;
    const ValueBounds bounds = bounds_of(start);
    decided += bounds.value() ? 1 : 0;
    if (!bounds.excludes(number->number())) continue;
    evidence::Trace trace = search.trace_at(position);
    if (bounds.value()) play_out(search, bounds_of, *bounds.value(), trace);
    InstanceResult result = InstanceResult::refuted_by_search(
        covered, value_text(bounds, claimed, number->number()), std::move(trace));
    result.provisional = !bounds.value() && covered.stop == Stop::budget;
    return result;
  }
  // A start's value may be certain though the graph goes on.
  return InstanceResult::unrefuted(covered, decided > 0, starts.whole && decided == starts.positions.size());
}

InstanceResult decide_value(ClaimCheck& check) {
  const auto prepare = [&](native::Request& /*request*/) { return !check.search().starts().truncated; };
  return decide_game(check, interpreted_value, prepare, compiled_value);
}

}  // namespace pagoda::search
