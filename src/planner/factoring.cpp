// Chooses facts for an inequality whose terms share a factor: r(a + b)^2 - 4rab is r times a square.
#include <algorithm>

#include "logic/polynomial.hpp"
#include "planner/lemmas.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Monomial;
using logic::Polynomial;

constexpr size_t most_factored_monomials = 16;

Term scaled_term(const Polynomial& polynomial) {
  mpz_class denominator = 1;
  for (const auto& [monomial, coefficient] : polynomial.monomials())
    denominator = lcm(denominator, coefficient.get_den());
  const Term real = (polynomial * Polynomial(denominator)).term(Sort::real);
  return logic::as_integer(real).value_or(real);
}

// The unknowns that an equation sets to a sum of products, each with that equation.
std::map<Term, Polynomial> named_products(const Terms& known) {
  std::map<Term, Polynomial> equations;
  for (const Term& formula : known) {
    if (!formula.is(Op::equal) || !logic::is_comparison(formula) || !logic::has_nonlinear({formula}))
      continue;
    const Polynomial zero = Polynomial::of(formula[0] - formula[1]);
    const auto is_single = [](const auto& entry) { return entry.first.size() == 1; };
    if (zero.degree() < 2 || std::ranges::count_if(zero.monomials(), is_single) != 1) continue;
    const auto& [name, coefficient] = *std::ranges::find_if(zero.monomials(), is_single);
    equations.try_emplace(name[0], zero * Polynomial(1 / coefficient));
  }
  return equations;
}

// The factors that all terms but the constant share, and what they multiply.
std::pair<Monomial, Polynomial> common_factor(const Polynomial& polynomial) {
  std::optional<Monomial> common;
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    if (monomial.empty()) continue;
    Monomial shared;
    std::ranges::set_intersection(monomial, common.value_or(monomial), std::back_inserter(shared));
    common = shared;
  }
  Polynomial rest;
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    if (monomial.empty()) continue;
    Monomial others;
    std::ranges::set_difference(monomial, *common, std::back_inserter(others));
    rest.add(others, coefficient);
  }
  return {common.value_or(Monomial()), rest};
}

// Terms whose squares, with weights of one sign, add up to the quadratic but for a constant; or none.
Terms completed_squares(Polynomial quadratic) {
  Terms roots;
  int sign = 0;
  while (quadratic.degree() == 2) {
    const auto square = std::ranges::find_if(quadratic.monomials(), [](const auto& entry) {
      return entry.first.size() == 2 && entry.first[0] == entry.first[1];
    });
    if (square == quadratic.monomials().end() || sgn(square->second) == -sign) return {};
    const mpq_class weight = square->second;
    sign = sgn(weight);
    const Polynomial root = Polynomial::of(square->first[0]) +
                            quadratic.coefficients_in(square->first[0])[1] * Polynomial(1 / (2 * weight));
    quadratic = std::move(quadratic) - root * root * Polynomial(weight);
    roots.push_back(scaled_term(root));
  }
  return quadratic.degree() == 0 ? roots : Terms();
}

}  // namespace

Terms factoring_facts(const Terms& known) {
  const std::map<Term, Polynomial> names = named_products(known);
  Terms facts;
  for (const Term& comparison : logic::collect(known, logic::is_comparison)) {
    if (comparison.has(Op::algebraic)) continue;
    if (comparison.is(Op::equal)) {
      // A product is 0 only if a factor is.
      if (!comparison[1].is_number(0) || !logic::has_nonlinear({comparison})) continue;
      const auto [common, rest] = common_factor(Polynomial::of(comparison[0]));
      if (!common.empty() && rest.monomials().size() > 1)
        add_once(facts, tactics::fact("sign", {logic::multiply(common), scaled_term(rest)}));
      continue;
    }
    if (names.empty() && !logic::has_nonlinear({comparison})) continue;
    const Polynomial stated = Polynomial::of(comparison[0] - comparison[1]);
    Polynomial written_out = stated;
    for (const auto& [monomial, coefficient] : stated.monomials()) {
      if (monomial.size() == 1 && names.contains(monomial[0]))
        written_out = std::move(written_out) - names.at(monomial[0]) * Polynomial(coefficient);
    }
    if (written_out.monomials().size() > most_factored_monomials) continue;
    const auto [common, rest] = common_factor(written_out);
    if (common.empty() || rest.monomials().size() < 2) continue;
    const Term factor = logic::multiply(common);
    for (const Term& root : completed_squares(rest)) {
      add_once(facts, tactics::fact("square", {root}));
      for (const Term& side : {factor, -factor})
        add_once(facts, tactics::fact("nonnegative", {side, root * root}));
    }
    if (stated.degree() < 2) add_once(facts, tactics::fact("sign", {factor, scaled_term(rest)}));
  }
  return facts;
}

}  // namespace pagoda::planner
