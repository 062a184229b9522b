#include "planner/cases.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "logic/text.hpp"

namespace pagoda::planner {
namespace {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

constexpr long most_values = 64;
constexpr size_t most_factor_conditions = 3;
constexpr long most_residue_cases = 300;
constexpr long largest_root = 4;
constexpr long most_early_cases = 100;
constexpr long most_late_cases = 5000;

struct Range {
  Term variable;
  mpz_class low;
  mpz_class count;
};

// The tightest constant bounds that the condition states.
std::optional<Range> range_of(const Term& variable, const Term& condition) {
  if (variable.sort() != Sort::integer) return std::nullopt;
  logic::Bounds bounds = logic::bounds_of(variable, condition);
  for (const Term& part : logic::conjuncts(bounds.rest)) {
    Terms values = mapped(logic::disjuncts(part), [&](const Term& option) {
      return option.is(Op::equal) && option[0] == variable ? option[1] : variable;
    });
    if (values.empty()) continue;
    std::sort(values.begin(), values.end());
    if (!values.back().is_constant()) continue;
    bounds.lower.push_back(values.front());
    bounds.upper.push_back(values.back());
  }
  for (Terms* side : {&bounds.lower, &bounds.upper}) {
    std::erase_if(*side, [](const Term& bound) { return !bound.is_constant(); });
    if (side->empty()) return std::nullopt;
    std::sort(side->begin(), side->end());
  }
  const mpz_class low = bounds.lower.back().value().get_num();
  return Range{variable, low, bounds.upper.front().value().get_num() - low + 1};
}

// One that `simplify` uses up once it is assumed.
bool is_plain_condition(const Term& condition) {
  return condition.is_closed() && logic::is_comparison(condition) && !condition.has(Op::conditional) &&
         !logic::has_fold(condition) && !logic::has_quantifier(condition);
}

// What limits the variables of a binder.
Term limits_of(const logic::Opened& inside) {
  if (inside.op == Op::forall) return logic::logical_not(inside.body);
  return inside.op == Op::exists ? inside.body : inside.condition;
}

Terms range_ends(const Term& binder) {
  const logic::Placeholders bound(logic::bound_sorts(binder));
  const Term limits = limits_of(logic::open(binder, bound.variables()));
  Terms ends;
  for (const Term& variable : bound.variables()) {
    const logic::Bounds bounds = logic::bounds_of(variable, limits);
    append(ends, bounds.lower);
    append(ends, bounds.upper);
  }
  return ends;
}

Terms variables_to_fix(const logic::Goal& goal, Urge urge) {
  Terms places;
  logic::visit(goal.formulas(), [&](const Term& term) {
    if (urge != Urge::ranges && logic::is_nonlinear(term)) places.push_back(term);
    if (urge != Urge::nonlinear && (term.is(Op::power) || term.is(Op::gcd))) places.push_back(term);
    if (urge == Urge::indices && term.is(Op::application)) places.push_back(term);
    if (urge != Urge::nonlinear && term.is_binder() && term.is_closed()) {
      for (const Term& size : logic::free_variables(range_ends(term))) {
        if (size.is_closed()) places.push_back(size);
      }
    }
    return true;
  });
  return logic::free_variables(places);
}

// A step of the bound variables that changes no remainder in the term.
mpz_class period_of(const Term& term) {
  if (term.is_closed()) return 1;
  mpz_class period = 1;
  for (const Term& part : term.arguments()) period = lcm(period, period_of(part));
  if (!(term.is(Op::modulo) || term.is(Op::floor_divide)) || !term[1].is_constant()) return period;
  const mpz_class divisor = abs(term[1].value().get_num());
  if (term[0].has(Op::floor_divide)) return period * divisor;
  return lcm(period, divisor);
}

}  // namespace

std::optional<Step> enumeration(const logic::Goal& goal, Urge urge) {
  const Terms variables = variables_to_fix(goal, urge);
  if (variables.empty()) return std::nullopt;
  Terms small_facts = goal.denial();
  std::erase_if(small_facts, [](const Term& fact) { return logic::free_variables({fact}).size() != 1; });
  const Term known = logic::logical_and(small_facts);
  std::optional<Range> best;
  mpz_class cases = 1;
  for (const Term& variable : variables) {
    const auto range = range_of(variable, known);
    if (!range || range->count < 1 || range->count > most_values) continue;
    cases *= range->count;
    if (!best || range->count < best->count) best = range;
  }
  if (!best || cases > (urge == Urge::nonlinear ? most_early_cases : most_late_cases)) return std::nullopt;
  return Step{"values", {logic::print(best->variable), best->low.get_str(), best->count.get_str()}};
}

std::optional<Step> residue_split(const logic::Goal& goal) {
  std::map<Term, mpz_class> moduli;
  for (const Term& remainder : logic::collect(goal.formulas(), Op::modulo)) {
    if (!remainder[1].is_constant()) continue;
    for (const auto& [part, coefficient] : logic::Linear::of(remainder[0]).coefficients) {
      if (!part.is(Op::multiply)) continue;
      for (const Term& factor : part.arguments()) {
        for (const auto& [unknown, weight] : logic::Linear::of(factor).coefficients) {
          if (weight.get_num() % remainder[1].value().get_num() == 0) continue;
          mpz_class& modulus = moduli.try_emplace(unknown, 1).first->second;
          modulus = lcm(modulus, remainder[1].value().get_num());
        }
      }
    }
  }
  mpz_class cases = 1;
  for (const auto& [unknown, modulus] : moduli) cases *= modulus;
  if (moduli.empty() || cases > most_residue_cases) return std::nullopt;
  return Step{"residues", {logic::print(moduli.begin()->first), moduli.begin()->second.get_str()}};
}

std::optional<Step> period_split(const logic::Goal& goal) {
  std::map<Term, mpz_class> periods;
  for (const Term& sum : logic::collect(goal.formulas(), Op::sum)) {
    if (logic::any_subterm({sum}, [](const Term& t) { return t.is(Op::application) && !t.is_closed(); }))
      return std::nullopt;
    if (logic::bound_sorts(sum).size() < 2) continue;
    const mpz_class period = lcm(period_of(sum[0]), period_of(sum[1]));
    for (const Term& end : period > 1 ? range_ends(sum) : Terms()) {
      for (const auto& [size, factor] : logic::Linear::of(end).coefficients) {
        if (!size.is(Op::variable) || !size.is_closed() || factor.get_num() % period == 0) continue;
        mpz_class& known = periods.try_emplace(size, 1).first->second;
        known = lcm(known, period / gcd(period, factor.get_num()));
      }
    }
  }
  mpz_class cases = 1;
  for (const auto& [size, period] : periods) cases *= period;
  if (periods.empty() || cases > most_residue_cases) return std::nullopt;
  return Step{"residues", {logic::print(periods.begin()->first), periods.begin()->second.get_str()}};
}

std::optional<Step> exponent_split(const logic::Goal& goal) {
  for (const Term& power : logic::collect(goal.formulas(), Op::power)) {
    const Term& exponent = power[1];
    if (power[0].is(Op::constant) || !exponent.is(Op::floor_divide) || !exponent[0].is(Op::variable))
      continue;
    if (exponent[1].is_constant() && exponent[1].value() > 1 && exponent[1].value() <= largest_root)
      return Step{"residues", {logic::print(exponent[0]), logic::print(exponent[1])}};
  }
  return std::nullopt;
}

std::optional<Step> factor_split(const logic::Goal& goal) {
  std::set<Term> conditions;
  for (const Term& choice :
       logic::collect(logic::collect(goal.formulas(), logic::is_nonlinear), Op::conditional)) {
    conditions.insert(choice[0]);
  }
  if (conditions.size() > most_factor_conditions) return std::nullopt;
  std::erase_if(conditions, [](const Term& condition) { return !is_plain_condition(condition); });
  const auto smallest = std::min_element(conditions.begin(), conditions.end(),
                                         [](const Term& a, const Term& b) { return a.size() < b.size(); });
  if (smallest == conditions.end()) return std::nullopt;
  return Step{"cases", {logic::print(*smallest)}};
}

std::optional<Step> condition_split(const logic::Goal& goal) {
  const Terms known = goal.denial();
  std::map<Term, size_t> uses;
  logic::visit(known, [&](const Term& term) {
    if (term.is(Op::conditional) && is_plain_condition(term[0])) ++uses[term[0]];
    return true;
  });
  const auto most = std::max_element(uses.begin(), uses.end(),
                                     [](const auto& a, const auto& b) { return a.second < b.second; });
  if (most != uses.end()) return Step{"cases", {logic::print(most->first)}};
  for (const Term& fact : known) {
    const Terms options = logic::disjuncts(fact);
    if (options.size() < 2 || (!logic::has_quantifier(fact) && !logic::has_nonlinear({fact}))) continue;
    for (const Term& option : options) {
      const Term first = logic::conjuncts(option).front();
      if (!logic::has_quantifier(first) && logic::disjuncts(first).size() == 1)
        return Step{"cases", {logic::print(first)}};
    }
  }
  return std::nullopt;
}

bool has_few_cases(const Term& binder, size_t limit) {
  if (binder.is(Op::path)) return false;
  const logic::Placeholders bound(logic::bound_sorts(binder));
  Term limits = limits_of(logic::open(binder, bound.variables()));
  mpz_class cases = 1;
  for (const Term& variable : bound.variables()) {
    if (variable.sort() == Sort::boolean) continue;
    const auto range = range_of(variable, limits);
    if (!range) return false;
    cases *= range->count;
    // Later bounds may read this variable; its middle value stands for all.
    Terms rest = logic::conjuncts(
        logic::substitute(limits, {{variable, logic::integer(range->low + range->count / 2)}}));
    for (const Term& part : logic::conjuncts(limits)) {
      if (!logic::contains(part, variable)) rest.push_back(part);
    }
    std::erase_if(rest, [](const Term& part) { return part.is_false(); });
    limits = logic::logical_and(rest);
  }
  return cases <= limit;
}

}  // namespace pagoda::planner
