// The circuit's comparisons and connectives.
#include <numeric>

#include "native/circuit/circuit.hpp"
#include "support/lists.hpp"

namespace pagoda::native {

// A comparison is kept as bounds on a form with no constant, coprime coefficients and a positive first
// one, so that all comparisons of one quantity share an operand.
Id Circuit::inside(Id a, Range bounds) {
  if (bounds.contains(range(a))) return yes;
  bounds = bounds.meet(range(a));
  if (bounds.empty()) return no;
  Form quantity = form(a);
  int64_t divisor = 0;
  for (const auto& term : quantity.terms) divisor = std::gcd(divisor, static_cast<int64_t>(term.second));
  Wide low = bounds.low - quantity.constant;
  Wide high = bounds.high - quantity.constant;
  if (quantity.terms.begin()->second < 0) {
    divisor = -divisor;
    std::swap(low, high);
  }
  for (auto& term : quantity.terms) term.second /= divisor;
  quantity.constant = 0;
  a = linear(quantity);
  const Range possible = range(a);
  bounds = {static_cast<int64_t>(-floor_quotient(-low, divisor)),
            static_cast<int64_t>(floor_quotient(high, divisor))};
  if (bounds.empty()) return no;
  if (possible.size() == 2) {
    return bounds.low == possible.high ? offset(a, -possible.low) : offset(scale(a, -1), possible.high);
  }
  return intern({Kind::inside, 0, {0, 1}, {a}, {bounds.low, bounds.high}});
}

Id Circuit::equal(Id a, Id b) {
  if (known(a) && known(b)) return a == b ? yes : no;
  return inside(difference(a, b), Range::of(0));
}

Id Circuit::at_most(Id a, Id b, int64_t gap) {
  if (known(a) && known(b)) return *known(a) + gap <= *known(b) ? yes : no;
  return inside(difference(b, a), {gap, 2 * saturation});
}

Id Circuit::negation(Id a) {
  if (a == no || a == yes) return a == no ? yes : no;
  const Node& node = nodes_[a];
  if (node.kind == Kind::inside) {
    const Range possible = range(node.operands[0]);
    if (node.numbers[0] == possible.low)
      return inside(node.operands[0], {node.numbers[1] + 1, possible.high});
    if (node.numbers[1] == possible.high)
      return inside(node.operands[0], {possible.low, node.numbers[0] - 1});
  }
  Form result = {1, {}};
  result.add(form(a), -1);
  return linear(result);
}

std::optional<Id> Circuit::negated(Id a) const {
  const Node& node = nodes_[a];
  if (node.kind != Kind::linear || node.value != 1 || node.range != Range{0, 1} || node.numbers.size() != 1 ||
      node.numbers[0] != -1) {
    return std::nullopt;
  }
  return node.operands[0];
}

std::vector<Id> Circuit::conjuncts(Id a) const {
  if (a == yes) return {};
  return nodes_[a].kind == Kind::all ? nodes_[a].operands : std::vector<Id>{a};
}

// Leaves one comparison of each quantity. False if they contradict each other.
bool Circuit::merge_bounds(std::vector<Id>& operands) {
  std::map<Id, Range> bounds;
  std::erase_if(operands, [&](Id id) {
    const Node& node = nodes_[id];
    if (node.kind != Kind::inside) return false;
    const Range these = {node.numbers[0], node.numbers[1]};
    Range& merged = bounds.emplace(node.operands[0], these).first->second;
    merged = merged.meet(these);
    return true;
  });
  for (const auto& [quantity, merged] : bounds) {
    if (merged.empty()) return false;
    operands.push_back(inside(quantity, merged));
  }
  return true;
}

Id Circuit::all(const std::vector<Id>& operands) {
  std::vector<Id> flat;
  for (const Id id : operands) {
    if (id == no) return no;
    if (nodes_[id].kind == Kind::all) {
      append(flat, nodes_[id].operands);
    } else if (id != yes) {
      flat.push_back(id);
    }
  }
  if (flat.size() > 1 && !merge_bounds(flat)) return no;
  sort_unique(flat);
  if (flat.size() <= 1) return flat.empty() ? yes : flat[0];
  for (const Id id : flat) {
    if (!negated(id)) continue;
    const std::vector<Id> denied = conjuncts(*negated(id));
    if (std::includes(flat.begin(), flat.end(), denied.begin(), denied.end())) return no;
  }
  return intern({Kind::all, 0, {0, 1}, std::move(flat)});
}

Id Circuit::any(std::vector<Id> operands) {
  std::erase(operands, no);
  if (operands.size() <= 1) return operands.empty() ? no : operands[0];
  for (Id& id : operands) id = negation(id);
  return negation(all(operands));
}

Id Circuit::choose(Id condition, Id then, Id otherwise) {
  if (known(condition)) return condition == yes ? then : otherwise;
  if (const std::optional<Id> opposite = negated(condition)) return choose(*opposite, otherwise, then);
  const auto settled = [&](Id branch, size_t taken) {
    const Node& node = nodes_[branch];
    return node.kind == Kind::choose && node.operands[0] == condition ? node.operands[taken] : branch;
  };
  then = settled(then, 1);
  otherwise = settled(otherwise, 2);
  if (then == otherwise) return then;
  if (is_list(then)) return either(condition, then, otherwise);
  const Range result = range(then).join(range(otherwise));
  if (result == Range{0, 1}) {
    if (then == yes) return any({condition, otherwise});
    if (then == no) return all({negation(condition), otherwise});
    if (otherwise == yes) return any({negation(condition), then});
    if (otherwise == no) return all({condition, then});
  }
  if (known(then) && known(otherwise))
    return offset(scale(condition, *known(then) - *known(otherwise)), *known(otherwise));
  return intern({Kind::choose, 0, result, {condition, then, otherwise}});
}

}  // namespace pagoda::native
