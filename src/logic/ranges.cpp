// The ranges of bound variables, and binders written out over them.
#include <algorithm>

#include "logic/binder.hpp"
#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"

namespace pagoda::logic {
namespace {

// Reads `difference <= 0` as a bound.
bool add_bound(const Term& variable, const Term& difference, Bounds& bounds) {
  const Linear parts = Linear::of(difference);
  const auto own = parts.coefficients.find(variable);
  if (own == parts.coefficients.end()) return false;
  const Term factor = integer(own->second.get_num());
  const Term rest = difference - factor * variable;
  if (contains(rest, variable)) return false;
  if (own->second > 0) {
    bounds.upper.push_back(floor_divide(-rest, factor));
  } else {
    bounds.lower.push_back(-floor_divide(-rest, -factor));
  }
  return true;
}

// Constants among which are all the values that satisfy the condition.
std::optional<Terms> candidates(const Term& variable, const Term& condition, size_t limit) {
  if (variable.sort() == Sort::boolean) return Terms{boolean(false), boolean(true)};
  if (auto values = values_within_bounds(variable, condition, limit)) return values;
  for (const Term& part : conjuncts(condition)) {
    const Terms options = disjuncts(part);
    std::set<Term> values;
    const bool listed = std::ranges::all_of(options, [&](const Term& option) {
      const auto value = solve_for(variable, option);
      if (value) values.insert(*value);
      return value && value->is_constant();
    });
    if (listed && values.size() <= limit) return Terms(values.begin(), values.end());
  }
  return std::nullopt;
}

struct Case {
  Term condition;
  Term body;
};

bool list_cases(const Terms& variables, const Case& general, size_t& budget, std::vector<Case>& cases) {
  if (variables.empty() || general.condition.is_false()) {
    if (budget == 0) return false;
    --budget;
    if (!general.condition.is_false()) cases.push_back(general);
    return true;
  }
  for (const Term& chosen : variables) {
    const auto values = candidates(chosen, general.condition, budget + 1);
    if (!values) continue;
    if (values->empty() && budget > 0) --budget;
    Terms others = variables;
    std::erase(others, chosen);
    return std::all_of(values->begin(), values->end(), [&](const Term& value) {
      const Term condition = substitute(general.condition, {{chosen, value}});
      const Term body = condition.is_false() ? general.body : substitute(general.body, {{chosen, value}});
      return list_cases(others, {condition, body}, budget, cases);
    });
  }
  return false;
}

// Some case must certainly apply; else the extremum may not exist, and has no known value.
std::optional<Term> extremum_of(Op op, const std::vector<Case>& cases) {
  const auto sure = std::ranges::find_if(cases, [](const Case& c) { return c.condition.is_true(); });
  if (sure == cases.end()) return std::nullopt;
  Term best = sure->body;
  for (const Case& one : cases) {
    best =
        conditional(one.condition, op == Op::least ? minimum(best, one.body) : maximum(best, one.body), best);
  }
  return best;
}

}  // namespace

Bounds bounds_of(const Term& variable, const Term& condition) {
  Bounds bounds;
  Terms rest;
  for (const Term& part : conjuncts(condition)) {
    const bool compares = (part.is(Op::less_equal) || part.is(Op::equal)) && part[0].sort() == Sort::integer;
    if (!compares || !add_bound(variable, part[0] - part[1], bounds)) {
      rest.push_back(part);
    } else if (part.is(Op::equal)) {
      add_bound(variable, part[1] - part[0], bounds);
    }
  }
  bounds.rest = logical_and(rest);
  return bounds;
}

std::optional<Terms> values_within_bounds(const Term& variable, const Term& condition, size_t limit) {
  if (variable.sort() != Sort::integer) return std::nullopt;
  Bounds bounds = bounds_of(variable, condition);
  for (Terms* side : {&bounds.lower, &bounds.upper}) {
    std::erase_if(*side, [](const Term& bound) { return !bound.is_constant(); });
    if (side->empty()) return std::nullopt;
    std::sort(side->begin(), side->end());
  }
  if (bounds.upper.front().value() - bounds.lower.back().value() >= limit) return std::nullopt;
  Terms values;
  for (mpq_class at = bounds.lower.back().value(); at <= bounds.upper.front().value(); ++at)
    values.push_back(number(at, Sort::integer));
  return values;
}

std::optional<Term> unroll(const Term& binder, size_t limit) { return unroll_spending(binder, limit); }

std::optional<Term> unroll_spending(const Term& binder, size_t& cases_left) {
  if (!binder.is_binder() || binder.is(Op::path)) return std::nullopt;
  const Placeholders bound(bound_sorts(binder));
  const Opened inside = open(binder, bound.variables());
  Case general{inside.condition, inside.body};
  if (binder.is(Op::exists)) general = {inside.body, boolean(true)};
  if (binder.is(Op::forall)) general = {logical_not(inside.body), boolean(true)};
  std::vector<Case> cases;
  if (!list_cases(bound.variables(), general, cases_left, cases)) return std::nullopt;
  if (binder.is(Op::converges)) return boolean(true);
  if (binder.is(Op::least) || binder.is(Op::greatest)) return extremum_of(binder.op(), cases);

  const Term neutral =
      binder.sort() == Sort::boolean ? boolean(false) : number(binder.is(Op::product) ? 1 : 0, binder.sort());
  Terms parts = {neutral};
  for (const Case& one : cases) parts.push_back(conditional(one.condition, one.body, neutral));
  if (binder.is(Op::sum)) return add(parts);
  if (binder.is(Op::product)) return multiply(parts);
  if (binder.is(Op::xorsum)) return bitwise_xor(parts);
  if (binder.is(Op::exists)) return logical_or(parts);
  if (!binder.is(Op::forall)) return std::nullopt;
  for (Term& part : parts) part = logical_not(part);
  return logical_and(parts);
}

}  // namespace pagoda::logic
