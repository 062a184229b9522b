#include "prune/ground/cases.hpp"

#include <bit>
#include <utility>

#include "support/lists.hpp"

namespace pagoda::prune {
namespace {

using native::Id;
using native::Kind;
using native::Node;
using native::Range;
using native::Reduction;

constexpr uint64_t most_steps = 1'500'000;
constexpr size_t most_cases = 1024;
constexpr Work work_for_a_step = 0.03;

[[noreturn]] void too_many_cases() { throw Unsupported("the rules have too many cases"); }

}  // namespace

void Cases::step() {
  if (++steps_ > most_steps) too_many_cases();
  if (steps_ % 1024 == 0) spend(1024 * work_for_a_step);
}

Choice Cases::all_values(size_t cell) const {
  const uint64_t count = cells_[cell].outer.size();
  if (count == 0 || count > 64) too_many_cases();
  return ~Choice{0} >> (64 - count);
}

Choice Cases::only(size_t cell, int64_t value) const {
  const Range range = cells_[cell].outer;
  return range.contains(value) && all_values(cell) != 0 ? Choice{1} << (value - range.low) : 0;
}

std::optional<int64_t> Cases::load(size_t state, int64_t address, const Case& within) {
  for (; state != 0; state = overlays_[state].under) {
    const auto& stores = overlays_[state].stores;
    for (auto store = stores.rbegin(); store != stores.rend(); ++store) {
      if (store->first == address) return store->second;
    }
  }
  const auto cell = static_cast<size_t>(address);
  const auto test = within.find(cell);
  const Choice values = test == within.end() ? all_values(cell) : test->second;
  if (std::has_single_bit(values)) return cells_[cell].outer.low + std::countr_zero(values);
  asked_ = cell;
  return std::nullopt;
}

std::optional<int64_t> Cases::fold(const Node& node, const Case& within, Scope& scope) {
  const std::optional<int64_t> low = value(node.operands[0], within, scope);
  const std::optional<int64_t> high = low ? value(node.operands[1], within, scope) : std::nullopt;
  if (!high) return std::nullopt;
  const auto reduction = static_cast<Reduction>(node.numbers[0]);
  std::optional<int64_t> result = reduction == Reduction::minimum   ? node.range.high
                                  : reduction == Reduction::maximum ? node.range.low
                                                                    : 0;
  int64_t& counter = scope.locals[static_cast<size_t>(node.value)];
  const int64_t outer = counter;
  for (int64_t i = *low; i <= *high && result && (reduction != Reduction::any || *result == 0); ++i) {
    counter = i;
    const std::optional<int64_t> term = value(node.operands[2], within, scope);
    if (!term) {
      result.reset();
      break;
    }
    switch (reduction) {
      case Reduction::sum: *result += *term; break;
      case Reduction::exclusive_or: *result ^= *term; break;
      case Reduction::minimum: result = std::min(*result, *term); break;
      case Reduction::maximum: result = std::max(*result, *term); break;
      case Reduction::long_sum:
      case Reduction::product: throw Unsupported("the rules may need a larger integer");
      case Reduction::any:
      case Reduction::inclusive_or: *result |= *term; break;
    }
  }
  counter = outer;
  return result;
}

std::optional<int64_t> Cases::combine(const Node& node, const std::vector<int64_t>& operands,
                                      const Case& within, Scope& scope) {
  if (node.kind == Kind::load) return load(static_cast<size_t>(operands[0]), operands[1], within);
  if (node.kind == Kind::inside) return Range{node.numbers[0], node.numbers[1]}.contains(operands[0]) ? 1 : 0;
  if (node.kind == Kind::clamp) return node.range.contains(operands[0]) ? operands[0] : node.range.low;
  if (node.kind == Kind::table) return circuit_.entries(node).at(static_cast<size_t>(operands[0]));
  if (node.kind == Kind::linear) {
    native::Wide total = node.value;
    for (size_t i = 0; i < operands.size(); ++i) total += native::Wide{node.numbers[i]} * operands[i];
    return static_cast<int64_t>(total);
  }
  if (node.kind == Kind::update) {
    Overlay overlay{static_cast<size_t>(operands[0]), {}};
    for (size_t i = 1; i < operands.size(); i += 2) overlay.stores.emplace_back(operands[i], operands[i + 1]);
    overlays_.push_back(std::move(overlay));
    return static_cast<int64_t>(overlays_.size() - 1);
  }
  if (node.kind == Kind::call) {
    Scope inner{scope.locals, {operands.begin() + 1, operands.end()}, static_cast<size_t>(operands[0])};
    return value(static_cast<Id>(node.value), within, inner);
  }
  if (node.kind < Kind::sum || node.kind > Kind::gcd) throw Unsupported("the rules are not all about cells");
  return native::apply(node.kind, operands[0], operands[1]);
}

// None if it needs to know more of the cell `asked_`.
std::optional<int64_t> Cases::value(Id id, const Case& within, Scope& scope) {
  step();
  const Node& node = circuit_[id];
  if (node.kind == Kind::constant) return node.value;
  if (node.kind == Kind::state && node.value == 0) return static_cast<int64_t>(scope.state);
  if (node.kind == Kind::local) return scope.locals[static_cast<size_t>(node.value)];
  if (node.kind == Kind::argument) return scope.arguments.at(static_cast<size_t>(node.value));
  if (node.kind == Kind::fold) return fold(node, within, scope);
  if (node.kind == Kind::choose) {
    const std::optional<int64_t> condition = value(node.operands[0], within, scope);
    return condition ? value(node.operands[*condition != 0 ? 1 : 2], within, scope) : std::nullopt;
  }
  if (node.kind == Kind::all) {
    std::optional<size_t> lacking;
    for (const Id part : node.operands) {
      const std::optional<int64_t> holds = value(part, within, scope);
      if (holds == 0) return 0;
      if (!holds && !lacking) lacking = asked_;
    }
    asked_ = lacking.value_or(asked_);
    return lacking ? std::nullopt : std::optional<int64_t>(1);
  }
  if (node.kind > Kind::gcd && node.kind != Kind::call)
    throw Unsupported("the rules are not all about cells");
  std::vector<int64_t> operands;
  for (const Id operand : node.operands) {
    const std::optional<int64_t> each = value(operand, within, scope);
    if (!each) return std::nullopt;
    operands.push_back(*each);
  }
  return combine(node, operands, within, scope);
}

// It tries each value of a cell that it lacks, and puts together those that lead to the same cases.
std::vector<std::pair<Case, int64_t>> Cases::split(Id id, const Case& within, Scope& scope) {
  if (const std::optional<int64_t> known = value(id, within, scope)) return {{within, *known}};
  const size_t cell = asked_;
  const Choice values = within.contains(cell) ? within.at(cell) : all_values(cell);
  std::map<std::pair<Case, int64_t>, Choice> merged;
  Case narrower = within;
  for (Choice left = values; left != 0; left &= left - 1) {
    narrower[cell] = left & -left;
    for (std::pair<Case, int64_t>& each : split(id, narrower, scope)) {
      steps_ += each.first.size();
      each.first.erase(cell);
      merged[std::move(each)] |= left & -left;
    }
  }
  if (merged.size() > most_cases) too_many_cases();
  std::vector<std::pair<Case, int64_t>> cases;
  for (const auto& [each, chosen] : merged) {
    cases.push_back(each);
    if (chosen != all_values(cell)) cases.back().first[cell] = chosen;
  }
  return cases;
}

std::vector<Case> Cases::join(bool needs_all, size_t count, const Case& within, const Part& part) {
  std::vector<Case> cases;
  if (needs_all) cases = {within};
  for (size_t index = 0; index < count; ++index) {
    if (needs_all) {
      for (const Case& each : std::exchange(cases, {})) append(cases, part(index, each));
    } else {
      std::vector<Case> more = part(index, within);
      if (is_in(within, more)) return {within};
      append(cases, more);
    }
    if (cases.size() > most_cases) too_many_cases();
  }
  sort_unique(cases);
  return cases;
}

// Splitting a union of many patterns cell by cell would give a case for each way in which they overlap.
std::optional<std::vector<Case>> Cases::by_structure(Id id, bool truth, const Case& within, Scope& scope) {
  const Node& node = circuit_[id];
  if (const std::optional<Id> opposite = circuit_.negated(id)) return where(*opposite, !truth, within, scope);
  if (node.kind == Kind::all) {
    return join(truth, node.operands.size(), within,
                [&](size_t i, const Case& each) { return where(node.operands[i], truth, each, scope); });
  }
  if (node.kind == Kind::fold && static_cast<Reduction>(node.numbers[0]) == Reduction::any) {
    const std::optional<int64_t> low = value(node.operands[0], within, scope);
    const std::optional<int64_t> high = value(node.operands[1], within, scope);
    if (!low || !high) return std::nullopt;
    Scope inner = scope;
    return join(!truth, Range{*low, *high}.size(), within, [&](size_t i, const Case& each) {
      inner.locals[static_cast<size_t>(node.value)] = *low + static_cast<int64_t>(i);
      return where(node.operands[2], truth, each, inner);
    });
  }
  if (node.kind == Kind::call) {
    Scope inner{scope.locals};
    for (const Id operand : node.operands) {
      const std::optional<int64_t> each = value(operand, within, scope);
      if (!each) return std::nullopt;
      inner.arguments.push_back(*each);
    }
    inner.state = static_cast<size_t>(inner.arguments.front());
    inner.arguments.erase(inner.arguments.begin());
    return where(static_cast<Id>(node.value), truth, within, inner);
  }
  if (node.kind != Kind::inside) return std::nullopt;
  // A count of conditions is at an end of its range just if each of them has the truth that takes it there.
  const Node& count = circuit_[node.operands[0]];
  const auto is_condition = [&](Id term) { return circuit_.range(term) == Range{0, 1}; };
  if (count.kind != Kind::linear || !std::ranges::all_of(count.operands, is_condition)) return std::nullopt;
  Range reach = Range::of(count.value);
  for (const int64_t weight : count.numbers) (weight > 0 ? reach.high : reach.low) += weight;
  const Range asked = Range{node.numbers[0], node.numbers[1]}.meet(reach);
  for (const bool is_top : {true, false}) {
    const Range end = Range::of(is_top ? reach.high : reach.low);
    const Range rest = is_top ? Range{reach.low, reach.high - 1} : Range{reach.low + 1, reach.high};
    if (asked != end && asked != rest) continue;
    const bool is_at_end = (asked == end) == truth;
    return join(is_at_end, count.operands.size(), within, [&](size_t i, const Case& each) {
      return where(count.operands[i], ((count.numbers[i] > 0) == is_top) == is_at_end, each, scope);
    });
  }
  return std::nullopt;
}

std::vector<Case> Cases::where(Id id, bool truth, const Case& within, Scope& scope) {
  step();
  if (std::optional<std::vector<Case>> found = by_structure(id, truth, within, scope))
    return std::move(*found);
  std::vector<Case> cases;
  for (auto& [each, result] : split(id, within, scope)) {
    if ((result != 0) == truth) cases.push_back(std::move(each));
  }
  return cases;
}

}  // namespace pagoda::prune
