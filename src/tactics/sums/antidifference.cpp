#include "tactics/sums/antidifference.hpp"

namespace pagoda::tactics::sums {

using logic::Polynomial;

namespace {

Polynomial binomial(size_t n, size_t k) {
  mpz_class result;
  mpz_bin_uiui(result.get_mpz_t(), n, k);
  return Polynomial(result);
}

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

// The coefficient of y^d in ratio * q(y + 1) - q(y) is (ratio - 1) q[d] + ratio * sum(j > d: C(j, d) q[j]).
// From the top down, that fixes q[d], or q[d + 1] if the ratio is 1.
std::vector<Polynomial> antidifference(const std::vector<Polynomial>& p, const Term& ratio) {
  const bool is_flat = ratio.is_number(1);
  const Polynomial r = Polynomial::of(ratio);
  std::vector<Polynomial> q(p.size() + 1);
  for (size_t d = p.size(); d-- > 0;) {
    Polynomial left = p[d];
    for (size_t j = d + 1; j < q.size(); ++j) left = left - r * binomial(j, d) * q[j];
    if (is_flat) {
      q[d + 1] = left * Polynomial(mpq_class(1, d + 1));
    } else {
      q[d] = left * Polynomial::of(logic::divide(logic::real(1), ratio - logic::real(1)));
    }
  }
  return q;
}

Polynomial evaluate(const std::vector<Polynomial>& coefficients, const Term& at) {
  const Polynomial x = Polynomial::of(at);
  Polynomial value;
  for (size_t d = coefficients.size(); d-- > 0;) value = value * x + coefficients[d];
  return value;
}

}  // namespace pagoda::tactics::sums
