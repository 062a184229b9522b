#include "model/performance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/describe.hpp"

namespace pagoda::model {
namespace {

// A trace keeps every state, so a step in a large one counts as several.
constexpr size_t kMostPlanSteps = 200'000;
constexpr size_t kCellsInAPlanStep = 16;

}  // namespace

Performance::Performance(Interpreter& interpreter, const Script& script, const State& start, Hints hints)
    : interpreter_(interpreter), hints_(hints), calls_{{nullptr, start}}, places_{{&script}} {}

std::optional<Action> Performance::next(const State& now) {
  while (!places_.empty()) {
    if (places_.size() > 1) effort_ += 1 + (now.cells.size() + now.changes.size()) / kCellsInAPlanStep;
    if (effort_ > kMostPlanSteps)
      throw Unsupported(fmt::format("a plan passes the limit of {} steps", grouped(kMostPlanSteps)));
    Place& place = places_.back();
    if (place.done == place.steps->size()) {
      leave(now);
      continue;
    }
    const PlanStep& step = (*place.steps)[place.done++];
    if (step.kind == PlanStep::Kind::move) {
      ++moves_;
      return interpreter_.action_of({step.callee, step.arguments, step.span}, moment_at(now));
    }
    enter(step, now);
  }
  return std::nullopt;
}

// The calls of one plan share its slots, so each binds its own values again.
Moment Performance::moment_at(const State& now) {
  for (const auto& [binder, value] : calls_.back().locals) interpreter_.bind(*binder, value);
  return {.now = &now, .start = &calls_.back().start};
}

void Performance::enter(const PlanStep& step, const State& now) {
  using Kind = PlanStep::Kind;
  if (step.kind == Kind::plan) return call(step, now);
  if (step.kind == Kind::let) {
    Value value = interpreter_.evaluate(*step.value, moment_at(now));
    calls_.back().locals[&step.binder] = std::move(value);
  } else if (step.kind == Kind::branch) {
    places_.push_back(
        {interpreter_.holds(step.value, moment_at(now)) ? &step.body : &step.otherwise, 0, &step});
  } else {
    Place place{&step.body, 0, &step};
    if (step.kind == Kind::loop) place.rounds = interpreter_.visits(*step.binder.domain, moment_at(now));
    if (begin_round(place, now)) places_.push_back(std::move(place));
  }
}

void Performance::call(const PlanStep& step, const State& now) {
  const Plan& plan = interpreter_.spec().plans[step.callee];
  const Moment moment = moment_at(now);
  const Values values = mapped(
      step.arguments, [&](const ExprPtr& argument) { return interpreter_.evaluate(*argument, moment); });
  const Values outer_measure = calls_.back().plan == &plan ? calls_.back().measure : Values();
  calls_.push_back({&plan, now, moves_});
  for (size_t i = 0; i < values.size(); ++i) {
    const Binder& argument = plan.arguments[i];
    if (!interpreter_.contains(*argument.domain, values[i], moment_at(now))) {
      throw Fault(fmt::format("the argument {} = {} of {} is outside its domain", argument.name,
                              describe(interpreter_.spec(), argument.domain->type, values[i]), plan.name),
                  step.span);
    }
    calls_.back().locals[&argument] = values[i];
  }
  places_.push_back({&plan.body, 0, &step});
  test_condition(plan.needs, plan.moves, "where the plan is called", now);
  calls_.back().measure = test_measure(plan.measure, outer_measure, now);
}

void Performance::leave(const State& now) {
  using Kind = PlanStep::Kind;
  Place& place = places_.back();
  const Kind kind = place.owner == nullptr ? Kind::branch : place.owner->kind;
  if ((kind == Kind::loop || kind == Kind::repeat) && begin_round(place, now)) return;
  if (kind == Kind::plan) {
    const Plan& plan = *calls_.back().plan;
    for (const ExprPtr& promise : plan.gives) test_condition(promise, plan.moves, "where the plan ends", now);
    calls_.pop_back();
  }
  places_.pop_back();
}

// False if the loop is over.
bool Performance::begin_round(Place& place, const State& now) {
  const PlanStep& loop = *place.owner;
  const size_t round = place.round++;
  place.done = 0;
  if (!place.rounds) {
    test_condition(loop.keeping, loop.moves, "between the rounds of a loop", now);
    place.measure = test_measure(loop.measure, place.measure, now);
    return interpreter_.holds(loop.value, moment_at(now));
  }
  const bool goes_on = round < place.rounds->size();
  if (!goes_on && (round == 0 || !loop.keeping)) return false;
  calls_.back().locals[&loop.binder] =
      goes_on ? place.rounds->at(round) : Value(place.rounds->at(round - 1).number() + 1);
  test_condition(loop.keeping, loop.moves, "between the rounds of a loop", now);
  return goes_on;
}

// Whatever becomes of a hint, the script goes on.
void Performance::test_hint(const ExprPtr& hint, const std::function<void()>& test) {
  if (hints_ == Hints::ignored || breach_ || !hint) return;
  try {
    test();
  } catch (const Fault& fault) {
    breach_ = fmt::format("`{}` faults: {}", quote(hint->span), fault.what());
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    hints_ = Hints::ignored;
  }
  if (!breach_) return;
  const Call& call = calls_.back();
  std::map<size_t, std::string> shown;
  for (const auto& [binder, value] : call.locals)
    shown[binder->slot] = binder->name + " = " + describe(interpreter_.spec(), binder->domain->type, value);
  if (call.plan != nullptr) *breach_ += ", in `" + call.plan->name + "`";
  for (const auto& [slot, text] : shown) *breach_ += (slot == shown.begin()->first ? ", with " : ", ") + text;
}

void Performance::test_condition(const ExprPtr& hint, const Binder& moves, const char* occasion,
                                 const State& now) {
  test_hint(hint, [&] {
    interpreter_.bind(moves, Value(static_cast<int64_t>(moves_ - calls_.back().moves_before)));
    if (!interpreter_.holds(hint, moment_at(now)))
      breach_ = fmt::format("`{}` fails {}", quote(hint->span), occasion);
  });
}

// The measure now. It should be below `before`, unless that is empty.
Values Performance::test_measure(const std::vector<ExprPtr>& parts, const Values& before, const State& now) {
  Values after;
  test_hint(parts.empty() ? nullptr : parts[0], [&] {
    after = mapped(parts, [&](const ExprPtr& part) { return interpreter_.evaluate(*part, moment_at(now)); });
    const auto [higher, lower] = std::mismatch(before.begin(), before.end(), after.begin());
    if (!before.empty() && (higher == before.end() || *higher < *lower || higher->number() < 0))
      breach_ = "the measure after `by` does not fall from a value >= 0";
  });
  return after;
}

}  // namespace pagoda::model
