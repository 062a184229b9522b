// All that a Number asks of FLINT.
#include <algorithm>

#include "algebra/large.hpp"
#include "algebra/polynomial.hpp"
#include "support/errors.hpp"
#include "support/work.hpp"

namespace pagoda::algebra {
namespace {

using Large = Number::Large;

constexpr slong kMostDegree = 256;
constexpr slong kMostHeightBits = 100000;
constexpr size_t kMostConjugatePolynomials = 16;
constexpr Work kIrrationalStep = 5;  // times the degree of each operand

[[noreturn]] void refuse_algebraic() {
  throw Unsupported("an algebraic number passes the limit of degree 256 or 100,000 bits");
}

Qqbar new_qqbar() { return {qqbar_init, qqbar_clear}; }

Flint<fmpq> flint_rational(const mpq_class& value) {
  Flint<fmpq> result(fmpq_init, fmpq_clear);
  fmpq_set_mpq(result, value.get_mpq_t());
  return result;
}

Flint<fmpq_poly_struct> flint_polynomial(const Rationals& coefficients) {
  Flint<fmpq_poly_struct> result(fmpq_poly_init, fmpq_poly_clear);
  slong degree = 0;
  for (const mpq_class& each : coefficients) fmpq_poly_set_coeff_fmpq(result, degree++, flint_rational(each));
  return result;
}

// Roots that are not real, with their repeats, are Numbers only within this file, and are never ordered.
std::vector<Number> complex_roots(const Rationals& coefficients) {
  const auto polynomial = flint_polynomial(coefficients);
  const slong count = fmpq_poly_degree(polynomial);
  if (count < 1) return {};
  const std::shared_ptr<qqbar_struct> all(_qqbar_vec_init(count),
                                          [count](qqbar_ptr items) { _qqbar_vec_clear(items, count); });
  qqbar_roots_fmpq_poly(all.get(), polynomial, QQBAR_ROOTS_UNSORTED);
  std::vector<Number> roots;
  for (slong i = 0; i < count; ++i) {
    const Qqbar root = new_qqbar();
    qqbar_swap(root, all.get() + i);
    roots.push_back(Large::number(root));
  }
  return roots;
}

// The product over every choice of conjugates is fixed by every automorphism, so it is rational.
Rationals rational_multiple(const std::vector<Number>& coefficients) {
  std::vector<Univariate> choices(1);
  for (size_t degree = 0; degree < coefficients.size(); ++degree) {
    const Integers minimal = coefficients[degree].minimal_polynomial();
    if (choices.size() * (minimal.size() - 1) > kMostConjugatePolynomials) refuse_algebraic();
    std::vector<Univariate> longer;
    for (const Number& conjugate : complex_roots({minimal.begin(), minimal.end()})) {
      for (const Univariate& choice : choices) longer.emplace_back(choice).add(degree, conjugate);
    }
    choices = std::move(longer);
  }
  Univariate product = choices[0];
  for (size_t i = 1; i < choices.size(); ++i) product = product * choices[i];
  Rationals multiple;
  for (const Number& coefficient : product.coefficients()) multiple.push_back(coefficient.rational());
  return multiple;
}

}  // namespace

Number Large::number(const Qqbar& value) {
  if (qqbar_is_rational(value) != 0) {
    return Number(mpq_class(-integer_of(QQBAR_COEFFS(value)), integer_of(QQBAR_COEFFS(value) + 1)));
  }
  Number result;
  result.large_ = std::make_shared<const Large>(Large{value});
  return result;
}

Qqbar Large::qqbar(const Number& number) {
  if (!number.is_rational()) return std::get<Qqbar>(number.large_->value);
  Qqbar result = new_qqbar();
  qqbar_set_fmpq(result, flint_rational(number.rational()));
  return result;
}

Number combine_irrationals(const Number& a, const Number& b, QqbarOperation operation) {
  const Qqbar x = Large::qqbar(a);
  const Qqbar y = Large::qqbar(b);
  if (qqbar_binop_within_limits(x, y, kMostDegree, kMostHeightBits) == 0) refuse_algebraic();
  spend(kIrrationalStep * static_cast<Work>(qqbar_degree(x) * qqbar_degree(y)));
  const Qqbar result = new_qqbar();
  operation(result, x, y);
  return Large::number(result);
}

std::vector<Number> Number::real_roots(const std::vector<Number>& coefficients) {
  if (coefficients.size() > kMostDegree) refuse_algebraic();
  const bool is_own_multiple = std::all_of(coefficients.begin(), coefficients.end(),
                                           [](const Number& each) { return each.is_rational(); });
  std::vector<Number> roots = complex_roots(rational_multiple(coefficients));
  std::erase_if(roots, [&](const Number& root) {
    return qqbar_is_real(Large::qqbar(root)) == 0 || (!is_own_multiple && evaluate(coefficients, root) != 0);
  });
  std::sort(roots.begin(), roots.end());
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  return roots;
}

Integers Number::minimal_polynomial() const {
  const Qqbar value = Large::qqbar(*this);
  Integers coefficients;
  for (slong i = 0; i <= qqbar_degree(value); ++i)
    coefficients.push_back(integer_of(QQBAR_COEFFS(value) + i));
  return coefficients;
}

size_t Number::root_index() const {
  const Integers minimal = minimal_polynomial();
  const std::vector<Number> roots = real_roots(std::vector<Number>(minimal.begin(), minimal.end()));
  return static_cast<size_t>(std::find(roots.begin(), roots.end(), *this) - roots.begin());
}

double Number::approximate() const {
  if (is_rational()) return is_small() ? static_cast<double>(small_) : rational().get_d();
  const Flint<arb_struct> ball(arb_init, arb_clear);
  qqbar_get_arb(ball, Large::qqbar(*this), QQBAR_DEFAULT_PREC);
  return arf_get_d(arb_midref(ball), ARF_RND_NEAR);
}

Number floor(const Number& a) {
  if (a.is_rational()) return a.is_integer() ? a : Number(round_down(a.rational()));
  const Flint<fmpz> below(fmpz_init, fmpz_clear);
  qqbar_floor(below, Large::qqbar(a));
  return Number(integer_of(below));
}

Number value_at(const Rationals& polynomial, const Number& x) {
  const Qqbar at = Large::qqbar(x);
  spend(kIrrationalStep * static_cast<Work>(qqbar_degree(at) * qqbar_degree(at)));
  const Qqbar result = new_qqbar();
  qqbar_evaluate_fmpq_poly(result, flint_polynomial(polynomial), at);
  return Large::number(result);
}

std::optional<Rationals> inverse_modulo(const Rationals& p, const Rationals& modulus) {
  const auto divisor = flint_polynomial({});
  const auto inverse = flint_polynomial({});
  fmpq_poly_xgcd(divisor, inverse, flint_polynomial({}), flint_polynomial(p), flint_polynomial(modulus));
  if (fmpq_poly_degree(divisor) != 0) return std::nullopt;
  Rationals coefficients;
  for (slong i = 0; i < inverse->length; ++i) {
    coefficients.emplace_back(integer_of(inverse->coeffs + i), integer_of(inverse->den)).canonicalize();
  }
  return coefficients;
}

}  // namespace pagoda::algebra
