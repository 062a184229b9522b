#include "discover/cells.hpp"

#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {

bool has_cells(const model::Variable& variable) {
  return variable.indices.empty() == variable.domain->type.is_collection();
}

bool is_endless(const model::Variable& variable) {
  return std::ranges::any_of(variable.indices,
                             [](const model::Binder& index) { return !model::is_finite(*index.domain); });
}

bool has_endless_array(const model::Spec& spec) { return std::ranges::any_of(spec.variables, is_endless); }

bool has_fixed_shape(const model::Spec& spec, const model::Variable& variable) {
  return !variable.indices.empty() && std::ranges::all_of(variable.indices, [&](const model::Binder& index) {
    return model::is_finite(*index.domain) && model::reads_of(spec, *index.domain).parameters.empty();
  });
}

Terms tests_of(const model::Spec& spec, const Term& value) {
  if (value.is_bool()) return {value, negation(value)};
  Terms tests;
  if (!value.is(model::Type::Kind::enumeration)) return tests;
  for (int64_t i = 0; i < std::ssize(spec.enumerations[value->type.enumeration].members); ++i)
    tests.push_back(equal(value, literal(value->type, i)));
  return tests;
}

Term cell_at(const model::Instance& instance, size_t array, size_t place) {
  const std::vector<model::Binder>& axes = instance.spec->variables[array].indices;
  Terms subscripts;
  for (const model::Value& value : instance.layout[array].subscripts_of(place))
    subscripts.push_back(literal(axes[subscripts.size()].domain->type, value));
  return variable(*instance.spec, array, subscripts);
}

Cells::Cells(const model::Spec& owner, size_t index, Binding binding) : spec(&owner), array(index) {
  const Term whole = variable(owner, array);
  // No binder of the spec has a slot this high.
  if (whole && (whole.is(model::Type::Kind::bag) || binding == Binding::items)) {
    binders = {{"x", owner.slot_count, elaborate::items_domain(whole.expr())}};
    cell = local(binders.front());
    return;
  }
  binders = owner.variables[array].indices;
  if (whole) binders = {{"", 0, elaborate::range_domain(Term(0).expr(), (size_of(whole) - 1).expr(), {})}};
  const bool is_second = binding == Binding::second;
  const std::string letters = binders.size() == 1 ? (is_second ? "j" : "i") : (is_second ? "uvw" : "xyz");
  for (size_t axis = 0; axis < binders.size(); ++axis) {
    binders[axis] = {letters.substr(axis % letters.size(), 1),
                     owner.slot_count + 2 * axis + (is_second ? 1 : 0),
                     elaborate::without_windows(binders[axis].domain)};
    indices.push_back(local(binders[axis]));
  }
  cell = at(indices);
}

Term Cells::at(const Terms& subscripts) const {
  const Term sequence = variable(*spec, array);
  if (!sequence) return variable(*spec, array, subscripts);
  if (!subscripts[0].is_int()) return {};
  return elaborate::make(Op::item, *sequence->type.element, {sequence.expr(), subscripts[0].expr()}, {});
}

Term Cells::at(size_t axis, const Term& subscript) const {
  Terms subscripts = indices;
  subscripts[axis] = subscript;
  return at(subscripts);
}

Term Cells::over_pairs(const Cells& second, Fold kind, const Term& body, const Term& where) const {
  std::vector<model::Binder> both = binders;
  append(both, second.binders);
  return fold(kind, std::move(both), body, where);
}

}  // namespace pagoda::discover
