#include "native/circuit/facts.hpp"

namespace pagoda::native {
namespace {

constexpr int refinement_depth = 5;
constexpr int64_t effort_for_a_question = 40'000;
constexpr size_t most_related_terms = 6;
constexpr Range unbounded = {-2 * saturation, 2 * saturation};

Range bounded(Wide one, Wide other) {
  const auto cut = [](Wide value) {
    return static_cast<int64_t>(std::clamp<Wide>(value, unbounded.low, unbounded.high));
  };
  return {cut(std::min(one, other)), cut(std::max(one, other))};
}

// Only small numbers are related to each other, so that no step of the reasoning can overflow.
bool is_modest(const Circuit& circuit, const Form& form) {
  constexpr Wide most = Wide{1} << 12;
  if (form.terms.size() > most_related_terms || form.constant > most << 30 || form.constant < -(most << 30))
    return false;
  return std::ranges::all_of(form.terms, [&](const auto& term) {
    return -most <= term.second && term.second <= most && circuit.range(term.first).magnitude() <= most << 21;
  });
}

}  // namespace

void Facts::assume(Id condition) {
  for (const Id id : circuit_.conjuncts(condition)) {
    const Node& node = circuit_[id];
    if (node.kind == Kind::inside) {
      bound(node.operands[0], {node.numbers[0], node.numbers[1]});
    } else {
      bound(id, Range::of(1));
    }
  }
}

void Facts::bound(Id quantity, Range range) {
  const Node& node = circuit_[quantity];
  range = range.meet(node.range);
  if (range == node.range || range.empty()) return;
  if (node.kind == Kind::linear && node.numbers.size() == 1 && std::abs(node.numbers[0]) == 1) {
    const Wide sign = node.numbers[0];
    bound(node.operands[0],
          bounded(sign * (Wide{range.low} - node.value), sign * (Wide{range.high} - node.value)));
    return;
  }
  known_.push_back({quantity, range});
  const Form form = circuit_.form(quantity);
  if (is_modest(circuit_, form)) bound_operands(form, range);
}

// A lower bound on a minimum bounds both its operands, and so does an upper bound on a maximum.
void Facts::bound_operands(const Form& form, Range range) {
  for (const auto& [id, coefficient] : form.terms) {
    const Node& node = circuit_[id];
    if ((node.kind != Kind::minimum && node.kind != Kind::maximum) || node.size > 64) continue;
    const bool from_below = (node.kind == Kind::minimum) == (coefficient > 0);
    for (const Id operand : node.operands) {
      if (!is_modest(circuit_, circuit_.form(operand))) continue;
      Form weaker = form;
      weaker.terms.erase(id);
      weaker.add(circuit_.form(operand), coefficient);
      if (!is_modest(circuit_, weaker)) continue;
      assume(circuit_.inside(circuit_.linear(weaker), from_below ? Range{range.low, unbounded.high}
                                                                 : Range{unbounded.low, range.high}));
    }
    return;
  }
}

Range Facts::range(Id id) {
  effort_left_ = effort_for_a_question;
  return refine(id, refinement_depth);
}

Range Facts::refine_form(const Form& form, int depth) {
  Wide low = form.constant;
  Wide high = form.constant;
  for (const auto& [id, coefficient] : form.terms) {
    const Range term = refine(id, depth);
    if (term.empty()) return term;
    low += std::min(coefficient * term.low, coefficient * term.high);
    high += std::max(coefficient * term.low, coefficient * term.high);
  }
  return bounded(low, high);
}

// Writes the quantity as a multiple of a known one, plus a rest.
Range Facts::refine_by_facts(Id id, int depth) {
  Range result = unbounded;
  const Form form = circuit_.form(id);
  if (!is_modest(circuit_, form)) return result;
  for (size_t i = 0; i < known_.size(); ++i) {  // NOLINT(modernize-loop-convert): refining adds to known_
    const Fact fact = known_[i];
    const Node& known = circuit_[fact.quantity];
    if (known.kind != Kind::linear) continue;
    for (size_t k = 0; k < known.operands.size(); ++k) {
      const auto shared = form.terms.find(known.operands[k]);
      if (shared == form.terms.end() || shared->second % known.numbers[k] != 0) continue;
      if (!is_modest(circuit_, circuit_.form(fact.quantity))) break;
      const Wide factor = shared->second / known.numbers[k];
      Form rest = form;
      rest.add(circuit_.form(fact.quantity), -factor);
      const Range other = refine_form(rest, std::min(depth - 1, 1));
      if (other.empty()) return other;
      const Range part = bounded(factor * fact.range.low, factor * fact.range.high);
      result = result.meet(bounded(Wide{part.low} + other.low, Wide{part.high} + other.high));
      break;
    }
  }
  return result;
}

Range Facts::refine_choice(const Node& node, int depth) {
  const Range condition = refine(node.operands[0], depth - 1);
  Range result;
  for (const bool truth : {true, false}) {
    if (!condition.contains(truth ? 1 : 0)) continue;
    const size_t before = mark();
    assume(truth ? node.operands[0] : circuit_.negation(node.operands[0]));
    result = result.join(refine(node.operands[truth ? 1 : 2], depth - 1));
    forget(before);
  }
  return result;
}

Range Facts::refine(Id id, int depth) {
  const Node& node = circuit_[id];
  Range result = node.range;
  if (node.kind == Kind::constant) return result;
  spend(work_for_a_gate * (1 + static_cast<Work>(known_.size()) / 8));
  for (const Fact& fact : known_) {
    if (fact.quantity == id) result = result.meet(fact.range);
  }
  for (const Fact& fact : known_) {  // `x != 0` trims a range that ends at 0
    const Node& denied = circuit_[fact.quantity];
    if (denied.kind != Kind::inside || denied.operands[0] != id || fact.range.high != 0) continue;
    const Range excluded = {denied.numbers[0], denied.numbers[1]};
    if (excluded.contains(result.low)) result.low = excluded.high + 1;
    if (excluded.contains(result.high)) result.high = excluded.low - 1;
  }
  if (depth <= 0 || result.size() <= 1 || --effort_left_ < 0) return result;
  if (node.kind == Kind::list || node.kind == Kind::joined) {
    Range items;
    for (const Id part : node.operands) items = items.join(refine(part, depth));
    return result.meet(items);
  }
  if (depth > 1) result = result.meet(refine_by_facts(id, depth));
  if (node.kind == Kind::linear) return result.meet(refine_form(circuit_.form(id), depth - 1));
  if (node.kind == Kind::choose) return result.meet(refine_choice(node, depth));
  if (node.kind == Kind::inside || node.kind == Kind::clamp) {
    const Range operand = refine(node.operands[0], depth);
    if (node.kind == Kind::clamp) return node.range.contains(operand) ? result.meet(operand) : result;
    const Range wanted = {node.numbers[0], node.numbers[1]};
    if (wanted.meet(operand).empty()) return result.meet(Range::of(0));
    return wanted.contains(operand) ? result.meet(Range::of(1)) : result;
  }
  if (node.kind >= Kind::sum && node.kind <= Kind::gcd) {
    const Range a = refine(node.operands[0], depth - 1);
    const Range b = refine(node.operands[1], depth - 1);
    return a.empty() || b.empty() ? Range{} : result.meet(range_of(node.kind, a, b));
  }
  return result;
}

Id Facts::simplify(Id condition) {
  effort_left_ = effort_for_a_question;
  return prune(condition);
}

Id Facts::prune(Id condition) {
  if (circuit_.known(condition) || --effort_left_ < 0) return condition;
  if (const std::optional<Id> opposite = circuit_.negated(condition))
    return circuit_.negation(prune(*opposite));
  const Range truth = refine(condition, refinement_depth);
  if (truth.size() <= 1) return truth == Range::of(1) ? Circuit::yes : Circuit::no;
  const Node& node = circuit_[condition];
  if (node.kind == Kind::all) return prune_all(node);
  if (node.kind == Kind::fold && node.numbers[0] == static_cast<int64_t>(Reduction::any))
    return prune_loop(node);
  return condition;
}

// Each operand may assume those before it. Comparisons go first, since they say most.
Id Facts::prune_all(const Node& node) {
  std::vector<Id> operands = node.operands;
  std::ranges::stable_sort(operands, [&](Id a, Id b) {
    return (circuit_[a].kind == Kind::inside) > (circuit_[b].kind == Kind::inside);
  });
  const size_t before = mark();
  for (Id& operand : operands) {
    operand = prune(operand);
    if (operand == Circuit::no) break;
    if (operands.size() <= 32) assume(operand);
  }
  // An operand that later ones rule out makes the whole false.
  bool contradictory = false;
  for (size_t i = 0; i < operands.size() && operands.size() <= 32 && !contradictory; ++i) {
    const std::optional<Id> opposite = circuit_.negated(operands[i]);
    const Node& denied = circuit_[opposite.value_or(operands[i])];
    if (denied.kind == Kind::inside) contradictory = refine(denied.operands[0], refinement_depth).empty();
  }
  forget(before);
  return contradictory ? Circuit::no : circuit_.all(operands);
}

Id Facts::prune_loop(const Node& node) {
  const auto level = static_cast<size_t>(node.value);
  const Id low = node.operands[0];
  const Id high = node.operands[1];
  // The loop's counter hides any outer one of its level.
  const uint64_t hidden = uint64_t{1} << level;
  const std::vector<Fact> outer = known_;
  std::erase_if(known_, [&](const Fact& fact) { return (circuit_[fact.quantity].locals & hidden) != 0; });
  if (((circuit_[low].locals | circuit_[high].locals) & hidden) == 0) {
    const Id counter = circuit_.local(level, {circuit_.range(low).low, circuit_.range(high).high});
    assume(circuit_.at_most(low, counter));
    assume(circuit_.at_most(counter, high));
  }
  const Id body = prune(node.operands[2]);
  known_ = outer;
  return circuit_.fold(Reduction::any, level, low, high, body);
}

}  // namespace pagoda::native
