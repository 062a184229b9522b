#include "algebra/number.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <variant>

#include "algebra/flint.hpp"
#include "algebra/polynomial.hpp"
#include "support/lists.hpp"

namespace pagoda::algebra {

// A minimal polynomial, and an enclosure of one of its roots.
using Qqbar = Flint<qqbar_struct>;

// A rational that is not a small integer, or an irrational.
struct Number::Large {
  std::variant<mpq_class, Qqbar> value;

  static Number number(const Qqbar& value);
  static Qqbar qqbar(const Number& number);
};

namespace {

using Large = Number::Large;

constexpr slong kMostDegree = 256;
constexpr slong kMostHeightBits = 100000;
constexpr size_t kMostConjugatePolynomials = 16;
constexpr Work kIrrationalStep = 5;  // times the degree of each operand
constexpr size_t kMostNumberBits = size_t{1} << 20;
constexpr size_t kMostUnpricedBits = 1024;
constexpr Work kRationalBit = 0.002;  // more in a fraction, whose gcd is slower than linear
constexpr int64_t kLeastSmall = std::numeric_limits<int64_t>::min();

[[noreturn]] void refuse_number() { throw Unsupported("a number passes the limit of 1,048,576 bits"); }

size_t bits_of(const mpq_class& value) {
  return std::max(mpz_sizeinbase(value.get_num_mpz_t(), 2), mpz_sizeinbase(value.get_den_mpz_t(), 2));
}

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
  return mapped(product.coefficients(), [](const Number& coefficient) { return coefficient.rational(); });
}

bool both_small(const Number& a, const Number& b) { return a.is_small() && b.is_small(); }

template <class OnRationals, class OnIrrationals>
Number combine_large(const Number& a, const Number& b, OnRationals on_rationals,
                     OnIrrationals on_irrationals) {
  if (a.is_rational() && b.is_rational()) {
    const mpq_class result = on_rationals(a.rational(), b.rational());
    const auto bits = static_cast<Work>(bits_of(result));
    if (bits > kMostUnpricedBits)
      spend(kRationalBit * bits * (result.get_den() == 1 ? 1 : std::sqrt(bits / kMostUnpricedBits)));
    return Number(result);
  }
  const Qqbar x = Large::qqbar(a);
  const Qqbar y = Large::qqbar(b);
  if (qqbar_binop_within_limits(x, y, kMostDegree, kMostHeightBits) == 0) refuse_algebraic();
  spend(kIrrationalStep * static_cast<Work>(qqbar_degree(x) * qqbar_degree(y)));
  const Qqbar result = new_qqbar();
  on_irrationals(result, x, y);
  return Large::number(result);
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

Number::Number(const mpz_class& value) : Number(mpq_class(value)) {}

Number::Number(const mpq_class& value) {
  mpq_class reduced = value;
  if (reduced.get_den() != 1) reduced.canonicalize();
  if (reduced.get_den() == 1 && reduced.get_num().fits_slong_p()) {
    small_ = reduced.get_num().get_si();
    return;
  }
  if (bits_of(reduced) > kMostNumberBits) refuse_number();
  large_ = std::make_shared<const Large>(Large{std::move(reduced)});
}

bool Number::is_rational() const { return is_small() || std::holds_alternative<mpq_class>(large_->value); }

bool Number::is_integer() const {
  return is_small() || (is_rational() && std::get<mpq_class>(large_->value).get_den() == 1);
}

mpz_class Number::integer() const { return rational().get_num(); }

mpq_class Number::rational() const {
  return is_small() ? mpq_class(small_) : std::get<mpq_class>(large_->value);
}

int Number::sign() const {
  const auto order = *this <=> Number();
  return order < 0 ? -1 : static_cast<int>(order > 0);
}

size_t Number::hash() const {
  if (is_small()) return static_cast<size_t>(small_);
  constexpr unsigned long kPrime = 18446744073709551557UL;
  const auto parts =
      is_rational() ? Integers{rational().get_num(), rational().get_den()} : minimal_polynomial();
  size_t result = 0;
  for (const mpz_class& part : parts) result = result * 1000003 + mpz_fdiv_ui(part.get_mpz_t(), kPrime);
  return result;
}

Number operator+(const Number& a, const Number& b) {
  int64_t sum = 0;
  if (both_small(a, b) && !__builtin_add_overflow(a.small_, b.small_, &sum)) return sum;
  return combine_large(a, b, std::plus<>(), qqbar_add);
}

Number operator-(const Number& a, const Number& b) {
  int64_t difference = 0;
  if (both_small(a, b) && !__builtin_sub_overflow(a.small_, b.small_, &difference)) return difference;
  return combine_large(a, b, std::minus<>(), qqbar_sub);
}

Number operator*(const Number& a, const Number& b) {
  int64_t product = 0;
  if (both_small(a, b) && !__builtin_mul_overflow(a.small_, b.small_, &product)) return product;
  return combine_large(a, b, std::multiplies<>(), qqbar_mul);
}

Number operator/(const Number& a, const Number& b) {
  if (b == 0) throw InternalError("an unchecked division by zero");
  return combine_large(a, b, std::divides<>(), qqbar_div);
}

Number operator-(const Number& a) { return Number() - a; }

bool operator==(const Number& a, const Number& b) {
  if (a.is_small() || b.is_small()) return both_small(a, b) && a.small_ == b.small_;
  return (a <=> b) == 0;
}

std::strong_ordering operator<=>(const Number& a, const Number& b) {
  if (both_small(a, b)) return a.small_ <=> b.small_;
  if (a.is_rational() && b.is_rational()) return cmp(a.rational(), b.rational()) <=> 0;
  return qqbar_cmp_re(Large::qqbar(a), Large::qqbar(b)) <=> 0;
}

Number abs(const Number& a) { return a.sign() < 0 ? -a : a; }

mpz_class round_down(const mpq_class& value) {
  mpz_class result;
  mpz_fdiv_q(result.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return result;
}

Number power(const Number& base, const Number& exponent) {
  if (!exponent.is_integer()) throw InternalError("an exponent is no int");
  if (exponent.sign() < 0) return power(Number(1) / base, -exponent);
  if (exponent == 0) return 1;
  if (base == 0 || base == 1) return base;
  if (base == -1) return modulo(exponent, 2) == 0 ? 1 : -1;
  if (exponent > Number(kMostNumberBits)) refuse_number();
  Number result = 1;
  Number square = base;
  for (int64_t rest = exponent.small(); rest > 0; rest /= 2) {
    if (rest % 2 == 1) result = result * square;
    if (rest > 1) square = square * square;
  }
  return result;
}

Number floor_divide(const Number& a, const Number& b) {
  if (!both_small(a, b) || a.small() == kLeastSmall || b.small() == 0) return floor(a / b);
  const bool rounded_up = a.small() % b.small() != 0 && (a.small() < 0) != (b.small() < 0);
  return a.small() / b.small() - (rounded_up ? 1 : 0);
}

Number modulo(const Number& a, const Number& b) {
  if (!both_small(a, b) || a.small() == kLeastSmall || b.small() == 0) return a - floor_divide(a, b) * b;
  const int64_t remainder = a.small() % b.small();
  return remainder != 0 && (remainder < 0) != (b.small() < 0) ? remainder + b.small() : remainder;
}

Number gcd(const Number& a, const Number& b) {
  if (both_small(a, b) && a.small() != kLeastSmall && b.small() != kLeastSmall) {
    return std::gcd(a.small(), b.small());
  }
  return Number(mpz_class(::gcd(a.integer(), b.integer())));
}

Number bitwise_xor(const Number& a, const Number& b) {
  if (both_small(a, b)) return a.small() ^ b.small();
  return Number(mpz_class(a.integer() ^ b.integer()));
}

std::vector<Number> Number::real_roots(const std::vector<Number>& coefficients) {
  if (coefficients.size() > kMostDegree) refuse_algebraic();
  const bool is_own_multiple =
      std::ranges::all_of(coefficients, [](const Number& each) { return each.is_rational(); });
  std::vector<Number> roots = complex_roots(rational_multiple(coefficients));
  std::erase_if(roots, [&](const Number& root) {
    return qqbar_is_real(Large::qqbar(root)) == 0 || (!is_own_multiple && evaluate(coefficients, root) != 0);
  });
  sort_unique(roots);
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
