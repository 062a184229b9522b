// Compares multiples of powers, such as c * 2 ^ j and d * 2 ^ k. Two powers of b are equal or at least b
// times apart. Multiplied by each cofactor, that and the order of the cofactors leave a linear goal.
#include <set>

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "logic/text.hpp"
#include "planner/numeration.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Term;
using logic::Terms;

constexpr size_t most_rungs = 12;
constexpr size_t most_cofactors = 6;

bool is_rung(const Term& term) {
  return term.is(Op::power) && term.sort() == logic::Sort::integer && term[0].is_constant() &&
         term[0].value() >= 2;
}

// Without its common factor, and with either sign.
void add_cofactor(const Term& term, Terms& cofactors) {
  if (term.is_constant() || term.has(Op::power)) return;
  logic::Linear linear = logic::Linear::of(term);
  const mpq_class scale = linear.content() * sgn(linear.coefficients.begin()->second);
  if (mpq_class(linear.constant / scale).get_den() == 1) {
    for (auto& [part, coefficient] : linear.coefficients) coefficient /= scale;
    linear.constant /= scale;
  }
  add_once(cofactors, linear.term(logic::Sort::integer));
}

Terms cofactors_in(const Terms& formulas) {
  Terms cofactors;
  for (const Term& comparison : logic::collect(formulas, logic::is_comparison)) {
    if (comparison[0].sort() != logic::Sort::integer || !logic::has_nonlinear({comparison})) continue;
    const logic::Polynomial form = logic::Polynomial::of(comparison[0]);
    for (const Term& power : logic::collect({comparison}, is_rung)) {
      const std::vector<logic::Polynomial> parts = form.coefficients_in(power);
      if (parts.size() == 2) add_cofactor(parts[1].term(logic::Sort::integer), cofactors);
    }
  }
  return cofactors;
}

tactics::Arguments scaling_facts(const Terms& formulas, const Terms& cofactors) {
  const Term one = logic::integer(1);
  const Terms powers = logic::collect(formulas, is_rung);
  std::set<Term> facts;
  const auto multiply = [&](const Term& a, const Term& b) {
    facts.insert(tactics::fact("nonnegative", {a, b}));
  };
  for (const Term& own : cofactors) {
    for (const Term& factor : {own, -own}) {
      if (factor != own && logic::Linear::of(own).coefficients.size() < 2) continue;
      for (const Term& power : powers) {
        const Term& base = power[0];
        for (const Term& gap : {power - one, one - power, power - base}) multiply(factor, gap);
        for (const Term& other : powers) {
          if (other == power || other[0] != base) continue;
          for (const Term& gap : {power - other, power - base * other, base * other - power})
            multiply(factor, gap);
        }
        for (const Term& other : cofactors) {
          if (other == own) continue;
          for (const Term& rival : {other, -other}) {
            for (const Term& gap : {factor - rival, factor - rival - one, base * factor - rival - one})
              multiply(power, gap);
          }
        }
      }
    }
  }
  // A logarithm of n // c compares n with multiples of c.
  for (const Term& quotient : logic::collect(formulas, Op::floor_divide)) {
    if (quotient[1].is_constant()) continue;
    facts.insert(tactics::fact("division", quotient.arguments()));
    multiply(quotient[1], -quotient);
    for (const Term& power : powers) {
      for (const Term& gap : {quotient - power, power[0] * power - quotient - one})
        multiply(quotient[1], gap);
    }
  }
  return mapped(facts, [](const Term& fact) { return logic::print(fact); });
}

}  // namespace

Outcome prove_by_scaling(const Goal& goal, const Search& search) try {
  const Terms formulas = goal.formulas();
  if (!logic::has_nonlinear(formulas) || std::ranges::any_of(formulas, logic::has_quantifier) ||
      !logic::any_subterm(formulas, is_rung))
    return {};
  sums::Chain chain(goal, search);
  chain.apply("lift");
  const Terms cofactors = cofactors_in(chain.formulas());
  const Terms powers = logic::collect(chain.formulas(), is_rung);
  if (cofactors.empty() || cofactors.size() > most_cofactors || powers.size() > most_rungs) return {};
  const tactics::Arguments facts = scaling_facts(chain.formulas(), cofactors);
  sums::relate_powers(chain, 1);
  const Outcome outcome =
      chain.conclude(search.by("linearise", facts, chain.goal(), [&](const Goal& linear, size_t /*index*/) {
        return search.by("generalise", {}, linear, [&](const Goal& plain, size_t /*index*/) {
          return search.solve(plain, tuning::kSideQuery);
        });
      }));
  return outcome.proved() ? outcome : Outcome();
} catch (const Unsupported&) {
  return {};
}

}  // namespace pagoda::planner
