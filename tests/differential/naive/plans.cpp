#include "differential/naive/evaluator.hpp"

namespace pagoda::naive {
namespace {

constexpr size_t most_plans_open = 40;

}  // namespace

// False at an illegal move. `scope` reads the performance's state as it changes.
bool Evaluator::perform(const std::vector<syntax::PlanStep>& steps, size_t first, const Scope& scope,
                        Performance& performance) {
  using Kind = syntax::PlanStep::Kind;
  bool is_legal = true;
  for (size_t place = first; place < steps.size() && is_legal; ++place) {
    const syntax::PlanStep& step = steps[place];
    spend();
    switch (step.kind) {
      case Kind::call: is_legal = perform_call(*step.value, scope, performance); break;
      case Kind::let: {
        const Local local{&step.word.text, value(*step.value, scope),
                          scope.locals,    Local::From::value,
                          &*step.value,    scope.locals};
        return perform(steps, place + 1, scope.with(&local), performance);
      }
      case Kind::branch:
        is_legal = perform(holds(step.value, scope) ? step.body : step.otherwise, 0, scope, performance);
        break;
      case Kind::loop: {
        Choosing choosing;
        choose(step.bindings, 0, scope, choosing, [&](const Scope& inner) {
          if (!choosing.whole) throw Unsure("a huge loop");
          if (is_legal && holds(step.value, inner)) is_legal = perform(step.body, 0, inner, performance);
        });
        break;
      }
      case Kind::repeat:
        while (is_legal && holds(step.value, scope)) is_legal = perform(step.body, 0, scope, performance);
    }
  }
  return is_legal;
}

bool Evaluator::perform_call(const Node& call, const Scope& scope, Performance& performance) {
  const Values arguments = spread_values(call.children, 0, call.children.size(), scope);
  if (const Declaration* move = program_.named(Declaration::Kind::move, call.word.text)) {
    std::optional<State> next = play(performance.state, {move, arguments});
    if (next) performance.state = std::move(*next);
    ++performance.moves;
    return next.has_value();
  }
  const Declaration* plan = program_.named(Declaration::Kind::plan, call.word.text);
  if (!plan) throw Unsure("an unknown move");
  if (++performance.plans_open > most_plans_open) throw Unsure("deep recursion");
  const State at_call = performance.state;
  bool is_legal = true;
  if (!bind_given(plan->bindings, arguments, {&performance.state, &at_call},
                  [&](const Scope& inner) { is_legal = perform(plan->plan.body, 0, inner, performance); }))
    throw Fault("passing a value outside a plan's domain");
  --performance.plans_open;
  return is_legal;
}

}  // namespace pagoda::naive
