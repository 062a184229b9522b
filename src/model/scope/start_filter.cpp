#include "model/scope/start_filter.hpp"

namespace pagoda::model::scope {
namespace {

constexpr size_t kMostCellsNarrowedTogether = 64;

}  // namespace

StartFilter::StartFilter(Machine& machine, const State& start, ExprPtr from, const std::set<size_t>& settled)
    : spec_(machine.spec()),
      start_(start),
      from_(std::move(from)),
      settled_(settled),
      read_(machine.reads(from_).variables),
      estimator_(machine),
      narrowing_(estimator_, [this] { return is_excluded(); }) {
  const auto note = [&](const ExprPtr& expr) { read_.merge(std::set(machine.reads(expr).variables)); };
  std::ranges::for_each(spec_.start_conditions, note);
  for (size_t index = spec_.variables.size(); index-- > 0;) {
    const Variable& variable = spec_.variables[index];
    const VariableLayout& layout = machine.instance().layout[index];
    if (!reads(index)) continue;
    note(variable.initial);
    if (variable.initial || layout.count > kMostCellsNarrowedTogether) continue;
    for (size_t place = layout.offset; place < layout.offset + layout.count; ++place)
      narrowing_.add(cell(index, layout.subscripts_of(place)), variable.domain->type);
  }
}

// An initialiser is a fault even where `init` is false. Where `from` is false, that is left to `well_formed`.
bool StartFilter::is_excluded() {
  estimator_.know(start_, variable_);
  if (from_ && estimator_.refutes({from_})) return true;
  if (!estimator_.refutes(spec_.start_conditions)) return false;
  for (size_t later = variable_; later < spec_.variables.size(); ++later) {
    if (spec_.variables[later].initial && !settled_.contains(later) && !estimator_.initialiser_fits(later))
      return false;
  }
  return true;
}

bool StartFilter::rules_out_start(size_t variable) {
  variable_ = variable;
  return is_excluded();
}

Extent StartFilter::values_for(size_t variable, const Values& subscripts, bool thorough) {
  variable_ = variable;
  return narrowing_.values_of(cell(variable, subscripts), spec_.variables[variable].domain->type, thorough);
}

}  // namespace pagoda::model::scope
