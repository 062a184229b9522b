#include "search/forms/short_plays.hpp"

#include <algorithm>

#include "model/inspect.hpp"

namespace pagoda::search {
namespace {

constexpr size_t kMostShortPlays = 3000;
constexpr model::Reach kWholeFiniteDomains{.widening = 0, .ignore_finite_windows = true};

model::ExprPtr truth_valued(model::Op op, std::vector<model::ExprPtr> operands,
                            model::DomainPtr domain = {}) {
  model::Expr expr;
  expr.op = op;
  expr.operands = std::move(operands);
  expr.domain = std::move(domain);
  return std::make_shared<const model::Expr>(std::move(expr));
}

// An argument with infinitely many values is tried only within its window. That misses nothing if the guard
// holds nowhere else, which the interpreter can often tell exactly.
bool guard_stays_in_windows(model::Interpreter& rules, const model::Move& move, const model::State& state) {
  return std::all_of(move.arguments.begin(), move.arguments.end(), [&](const model::Binder& argument) {
    const model::Domain& domain = *argument.domain;
    if (model::is_finite(domain)) return true;
    if (!domain.window || !model::is_finite(*domain.window) || domain.type.is_collection()) return false;
    model::Expr value;
    value.op = model::Op::local;
    value.type = domain.type;
    value.index = argument.slot;
    model::Expr inside;
    inside.op = model::Op::fold;
    inside.fold = model::Fold::forall;
    inside.binders = move.arguments;
    inside.operands = {move.guard, truth_valued(model::Op::member,
                                                {std::make_shared<const model::Expr>(value)}, domain.window)};
    return rules.evaluate(inside, {&state}).truth();
  });
}

class ShortPlays {
 public:
  ShortPlays(model::Interpreter& rules, const model::Expr& goal, const model::State& start, size_t& plays)
      : rules_(rules), goal_(goal), start_(start), plays_(plays) {}

  bool miss_goal(const model::State& state, uint64_t moves) {
    if (++plays_ > kMostShortPlays || rules_.evaluate(goal_, {&state, nullptr, &start_}).truth())
      return false;
    if (moves == 0) return true;
    const auto go_on = [&](const model::Action& /*action*/, model::State&& next) {
      return miss_goal(next, moves - 1);
    };
    const model::Coverage coverage = rules_.for_each_move(state, go_on, kWholeFiniteDomains);
    if (coverage != model::Coverage::partial) return coverage == model::Coverage::all;
    const std::vector<model::Move>& all = rules_.spec().moves;
    return std::all_of(all.begin(), all.end(),
                       [&](const model::Move& move) { return guard_stays_in_windows(rules_, move, state); });
  }

 private:
  model::Interpreter& rules_;
  const model::Expr& goal_;
  const model::State& start_;
  size_t& plays_;
};

}  // namespace

bool no_short_play_reaches(model::Interpreter& rules, const model::Expr& goal, uint64_t moves) {
  constexpr uint64_t kLongestShortPlay = 200;
  size_t plays = 0;
  const auto misses = [&](const model::State& start) {
    return ShortPlays(rules, goal, start, plays).miss_goal(start, moves);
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
