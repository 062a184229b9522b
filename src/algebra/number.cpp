#include "algebra/number.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "algebra/large.hpp"
#include "support/errors.hpp"
#include "support/work.hpp"

namespace pagoda::algebra {
namespace {

constexpr size_t kMostNumberBits = size_t{1} << 20;
constexpr size_t kMostUnpricedBits = 1024;
constexpr Work kRationalBit = 0.002;
constexpr int64_t kLeastSmall = std::numeric_limits<int64_t>::min();

[[noreturn]] void refuse_number() { throw Unsupported("a number passes the limit of 1,048,576 bits"); }

size_t bits_of(const mpq_class& value) {
  return std::max(mpz_sizeinbase(value.get_num_mpz_t(), 2), mpz_sizeinbase(value.get_den_mpz_t(), 2));
}

bool both_small(const Number& a, const Number& b) { return a.is_small() && b.is_small(); }

template <class Operation>
Number combine_large(const Number& a, const Number& b, Operation operation, QqbarOperation on_irrationals) {
  if (!a.is_rational() || !b.is_rational()) return combine_irrationals(a, b, on_irrationals);
  const mpq_class result = operation(a.rational(), b.rational());
  if (bits_of(result) > kMostUnpricedBits) spend(kRationalBit * static_cast<Work>(bits_of(result)));
  return Number(result);
}

}  // namespace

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
  return qqbar_cmp_re(Number::Large::qqbar(a), Number::Large::qqbar(b)) <=> 0;
}

Number abs(const Number& a) { return a.sign() < 0 ? -a : a; }

mpz_class round_down(const mpq_class& value) {
  mpz_class result;
  mpz_fdiv_q(result.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return result;
}

Number power(const Number& base, const Number& exponent) {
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

}  // namespace pagoda::algebra
