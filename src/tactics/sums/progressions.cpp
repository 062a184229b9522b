#include "tactics/sums/closed_form.hpp"

namespace pagoda::tactics::sums {

using logic::Polynomial;

namespace {

Term ratio_of(const Term& variable, const Terms& powers) {
  Terms factors = {logic::real(1)};
  for (const Term& power : powers) {
    require(power.is(Op::power) && !logic::contains(power[0], variable), "a term has no closed form");
    const std::optional<Affine> exponent = affine_in(variable, power[1]);
    require(exponent && abs(exponent->slope) <= 64, "an exponent is not linear");
    factors.push_back(logic::power(logic::to_real(power[0]), logic::integer(exponent->slope)));
  }
  return logic::expand(logic::multiply(factors));
}

}  // namespace

std::optional<Affine> affine_in(const Term& variable, const Term& term) {
  if (term.sort() != Sort::integer) return std::nullopt;
  logic::Linear linear = logic::Linear::of(term);
  const auto found = linear.coefficients.find(variable);
  if (found == linear.coefficients.end()) return std::nullopt;
  const mpz_class slope = found->second.get_num();
  linear.coefficients.erase(found);
  const Term offset = linear.term(Sort::integer);
  if (logic::contains(offset, variable)) return std::nullopt;
  return Affine{slope, offset};
}

std::vector<Progression> progressions_of(const Term& variable, const Term& term) {
  std::map<Terms, std::vector<Polynomial>> groups;
  const Polynomial polynomial = Polynomial::of(term);
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    size_t degree = 0;
    Terms powers;
    logic::Monomial rest;
    for (const Term& factor : monomial) {
      if (factor == variable) {
        ++degree;
      } else {
        (logic::contains(factor, variable) ? powers : rest).push_back(factor);
      }
    }
    std::vector<Polynomial>& coefficients = groups[powers];
    if (coefficients.size() <= degree) coefficients.resize(degree + 1);
    coefficients[degree].add(rest, coefficient);
  }
  std::vector<Progression> progressions;
  progressions.reserve(groups.size());
  for (const auto& [powers, coefficients] : groups) {
    progressions.push_back({powers, ratio_of(variable, powers), coefficients});
  }
  return progressions;
}

}  // namespace pagoda::tactics::sums
