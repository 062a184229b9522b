// Instantiates quantified exponents. A comparison of b ^ k with t changes at the logarithm of t, and a
// statement about b ^ k * m or n % b ^ k at the valuation, so those are named and tried.
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/numeration.hpp"
#include "planner/sums/plan.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Term;
using logic::Terms;

constexpr size_t most_logarithms = 4;
constexpr size_t most_exponent_instances = 24;
constexpr int most_logarithm_rounds = 2;
constexpr long largest_base = 100;

// An outer quantifier, opened, and the powers that read its variables.
struct ExponentQuantifier {
  explicit ExponentQuantifier(const Term& quantifier)
      : bound(logic::bound_sorts(quantifier)), body(logic::open(quantifier, bound.variables()).body) {
    if (quantifier.is(Op::forall)) body = logic::logical_not(body);
    logic::visit({body}, [&](const Term& term) {
      if (term.is_closed() || term.has(Op::bound)) return !term.is_closed();
      if (has_bound_exponent(term)) powers.push_back(term);
      if (logic::is_comparison(term) && term[0].sort() == logic::Sort::integer)
        forms.push_back(term[0] - term[1]);
      return true;
    });
  }

  logic::Placeholders bound;
  Term body;  // what a witness or a counterexample satisfies
  Terms powers;
  Terms forms;  // what it compares with 0
};

// Writes the form as rest + factor * power.
std::optional<std::pair<Term, Term>> split_at(const Term& form, const Term& power) {
  const std::vector<logic::Polynomial> parts = logic::Polynomial::of(form).coefficients_in(power);
  if (parts.size() != 2) return std::nullopt;
  return std::pair(parts[0].term(logic::Sort::integer), parts[1].term(logic::Sort::integer));
}

void name_exponents(const Term& form, const Term& power, Terms& facts) {
  const auto name = [&](const char* fact, const Term& number) {
    if (number.is_closed() && !number.is_constant()) add_once(facts, tactics::fact(fact, {power[0], number}));
  };
  if (const auto parts = split_at(form, power)) {
    const auto& [rest, factor] = *parts;
    if (factor.is_closed() && factor != -rest) name("logarithm", logic::floor_divide(-rest, factor));
    if (!factor.is_closed())
      name("valuation",
           logic::Linear::of(logic::expand(factor)).coefficients.begin()->second < 0 ? rest : -rest);
  }
  logic::visit({form}, [&](const Term& term) {
    const bool divides =
        (term.is(Op::modulo) || term.is(Op::floor_divide)) && logic::contains(term[1], power);
    if (divides) name(term.is(Op::modulo) ? "valuation" : "logarithm", term[0]);
    return true;
  });
}

// The form with each variable that is in no exponent at one end of its range.
Term at_range_ends(Term form, const ExponentQuantifier& opened) {
  for (const Term& variable : opened.bound.variables()) {
    if (variable.sort() != logic::Sort::integer || !logic::Linear::of(form).coefficients.contains(variable))
      continue;
    if (logic::contains(logic::add(opened.powers), variable)) continue;
    const Terms lower = logic::bounds_of(variable, opened.body).lower;
    const auto end = std::ranges::find_if(lower, &Term::is_closed);
    form = logic::substitute(form, {{variable, end == lower.end() ? logic::integer(0) : *end}});
  }
  return form;
}

// Whether the quantifier has a power whose cofactor it binds too, or else one whose cofactor is an unknown.
bool has_cofactor(const ExponentQuantifier& opened, bool is_bound) {
  return std::ranges::any_of(opened.powers, [&](const Term& power) {
    return std::ranges::any_of(opened.forms, [&](const Term& form) {
      const auto parts = split_at(form, power);
      return parts && !parts->second.is_constant() && parts->second.is_closed() != is_bound;
    });
  });
}

// Where a goal compares ratios with powers, that is what it is about, and bound cofactors only distract.
std::vector<bool> idle_quantifiers(const Terms& quantifiers) {
  const bool has_ratio = std::ranges::any_of(
      quantifiers, [](const Term& one) { return has_cofactor(ExponentQuantifier(one), false); });
  return mapped(quantifiers,
                [&](const Term& one) { return has_ratio && has_cofactor(ExponentQuantifier(one), true); });
}

// The logarithms of n // c and (n - 1) // (2 * c) are next to each other, so one serves for both.
Terms shape_of(const Term& fact) {
  const Term& number = fact[1];
  if (!number.is(Op::floor_divide) || number[1].is_constant()) return {fact};
  Terms shape = {fact[0]};
  for (const Term& side : number.arguments()) {
    append(shape, logic::free_variables({side}));
    shape.push_back(fact[0]);
  }
  return shape;
}

tactics::Arguments logarithm_facts(const Goal& goal) {
  Terms facts;
  const Terms quantifiers = tactics::outer_quantifiers(goal);
  const std::vector<bool> is_idle = idle_quantifiers(quantifiers);
  for (size_t i = 0; i < quantifiers.size(); ++i) {
    if (is_idle[i]) continue;
    const ExponentQuantifier opened(quantifiers[i]);
    for (const Term& power : opened.powers) {
      for (const Term& form : opened.forms) name_exponents(at_range_ends(form, opened), power, facts);
    }
  }
  std::set<Terms> shapes;
  std::erase_if(facts, [&](const Term& fact) { return !shapes.insert(shape_of(fact)).second; });
  facts.resize(std::min(facts.size(), most_logarithms));
  return mapped(facts, [](const Term& fact) { return logic::print(fact); });
}

// The value of the variable at which a linear term is `target`, rounded down.
void add_solution(const Term& variable, const Term& term, const Term& target, Terms& values) {
  const auto parts = split_at(term, variable);
  if (!parts || !parts->first.is_closed() || !parts->second.is_constant()) return;
  add_once(values, logic::floor_divide(target - parts->first, parts->second));
}

// Makes an exponent one of the goal's, or a cofactor of a power one of the goal's.
Terms exponent_values(const Term& variable, const ExponentQuantifier& opened, const Goal& goal) {
  Terms values;
  const Terms products = logic::collect(goal.formulas(), Op::multiply);
  for (const Term& power : opened.powers) {
    for (const Term& known : logic::collect(goal.formulas(), Op::power)) {
      if (known[0] != power[0]) continue;
      for (const long offset : {0, 1, -1})
        add_solution(variable, power[1], known[1] + logic::integer(offset), values);
      for (const Term& form : opened.forms) {
        const auto own = split_at(form, power);
        for (const Term& product : own && !own->second.is_closed() ? products : Terms()) {
          const auto other = split_at(product, known);
          if (!other || other->second.is_constant()) continue;
          add_solution(variable, own->second, other->second, values);
          add_solution(variable, own->second, -other->second, values);
        }
      }
    }
    add_solution(variable, power[1], logic::integer(0), values);
  }
  return values;
}

// Where an equation holds, given the values chosen so far; failing that, where any comparison changes.
Terms solved_values(const Term& variable, const ExponentQuantifier& opened,
                    const logic::Substitution& chosen) {
  Terms values;
  const Term zero = logic::integer(0);
  for (const bool equations : {true, false}) {
    for (const Term& form : values.empty() ? opened.forms : Terms()) {
      if (!equations || logic::contains(opened.body, logic::equal(form, zero)))
        add_solution(variable, logic::substitute(form, chosen), zero, values);
    }
  }
  return values;
}

std::vector<logic::Substitution> exponent_choices(const ExponentQuantifier& opened, const Goal& goal) {
  Terms variables = opened.bound.variables();
  std::stable_partition(variables.begin(), variables.end(),
                        [&](const Term& v) { return logic::contains(logic::add(opened.powers), v); });
  std::vector<logic::Substitution> choices = {{}};
  for (const Term& variable : variables) {
    if (variable.sort() != logic::Sort::integer) return {};
    const Terms matches = exponent_values(variable, opened, goal);
    std::vector<logic::Substitution> longer;
    for (logic::Substitution choice : choices) {
      for (const Term& value : matches.empty() ? solved_values(variable, opened, choice) : matches) {
        choice[variable] = value;
        if (longer.size() < most_exponent_instances) longer.push_back(choice);
      }
    }
    choices = longer;
  }
  return choices;
}

tactics::Arguments exponent_instances(const Goal& goal) {
  tactics::Arguments instances;
  const Terms quantifiers = tactics::outer_quantifiers(goal);
  const std::vector<bool> is_idle = idle_quantifiers(quantifiers);
  for (size_t i = 0; i < quantifiers.size(); ++i) {
    const ExponentQuantifier opened(quantifiers[i]);
    if (opened.powers.empty() || is_idle[i]) continue;
    for (const logic::Substitution& choice : exponent_choices(opened, goal)) {
      Terms values = {logic::integer(i)};
      for (const Term& variable : opened.bound.variables()) values.push_back(choice.at(variable));
      instances.push_back(logic::print(tactics::fact("at", values)));
    }
  }
  return instances;
}

// An equation such as 2 n == 3 ^ k - 1 needs b ^ k to be 1 modulo b - 1.
Outcome with_residues(const Goal& goal, Terms powers, const Search& search, const Search::Next& next) {
  std::erase_if(powers, [](const Term& p) {
    return p.sort() != logic::Sort::integer || !p[0].is_constant() || p[0].value() < 3 ||
           p[0].value() > largest_base;
  });
  if (powers.empty()) return next(goal, 0);
  const Term power = powers.back();
  powers.pop_back();
  return search.by(
      "power_residues", {logic::print(power), logic::print(power[0] - logic::integer(1))}, goal,
      [&](const Goal& richer, size_t /*index*/) { return with_residues(richer, powers, search, next); });
}

bool binds_an_exponent(const Term& quantifier) { return !ExponentQuantifier(quantifier).powers.empty(); }

Outcome logarithm_round(const Goal& goal, const Search& search, int round) {
  const auto then = [&](const char* tactic, const tactics::Arguments& arguments, const Goal& before,
                        const Search::Next& next) {
    return search.by(tactic, arguments, before, [&](const Goal& after, size_t /*index*/) {
      return search.by("simplify", {}, after, next);
    });
  };
  const Terms before = tactics::outer_quantifiers(goal);
  return then("facts", logarithm_facts(goal), goal, [&](const Goal& named, size_t /*index*/) {
    const auto finish = [&](const Goal& richer, size_t /*index*/) {
      const Terms after = tactics::outer_quantifiers(richer);
      if (after.size() > before.size() && round < most_logarithm_rounds)
        return logarithm_round(richer, search, round + 1);
      const Terms divided =
          richer.has(Op::floor_divide) ? logic::collect(named.formulas(), Op::power) : Terms();
      return with_residues(richer, divided, search, [&](const Goal& last, size_t /*index*/) {
        return std::ranges::all_of(after, binds_an_exponent) ? search.by("ground", {}, last)
                                                             : sums::plan(last, search);
      });
    };
    // The powers are put in order while they are still few.
    return search.by("power_order", {}, named, [&](const Goal& ordered, size_t /*index*/) {
      return then("instances", exponent_instances(ordered), ordered, finish);
    });
  });
}

}  // namespace

Outcome prove_by_logarithms(const Goal& goal, const Strategy& strategy) try {
  if (std::ranges::none_of(tactics::outer_quantifiers(goal), binds_an_exponent)) return {};
  return logarithm_round(goal, strategy.with_share(0.6).search, 1);
} catch (const Unsupported&) {
  return {};
}

}  // namespace pagoda::planner
