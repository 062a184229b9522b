#include "planner/candidates.hpp"

#include <algorithm>

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"

namespace pagoda::planner {
namespace {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr size_t most_candidates = 120;
constexpr int deepest_solving = 5;

class Solutions {
 public:
  explicit Solutions(Term variable) : variable_(std::move(variable)) {}

  // Finds values of the variable at which `term` is, or is near, `target`.
  void solve(const Term& term, const Term& target, int depth = 0) {
    if (depth > deepest_solving || values.size() > most_candidates || term.sort() == Sort::boolean) return;
    if (term == variable_) return add(target);
    const logic::Linear sum = logic::Linear::of(term);
    for (const auto& [part, coefficient] : sum.coefficients) {
      if (!logic::contains(part, variable_)) continue;
      const Term factor = logic::number(coefficient, term.sort());
      const Term rest = term - factor * part;
      if (part.is(Op::conditional)) {
        solve(rest + factor * part[1], target, depth + 1);
        return solve(rest + factor * part[2], target, depth + 1);
      }
      if (!part.is(Op::multiply) && !logic::contains(rest, variable_)) {
        return invert(part, quotient(target - rest, factor), depth + 1);
      }
    }
    if (term.has(Op::multiply)) solve_polynomial(term, target);
  }

  void add(Term value) {
    if (variable_.sort() == Sort::integer) value = logic::floor(value);
    if (value.has(Op::bound) || logic::contains(value, variable_)) return;
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }

  Terms values;

 private:
  static Term quotient(const Term& a, const Term& b) {
    return a.sort() == Sort::integer && b.sort() == Sort::integer ? logic::floor_divide(a, b)
                                                                  : logic::divide(a, b);
  }

  void invert(const Term& part, const Term& target, int depth) {
    switch (part.op()) {
      case Op::variable: return add(target);
      case Op::to_real: return solve(part[0], logic::floor(target), depth);
      case Op::floor: return solve(part[0], logic::to_real(target), depth);
      case Op::floor_divide: return solve(part[0], target * part[1], depth);
      case Op::modulo: return invert_remainder(part, target, depth);
      case Op::bitwise_xor:
        for (const Term& operand : part.arguments()) {
          if (logic::contains(operand, variable_))
            solve(operand, logic::bitwise_xor({part, operand, target}), depth);
        }
        return;
      default: return;
    }
  }

  void invert_remainder(const Term& part, const Term& target, int depth) {
    if (logic::contains(part[1], variable_)) return solve(part[1], part[0] - target, depth);
    Solutions inner(variable_);
    inner.solve(part[0], target, depth);
    for (const Term& value : inner.values) {
      const Term one = logic::integer(1);
      if (value.sort() == Sort::integer) {
        add(logic::modulo(value, part[1]));
        add(logic::modulo(value - one, part[1]) + one);
      }
      add(value);
    }
  }

  void solve_polynomial(const Term& term, const Term& target) {
    const auto coefficients = logic::Polynomial::of(term).coefficients_in(variable_);
    if (coefficients.size() != 2) return;
    const Term slope = coefficients[1].term(term.sort());
    const Term gap = target - coefficients[0].term(term.sort());
    if (variable_.sort() != Sort::integer || gap.sort() != Sort::integer)
      return add(logic::divide(gap, slope));
    // Few distinct quotients keep the goal easy, so what only shifts this one a little is left out of it.
    logic::Linear core = logic::Linear::of(gap);
    core.constant = 0;
    core.coefficients.erase(slope);
    core.coefficients.erase(-slope);
    const Term value = logic::floor_divide(core.term(Sort::integer), slope);
    for (const long offset : {0, -1, 1}) add(value + logic::integer(offset));
  }

  Term variable_;
};

}  // namespace

Terms matching_values(const Term& variable, const Term& formula, const Applications& known) {
  if (variable.sort() == Sort::boolean) return {logic::boolean(false), logic::boolean(true)};
  Solutions solutions(variable);
  logic::visit({formula}, [&](const Term& term) {
    const auto others = term.is(Op::application) ? known.find(logic::function_of(term)) : known.end();
    for (size_t i = 0; others != known.end() && i < term.arguments().size(); ++i) {
      if (term[i].has(Op::bound) || !logic::contains(term[i], variable)) continue;
      for (const Term& other : others->second) solutions.solve(term[i], other[i]);
    }
    return term.has(Op::application);
  });
  return solutions.values;
}

Terms critical_values(const Term& variable, const Term& formula) {
  if (variable.sort() == Sort::boolean) return {};
  Terms comparisons;
  logic::visit({formula}, [&](const Term& term) {
    if (logic::is_comparison(term) && !term.has(Op::bound) && logic::contains(term, variable))
      comparisons.push_back(term);
    return true;
  });
  std::stable_partition(comparisons.begin(), comparisons.end(),
                        [](const Term& term) { return term.is(Op::equal); });
  Solutions solutions(variable);
  for (const long offset : {0, 1, -1}) {
    for (const Term& comparison : comparisons) {
      solutions.solve(comparison[0], comparison[1] + logic::integer(offset));
    }
  }
  const size_t ends = variable.sort() == Sort::real ? std::min<size_t>(solutions.values.size(), 4) : 0;
  for (size_t i = 0; i < ends; ++i) {
    for (size_t j = 0; j < i; ++j)
      solutions.add(logic::divide(solutions.values[i] + solutions.values[j], logic::real(2)));
  }
  return solutions.values;
}

}  // namespace pagoda::planner
