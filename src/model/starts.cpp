#include <algorithm>

#include "model/machine.hpp"
#include "model/unbounded/fold.hpp"
#include "model/windows.hpp"

namespace pagoda::model {
namespace {

constexpr int64_t kMostPinnedValues = 64;
constexpr size_t kMostFreeCells = 4096;

// Throws Fault if some cell of an infinite array starts outside its domain.
void require_initialiser_fits(Machine& machine, const Variable& variable) {
  if (variable.domain->kind == Domain::Kind::whole && !may_fault(machine.spec(), variable.initial)) return;
  Expr fits;
  fits.op = Op::member;
  fits.operands = {variable.initial};
  fits.domain = variable.domain;
  Expr misfits;
  misfits.op = Op::logical_not;
  misfits.operands = {std::make_shared<const Expr>(fits)};
  if (unbounded::is_satisfiable(machine, variable.indices, std::make_shared<const Expr>(misfits),
                                {&machine.instance().fixed_start})) {
    throw Fault("some cell of " + variable.name + " starts outside its domain", variable.initial->span);
  }
}

// Gives the variables their values in the order of the spec, and tests each condition as soon as it can.
class StartWalk {
 public:
  StartWalk(Interpreter& interpreter, Machine& machine, const std::function<bool(const State&)>& visit,
            const Reach& reach, const ExprPtr& wanted)
      : interpreter_(interpreter),
        machine_(machine),
        spec_(machine.spec()),
        visit_(visit),
        reach_(reach),
        wanted_(wanted),
        state_(interpreter.blank_state()) {
    // Skipping a start early must not hide a fault that its initialisers or an earlier condition would meet.
    bool safe = true;
    for (size_t i = 0; i < spec_.variables.size(); ++i) {
      safe &= !spec_.variables[i].initial || machine.instance().starts_fixed[i];
    }
    for (const ExprPtr& condition : spec_.start_conditions) {
      if (safe) safe = add_early_conditions(condition);
    }
    add_early_conditions(wanted);
  }

  Coverage run() {
    if (!fill_variable(0)) return Coverage::stopped;
    return whole_ ? Coverage::all : Coverage::partial;
  }

 private:
  bool add_early_conditions(const ExprPtr& condition) {
    for (const ExprPtr& conjunct : conjuncts(condition)) {
      const Reads& reads = machine_.reads(conjunct);
      if (!reads.stuck && !reads.variables.empty()) early_.emplace(*reads.variables.rbegin(), conjunct);
      if (may_fault(spec_, conjunct) && !is_safe_everywhere(conjunct)) return false;
    }
    return true;
  }

  // A cell named by constant subscripts is inside its array at every start or at none.
  bool is_safe_everywhere(const ExprPtr& expr) {
    if (!may_fault(spec_, expr) || !machine_.reads(expr).state()) return true;
    const auto is_constant = [&](const ExprPtr& operand) { return !machine_.reads(operand).state(); };
    const auto& operands = expr->operands;
    if (expr->op == Op::variable) return std::all_of(operands.begin(), operands.end(), is_constant);
    const bool divides = expr->op == Op::modulo || expr->op == Op::floor_divide;
    const bool is_strict = expr->op == Op::logical_not || expr->op == Op::equal || expr->op == Op::less ||
                           expr->op == Op::less_equal || expr->op == Op::add || expr->op == Op::subtract ||
                           (divides && is_constant(operands[1]));
    return is_strict && std::all_of(operands.begin(), operands.end(),
                                    [&](const ExprPtr& operand) { return is_safe_everywhere(operand); });
  }

  Moment moment() const { return {&state_, nullptr, &state_}; }

  // A condition may fault where it is tried too early: only the test of a whole start reports that.
  bool is_excluded(size_t variable) {
    const auto [first, last] = early_.equal_range(variable);
    try {
      return !std::all_of(first, last,
                          [&](const auto& entry) { return machine_.test(*entry.second, moment()); });
    } catch (const Fault&) {
      return false;
    }
  }

  bool fill_variable(size_t index) {
    if (index > 0 && is_excluded(index - 1)) return true;
    if (index == spec_.variables.size()) {
      const auto holds = [&](const ExprPtr& condition) { return interpreter_.holds(condition, moment()); };
      const bool is_start = std::all_of(spec_.start_conditions.begin(), spec_.start_conditions.end(), holds);
      return !is_start || !holds(wanted_) || visit_(state_);
    }
    if (!spec_.variables[index].initial) return fill_cell(index, free_cells(index), 0);
    initialise(index);
    return fill_variable(index + 1);
  }

  void initialise(size_t index) {
    const Variable& variable = spec_.variables[index];
    const VariableLayout& layout = machine_.instance().layout[index];
    if (machine_.instance().starts_fixed[index] && !checked_.insert(index).second) return;
    try {
      if (layout.sparse) require_initialiser_fits(machine_, variable);
    } catch (const Unsupported&) {
      whole_ = false;
    }
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
      const Values subscripts = layout.subscripts_of(cell);
      machine_.bind(variable.indices, subscripts);
      state_.cells[cell] = machine_.evaluate(*variable.initial, moment());
      machine_.require_fit(index, subscripts, state_.cells[cell], variable.initial->span);
    }
  }

  // The cells that take each value in turn. Those outside the windows keep one value.
  std::vector<Values> free_cells(size_t index) {
    const VariableLayout& layout = machine_.instance().layout[index];
    std::vector<Values> cells{{}};
    for (const Binder& binder : spec_.variables[index].indices) {
      const Interpreter::Sample sample = interpreter_.sample(*binder.domain, {}, reach_);
      whole_ &= sample.whole;
      if (sample.extent.size() > kMostFreeCells || cells.size() * sample.extent.size() > kMostFreeCells) {
        throw Unsupported("more than 4,096 cells have no initialiser, too many starts to list");
      }
      std::vector<Values> longer;
      for (const Values& prefix : cells) {
        for (size_t i = 0; i < sample.extent.size(); ++i)
          longer.emplace_back(prefix).push_back(sample.extent.at(i));
      }
      cells = std::move(longer);
    }
    for (size_t cell = layout.offset; cells.size() < layout.count && cell < layout.offset + layout.count;
         ++cell) {
      state_.cells[cell] = machine_.starting_value(index, layout.subscripts_of(cell));
    }
    return cells;
  }

  bool fill_cell(size_t index, const std::vector<Values>& cells, size_t done) {
    if (done == cells.size()) return fill_variable(index + 1);
    const Extent values = candidates(index, cells[done]);
    for (size_t i = 0; i < values.size(); ++i) {
      machine_.tick();
      machine_.write(state_, index, cells[done], values.at(i));
      if (!fill_cell(index, cells, done + 1)) return false;
    }
    return true;
  }

  Extent candidates(size_t index, const Values& subscripts) {
    const Variable& variable = spec_.variables[index];
    Extent allowed = Extent::everything(Type::Kind::real);
    const auto [first, last] = early_.equal_range(index);
    try {
      for (auto entry = first; entry != last; ++entry) {
        allowed = allowed.intersect(values_allowed(*entry->second, index, subscripts));
      }
    } catch (const Fault&) {
      machine_.tick();  // the conditions before the faulty one still narrow the choice
    }
    machine_.bind(variable.indices, subscripts);
    const Domain& domain = *variable.domain;
    const bool narrowed = allowed.finite() || allowed.is_range();
    if (domain.kind == Domain::Kind::collections && narrowed) {
      return allowed.size() == 1 && machine_.contains(domain, allowed.at(0), {}) ? allowed
                                                                                 : Extent::listed({});
    }
    if (narrowed) allowed = allowed.intersect(machine_.extent(domain, {}));
    if (allowed.finite() && (!allowed.is_range() || *allowed.high() - *allowed.low() < kMostPinnedValues)) {
      return allowed;
    }
    const Interpreter::Sample sample = interpreter_.sample(domain, {}, reach_);
    if (allowed.finite() && !domain.window) return allowed;
    const Extent inside = sample.extent.intersect(allowed);
    whole_ &=
        sample.whole || (allowed.finite() && *allowed.high() - *allowed.low() < Number(size_of(inside)));
    return inside.size() == 0 && allowed.is_range() ? values_near_zero(allowed, reach_.widening) : inside;
  }

  static int64_t size_of(const Extent& extent) { return static_cast<int64_t>(extent.size()); }

  // Whether the expression's value is settled before this variable has one.
  bool is_known(const ExprPtr& expr, size_t variable) {
    const std::set<size_t>& read = machine_.reads(expr).variables;
    return read.empty() || *read.rbegin() < variable;
  }

  bool is_cell(const Expr& expr, size_t variable, const Values& subscripts) {
    return expr.op == Op::variable && expr.index == variable &&
           std::all_of(expr.operands.begin(), expr.operands.end(),
                       [&](const ExprPtr& subscript) { return is_known(subscript, variable); }) &&
           machine_.evaluate_all(expr.operands, moment()) == subscripts;
  }

  // All that the condition leaves the cell, as far as its shape shows.
  Extent values_allowed(const Expr& condition, size_t variable, const Values& subscripts) {
    const auto& operands = condition.operands;
    const auto cell_is = [&](size_t side) { return is_cell(*operands[side], variable, subscripts); };
    if (is_cell(condition, variable, subscripts)) return Extent::set({1});
    if (condition.op == Op::logical_not && cell_is(0)) return Extent::set({0});
    if (condition.op == Op::member && cell_is(0) && condition.domain->kind != Domain::Kind::items) {
      bool known = true;
      for_each_child(*condition.domain, [&](const ExprPtr& bound) { known &= is_known(bound, variable); });
      if (known) return machine_.extent(*condition.domain, moment());
    }
    const bool orders = condition.op == Op::less || condition.op == Op::less_equal;
    for (size_t side = 0; side < 2 && (orders || condition.op == Op::equal); ++side) {
      if (!cell_is(side) || !is_known(operands[1 - side], variable)) continue;
      const Value other = machine_.evaluate(*operands[1 - side], moment());
      if (!orders) return Extent::set({other});
      if (operands[side]->type.kind != Type::Kind::integer) continue;
      const int64_t gap = condition.op == Op::less ? 1 : 0;
      return side == 0 ? Extent::range(std::nullopt, other.number() - gap)
                       : Extent::range(other.number() + gap, std::nullopt);
    }
    return Extent::everything(Type::Kind::real);
  }

  Interpreter& interpreter_;
  Machine& machine_;
  const Spec& spec_;
  const std::function<bool(const State&)>& visit_;
  const Reach& reach_;
  const ExprPtr& wanted_;
  State state_;
  std::multimap<size_t, ExprPtr> early_;  // conditions, by the last variable that they read
  std::set<size_t> checked_;
  bool whole_ = true;
};

}  // namespace

Coverage Interpreter::for_each_start(const std::function<bool(const State&)>& visit, const Reach& reach,
                                     const ExprPtr& wanted) {
  return StartWalk(*this, machine(), visit, reach, wanted).run();
}

bool Interpreter::is_start(const State& state) {
  if (state.turn != 0 || state.cells.size() != instance().cell_count) return false;
  const auto may_start_as = [&](size_t index, const Values& subscripts, const Value& value) {
    const Variable& variable = spec().variables[index];
    bind(variable.indices, subscripts);
    if (!variable.initial) return contains(*variable.domain, value);
    const Value initial = evaluate(*variable.initial, {&state});
    machine().require_fit(index, subscripts, initial, variable.initial->span);
    return value == initial;
  };
  for (size_t index = 0; index < instance().layout.size(); ++index) {
    const VariableLayout& layout = instance().layout[index];
    const Variable& variable = spec().variables[index];
    if (layout.sparse && variable.initial) require_initialiser_fits(machine(), variable);
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
      if (!may_start_as(index, layout.subscripts_of(cell), state.cells[cell])) return false;
    }
  }
  for (const auto& [cell, value] : state.changes) {
    if (spec().variables[cell.variable].initial || !may_start_as(cell.variable, cell.index, value))
      return false;
  }
  return std::all_of(spec().start_conditions.begin(), spec().start_conditions.end(),
                     [&](const ExprPtr& condition) { return holds(condition, {&state}); });
}

}  // namespace pagoda::model
