#include "search/forms/forms.hpp"

#include <algorithm>

#include "model/inspect.hpp"

namespace pagoda::search {
namespace {

constexpr size_t kMostShortPlays = 3000;
constexpr model::Reach kWholeFiniteDomains{.widening = 0, .ignore_finite_windows = true};

// An argument with infinitely many values is tried only within its window. That misses nothing if the guard
// holds nowhere else, which the interpreter can often tell exactly.
bool guard_stays_in_windows(model::Interpreter& rules, const model::Move& move, const model::State& state) {
  return std::ranges::all_of(move.arguments, [&](const model::Binder& argument) {
    const model::Domain& domain = *argument.domain;
    if (model::is_finite(domain)) return true;
    if (!domain.window || !model::is_finite(*domain.window) || domain.type.is_collection()) return false;
    auto value = std::make_shared<model::Expr>();
    value->op = model::Op::local;
    value->type = domain.type;
    value->index = argument.slot;
    auto in_window = std::make_shared<model::Expr>();
    in_window->op = model::Op::member;
    in_window->operands = {value};
    in_window->domain = domain.window;
    model::Expr inside;
    inside.op = model::Op::fold;
    inside.fold = model::Fold::forall;
    inside.binders = move.arguments;
    inside.operands = {move.guard, in_window};
    return rules.evaluate(inside, {&state}).truth();
  });
}

bool plays_miss(model::Interpreter& rules, const model::Expr& goal, const model::State& start,
                const model::State& state, uint64_t moves, size_t& plays) {
  if (++plays > kMostShortPlays || rules.evaluate(goal, {&state, nullptr, &start}).truth()) return false;
  if (moves == 0) return true;
  const auto go_on = [&](const model::Action& /*action*/, model::State&& next) {
    return plays_miss(rules, goal, start, next, moves - 1, plays);
  };
  const model::Coverage coverage = rules.for_each_move(state, go_on, kWholeFiniteDomains);
  if (coverage != model::Coverage::partial) return coverage == model::Coverage::all;
  return std::ranges::all_of(rules.spec().moves, [&](const model::Move& move) {
    return guard_stays_in_windows(rules, move, state);
  });
}

}  // namespace

bool no_short_play_reaches(model::Interpreter& rules, const model::Expr& goal, uint64_t moves) {
  constexpr uint64_t kLongestShortPlay = 200;
  size_t plays = 0;
  const auto misses = [&](const model::State& start) {
    return plays_miss(rules, goal, start, start, moves, plays);
  };
  try {
    return moves <= kLongestShortPlay &&
           rules.for_each_start(misses, kWholeFiniteDomains) == model::Coverage::all;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    return false;
  } catch (const model::Fault&) {
    return false;
  }
}

}  // namespace pagoda::search
