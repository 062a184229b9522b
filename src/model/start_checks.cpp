#include "model/start_checks.hpp"

#include <algorithm>

#include "model/faults.hpp"
#include "model/unbounded/fold.hpp"

namespace pagoda::model {
namespace {

ExprPtr negation_of(const Expr& condition) {
  const ExprPtr operand = std::make_shared<const Expr>(condition);
  return std::make_shared<const Expr>(
      Expr{.op = Op::logical_not, .type = condition.type, .operands = {operand}, .span = condition.span});
}

// `exists(value in domain: true)`. For bags or sequences it is about their items, and so only for its faults.
Expr some_value_in(const Spec& spec, DomainPtr domain) {
  while (domain->element) domain = domain->element;
  return {.op = Op::fold,
          .operands = {nullptr, std::make_shared<const Expr>(Expr{.value = Value::boolean(true)})},
          .fold = Fold::exists,
          .binders = {{"value", spec.slot_count, domain}},
          .span = domain->span};
}

}  // namespace

void require_initialiser_fits(Machine& machine, size_t variable) {
  const Variable& declared = machine.spec().variables[variable];
  const VariableLayout& layout = machine.instance().layout[variable];
  const State& start = machine.instance().fixed_start;
  for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell)
    machine.require_fit(variable, layout.subscripts_of(cell), start.cells[cell], declared.initial->span);
  if (!layout.sparse || (declared.domain->kind == Domain::Kind::whole &&
                         !may_fault(machine.spec(), declared.initial, declared.indices))) {
    return;
  }
  Expr fits;
  fits.op = Op::member;
  fits.operands = {declared.initial};
  fits.domain = declared.domain;
  if (unbounded::is_satisfiable(machine, declared.indices, negation_of(fits), {&start}))
    throw Fault("some cell of " + declared.name + " starts outside its domain", declared.initial->span);
}

bool every_cell_has_a_value(Machine& machine, size_t variable) {
  const Spec& spec = machine.spec();
  const Variable& declared = spec.variables[variable];
  const VariableLayout& layout = machine.instance().layout[variable];
  const Domain& domain = *declared.domain;
  if (std::ranges::any_of(layout.indices, &Extent::empty)) return true;
  if (!may_be_empty(spec, domain, declared.indices) && !may_fault(spec, domain, declared.indices))
    return true;
  if (reads_of(spec, domain).free_slots.empty()) return !machine.extent(domain, {}).empty();
  if (layout.sparse) {
    const ExprPtr has_none = negation_of(some_value_in(spec, declared.domain));
    return !unbounded::is_satisfiable(machine, declared.indices, has_none, {}) || domain.element;
  }
  return machine.for_each_binding(declared.indices, 0, {},
                                  [&] { return !machine.extent(domain, {}).empty(); });
}

}  // namespace pagoda::model
