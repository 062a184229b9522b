#pragma once

#include <gmpxx.h>

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pagoda::algebra {

// Where a list stands for a polynomial, it holds the coefficients from the constant term up.
using Integers = std::vector<mpz_class>;
using Rationals = std::vector<mpq_class>;

// An exact real algebraic number. Equal numbers have one representation, and small integers are cheap.
// An operation whose result would pass the size limits throws Unsupported.
class Number {
 public:
  Number() = default;
  Number(int64_t value) : small_(value) {}  // NOLINT(google-explicit-constructor)
  explicit Number(const mpz_class& value);
  explicit Number(const mpq_class& value);

  // The distinct real roots of a nonzero polynomial, ascending.
  static std::vector<Number> real_roots(const std::vector<Number>& coefficients);
  // Reads what `text` writes, and decimals such as 0.25.
  static std::optional<Number> parse(std::string_view text);

  bool is_small() const { return !large_; }  // an integer that fits int64_t
  int64_t small() const { return small_; }
  bool is_integer() const;
  bool is_rational() const;
  mpz_class integer() const;
  mpq_class rational() const;
  Integers minimal_polynomial() const;  // coprime, and the last is positive
  size_t root_index() const;            // among the real roots of that, from 0

  int sign() const;
  double approximate() const;
  std::string text() const;     // exact and canonical: 7, -1/3, or root(2; -1, 1, 1), the 2nd real root
  std::string display() const;  // for people: 7, -1/3, (-1 + √5)/2, or ≈1.3247
  size_t hash() const;

  friend Number operator+(const Number& a, const Number& b);
  friend Number operator-(const Number& a, const Number& b);
  friend Number operator*(const Number& a, const Number& b);
  friend Number operator/(const Number& a, const Number& b);  // exact; b is not 0
  friend Number operator-(const Number& a);
  friend bool operator==(const Number& a, const Number& b);
  friend std::strong_ordering operator<=>(const Number& a, const Number& b);

  struct Large;

 private:
  int64_t small_ = 0;
  std::shared_ptr<const Large> large_;
};

mpz_class round_down(const mpq_class& value);

Number abs(const Number& a);
Number floor(const Number& a);
Number power(const Number& base, const Number& exponent);  // an integer exponent; not 0 to a negative one

// On integers. Division rounds down, the remainder takes the divisor's sign, and the divisor is not 0.
Number floor_divide(const Number& a, const Number& b);
Number modulo(const Number& a, const Number& b);
Number gcd(const Number& a, const Number& b);
Number bitwise_xor(const Number& a, const Number& b);  // neither is negative

// Works within the field of x, so it is far quicker than Horner's rule and meets no limit on degree.
Number value_at(const Rationals& polynomial, const Number& x);
// The q of least degree for which p q is 1 modulo `modulus`; none if they have a common factor.
std::optional<Rationals> inverse_modulo(const Rationals& p, const Rationals& modulus);

}  // namespace pagoda::algebra
