#include <algorithm>

#include "differential/naive/evaluator.hpp"

namespace pagoda::naive {
namespace {

constexpr size_t sampled_indices = 8;

size_t place_of(const Layout& layout, const Value& key) {
  return static_cast<size_t>(std::lower_bound(layout.keys.begin(), layout.keys.end(), key) -
                             layout.keys.begin());
}

}  // namespace

Layout Evaluator::layout_of(const Declaration& variable) {
  Layout layout;
  layout.indices.kind = Domain::Kind::box;
  for (const Binding& binding : variable.bindings) {
    const Domain index = domain(binding.domain, {});
    const std::vector<Domain> parts = index.kind == Domain::Kind::box ? index.parts : std::vector{index};
    for (size_t name = binding.together || binding.names.empty() ? 1 : binding.names.size(); name > 0; --name)
      layout.indices.parts.insert(layout.indices.parts.end(), parts.begin(), parts.end());
  }
  Sample keys = layout.indices.sample(sampled_indices);
  layout.is_infinite = !keys.whole;
  layout.keys = distinct(std::move(keys.values));
  for (const Value& key : layout.keys) layout.domains.push_back(domain_of_cell(variable, key));
  return layout;
}

Domain Evaluator::domain_of_cell(const Declaration& variable, const Value& key) {
  Domain found;
  bind_given(variable.bindings, key.items(), {}, [&](const Scope& scope) {
    if (variable.domain) found = domain(*variable.domain, scope);
  });
  return found;
}

// With no initialiser it is some value of the domain, which makes one start of an infinite array's many.
Value Evaluator::initial_value(const Declaration& variable, const Value& key, const State& earlier) {
  const Domain allowed = domain_of_cell(variable, key);
  if (!variable.value) {
    const Values some = allowed.sample(1).values;
    if (some.empty()) throw Unsure("a far cell with no value to take");
    return some[0];
  }
  const Node& initialiser = *variable.value;
  Value result;
  bind_given(variable.bindings, key.items(), {&earlier},
             [&](const Scope& scope) { result = value(initialiser, scope); });
  if (!allowed.contains(result)) throw Fault("a starting value outside a variable's domain");
  return result;
}

// None unless the node is a plain variable, or an array with its subscripts.
std::optional<Evaluator::Cell> Evaluator::cell_for(const Node& node, const Scope& scope) {
  const bool is_indexed = node.kind == Node::Kind::index;
  const Global* global = global_for(is_indexed ? node.children[0] : node, scope);
  if (!global || !global->is(Declaration::Kind::variable) ||
      global->declaration->bindings.empty() == is_indexed)
    return std::nullopt;
  if (global->place >= instance_.layouts.size()) throw Unsure("there is no such state to read");
  const Layout& layout = instance_.layouts[global->place];
  if (!is_indexed) return Cell{global->place, layout.keys[0]};
  Value key =
      Value::holding(Value::Kind::tuple, spread_values(node.children, 1, node.children.size(), scope));
  if (!layout.indices.contains(key)) throw Fault("an index outside an array");
  return Cell{global->place, std::move(key)};
}

Value Evaluator::read(const Cell& cell, const State& state) {
  if (cell.variable >= state.variables.size()) throw Unsure("there is no such state to read");
  const Layout& layout = instance_.layouts[cell.variable];
  const Values& held = state.variables[cell.variable].items();
  if (!layout.is_infinite) return held[place_of(layout, cell.key)];
  for (const Value& change : held) {
    if (change.items()[0] == cell.key) return change.items()[1];
  }
  return initial_value(*program_.all(Declaration::Kind::variable)[cell.variable], cell.key, instance_.origin);
}

void Evaluator::store(const Cell& cell, const Value& value, State& state) {
  const Layout& layout = instance_.layouts[cell.variable];
  const Declaration& variable = *program_.all(Declaration::Kind::variable)[cell.variable];
  const bool fits = layout.is_infinite ? domain_of_cell(variable, cell.key).contains(value)
                                       : layout.domains[place_of(layout, cell.key)].contains(value);
  if (!fits) throw Fault("storing a value outside a variable's domain");
  Value& whole = state.variables[cell.variable];
  Values held = whole.items();
  if (layout.is_infinite) {
    std::erase_if(held, [&](const Value& change) { return change.items()[0] == cell.key; });
    if (value != initial_value(variable, cell.key, instance_.origin))
      held.push_back(Value::holding(Value::Kind::tuple, {cell.key, value}));
  } else {
    held[place_of(layout, cell.key)] = value;
  }
  whole = Value::holding(whole.kind(), std::move(held));
}

}  // namespace pagoda::naive
