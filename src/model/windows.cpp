#include <algorithm>

#include "model/interpreter.hpp"
#include "model/machine.hpp"

namespace pagoda::model {
namespace {

constexpr int64_t kSampleRadius = 4;
constexpr int64_t kSampleItems = 3;
constexpr size_t kMostSampledCollections = 100000;
// Of all those together, once the sizes are widened: that makes each one long.
constexpr size_t kMostWidenedItems = 500000;
constexpr Work kListedValue = 0.3;  // with sorting it

Extent widened(const Extent& window, const Type& type, int64_t widening) {
  if (widening == 0 || type.kind != Type::Kind::integer || !window.finite()) return window;
  if (window.is_range()) return Extent::range(*window.low() - widening, *window.high() + widening);
  Values values;
  for (size_t i = 0; i < window.size(); ++i) {
    spend(kListedValue * static_cast<Work>(2 * widening));
    for (int64_t shift = -widening; shift <= widening; ++shift)
      values.emplace_back(window.at(i).number() + shift);
  }
  return Extent::set(std::move(values));
}

// As `widened(...).contains(value)`, but a set is not listed, so the widening may be vast.
bool is_near(const Extent& window, const Type& type, int64_t widening, const Value& value) {
  if (widening == 0 || type.kind != Type::Kind::integer) return window.contains(value);
  if (window.is_range()) return widened(window, type, widening).contains(value);
  return !window.intersect(Extent::range(value.number() - widening, value.number() + widening)).empty();
}

Extent collection_sizes(Machine& machine, const Domain& domain, const Moment& moment, const Reach& reach) {
  return widened(machine.window(domain, moment), domain.window->type, reach.widening)
      .intersect(Extent::range(0, std::nullopt));
}

// The first bags or sequences of some elements and sizes, in ascending order.
struct CollectionLister {
  Machine& machine;
  Extent elements;
  Extent sizes;
  bool is_bag;
  size_t most_items;
  size_t listed_items = 0;
  Values items = {};
  Values found = {};

  void extend(size_t first) {
    machine.tick();
    if (sizes.contains(static_cast<int64_t>(items.size()))) {
      spend(kListedValue * static_cast<Work>(items.size()));
      listed_items += items.size();
      found.push_back(Value::sequence(items));
    }
    if (sizes.size() == 0 || Value(static_cast<int64_t>(items.size())) >= sizes.at(sizes.size() - 1)) return;
    for (size_t i = first;
         i < elements.size() && found.size() < kMostSampledCollections && listed_items < most_items; ++i) {
      items.push_back(elements.at(i));
      extend(is_bag ? i : 0);
      items.pop_back();
    }
  }
};

bool is_in_window(Machine& machine, const Domain& domain, const Value& value, const Reach& reach) {
  if (domain.kind == Domain::Kind::collections) {
    const Values& items = value.items();
    if (domain.window && !is_near(machine.window(domain, {}), domain.window->type, reach.widening,
                                  static_cast<int64_t>(items.size()))) {
      return false;
    }
    return std::ranges::all_of(
        items, [&](const Value& item) { return is_in_window(machine, *domain.element, item, reach); });
  }
  if (!domain.window || (reach.ignore_finite_windows && is_finite(domain))) return true;
  return is_near(machine.window(domain, {}), domain.type, reach.widening, value);
}

}  // namespace

Extent values_near_zero(const Extent& values, int64_t widening) {
  const int64_t radius = kSampleRadius + widening;
  if (!values.is_range()) {
    Values halves;
    for (int64_t i = -radius; i <= radius; ++i) halves.emplace_back(Number(i) / 2);
    return Extent::set(std::move(halves));
  }
  if (values.low()) return values.intersect(Extent::range(values.low(), *values.low() + 2 * radius));
  if (values.high()) return Extent::range(*values.high() - 2 * radius, values.high());
  return Extent::range(-radius, radius);
}

bool is_cell_in_window(const Instance& instance, size_t variable, const Values& subscripts,
                       const Reach& reach) {
  const VariableLayout& layout = instance.layout[variable];
  for (size_t i = 0; i < subscripts.size(); ++i) {
    if (!layout.index_windows[i] || (reach.ignore_finite_windows && layout.indices[i].finite())) continue;
    const Type& type = instance.spec->variables[variable].indices[i].domain->type;
    if (!is_near(*layout.index_windows[i], type, reach.widening, subscripts[i])) return false;
  }
  return true;
}

Interpreter::Sample Interpreter::sample(const Domain& domain, const Moment& moment, const Reach& reach) {
  if (domain.kind == Domain::Kind::collections) {
    Extent sizes = Extent::range(0, kSampleItems + reach.widening);
    if (domain.window) sizes = collection_sizes(machine(), domain, moment, reach);
    if (!sizes.finite()) sizes = values_near_zero(sizes, reach.widening);
    CollectionLister lister{machine(), sample(*domain.element, moment, reach).extent, sizes,
                            domain.type.kind == Type::Kind::bag,
                            reach.widening > 0 ? kMostWidenedItems : SIZE_MAX};
    lister.extend(0);
    return {Extent::set(std::move(lister.found)), false};
  }
  Extent all = extent(domain, moment);
  if (all.finite() && (!domain.window || reach.ignore_finite_windows)) return {std::move(all), true};
  Extent part = all;
  if (domain.window) part = all.intersect(widened(window(domain, moment), domain.type, reach.widening));
  if (!part.finite()) part = values_near_zero(part, reach.widening);
  const bool whole = part.includes(all);
  return {std::move(part), whole};
}

bool Interpreter::within_windows(const State& state, const Reach& reach) {
  const auto is_inside = [&](size_t index, const Values& subscripts, const Value& value) {
    machine().tick();
    const Variable& variable = spec().variables[index];
    if (is_cell_in_window(instance(), index, subscripts, reach)) {
      bind(variable.indices, subscripts);
      return is_in_window(machine(), *variable.domain, value, reach);
    }
    // Where starts differ there is no telling whether the cell changed, and searching more does no harm.
    return (variable.initial && !instance().starts_fixed[index]) ||
           value == machine().starting_value(index, subscripts);
  };
  for (size_t index = 0; index < instance().layout.size(); ++index) {
    const VariableLayout& layout = instance().layout[index];
    const Domain& domain = *spec().variables[index].domain;
    const bool windowed =
        domain.window || domain.kind == Domain::Kind::collections ||
        std::ranges::any_of(layout.index_windows, [](const auto& window) { return window.has_value(); });
    for (size_t cell = layout.offset; windowed && cell < layout.offset + layout.count; ++cell) {
      if (!is_inside(index, layout.subscripts_of(cell), state.cells[cell])) return false;
    }
  }
  return std::ranges::all_of(state.changes, [&](const auto& change) {
    return is_inside(change.first.variable, change.first.index, change.second);
  });
}

}  // namespace pagoda::model
