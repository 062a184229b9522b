#include "differential/naive/strategies.hpp"

namespace pagoda::naive {

Adviser::Adviser(const Program& program, const Instance& instance, const Declaration& strategy, int64_t steps)
    : strategy_(strategy),
      program_(program.with_variables_of(strategy)),
      instance_(instance),
      evaluator_(program_, instance_, steps) {
  try {
    start_memory();
  } catch (const Fault&) {
    starts_with_a_fault_ = true;
  }
}

void Adviser::start_memory() {
  for (const Declaration& variable : strategy_.memory) {
    instance_.layouts.push_back(evaluator_.layout_of(variable));
    if (instance_.layouts.back().is_infinite) throw Unsure("a strategy's array is too large");
    Values cells;
    for (const Value& key : instance_.layouts.back().keys)
      cells.push_back(evaluator_.initial_value(variable, key, {}));
    first_memory_.push_back(Value::holding(Value::Kind::sequence, std::move(cells)));
  }
}

Adviser::Edges Adviser::allowed(const State& state, const Action* last, const Edges& legal,
                                Values& memory) try {
  if (starts_with_a_fault_) return {};
  if (memory.empty()) memory = first_memory_;
  State whole = state;
  whole.variables.insert(whole.variables.end(), memory.begin(), memory.end());
  for (const syntax::StrategyRule& rule : strategy_.rules) {
    if (rule.after && (!last || last->move->name.text != rule.after->move.text)) continue;
    std::optional<Edges> edges;
    const auto apply = [&](const Scope& scope) {
      if (!evaluator_.holds(rule.condition, scope)) return;
      const Node& call = rule.play;
      Edges named = legal;
      if (call.word.text != "any") {
        const Values arguments = evaluator_.spread_values(call.children, 0, call.children.size(), scope);
        std::erase_if(named, [&](const World::Edge* edge) {
          return edge->action.move->name.text != call.word.text || edge->action.arguments != arguments;
        });
      }
      if (rule.is_pair && named.empty()) return;
      evaluator_.run(rule.stores, 0, scope, whole);
      edges = named;
    };
    if (rule.after) {
      evaluator_.bind(rule.after->arguments, last->arguments, {&whole}, apply);
    } else {
      apply({&whole});
    }
    if (!edges) continue;
    memory.assign(whole.variables.end() - std::ssize(memory), whole.variables.end());
    return *edges;
  }
  return {};
} catch (const Fault&) {
  return {};
}

}  // namespace pagoda::naive
