#include "model/plan.hpp"

#include <algorithm>

#include "model/inspect.hpp"

namespace pagoda::model {
namespace {

void for_each_step(const Script& script, const std::function<void(const PlanStep&)>& visit) {
  for (const PlanStep& step : script) {
    visit(step);
    for_each_step(step.body, visit);
    for_each_step(step.otherwise, visit);
  }
}

}  // namespace

Repertoire repertoire_of(const Spec& spec, const Script& script) {
  Repertoire found;
  for (std::vector<const Script*> waiting{&script}; !waiting.empty();) {
    const Script& next = *waiting.back();
    waiting.pop_back();
    for_each_step(next, [&](const PlanStep& step) {
      if (step.kind == PlanStep::Kind::move) found.moves.insert(step.callee);
      if (step.kind == PlanStep::Kind::plan && found.plans.insert(step.callee).second)
        waiting.push_back(&spec.plans[step.callee].body);
    });
  }
  return found;
}

void for_each_part(const Spec& spec, const Script& script, const std::function<void(const ExprPtr&)>& visit) {
  const auto visit_parts = [&](const PlanStep& step) {
    std::ranges::for_each(step.arguments, visit);
    if (step.value) visit(step.value);
    if (step.binder.domain) for_each_child(*step.binder.domain, visit);
  };
  for_each_step(script, visit_parts);
  for (const size_t plan : repertoire_of(spec, script).plans) {
    for (const Binder& argument : spec.plans[plan].arguments) for_each_child(*argument.domain, visit);
    for_each_step(spec.plans[plan].body, visit_parts);
  }
}

}  // namespace pagoda::model
