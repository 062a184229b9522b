// The builders of numbers.
#include <algorithm>

#include "logic/node.hpp"
#include "logic/polynomial.hpp"
#include "support/errors.hpp"

namespace pagoda::logic {
namespace {

constexpr long most_written_out_factors = 16;
constexpr size_t most_factors = 20000;
constexpr long most_power_bits = 1 << 20;

struct Factors {
  mpq_class constant = 1;
  Terms others;

  void include(const Term& factor) {
    if (factor.is_constant()) {
      constant *= factor.value();
    } else if (factor.is(Op::multiply)) {
      for (const Term& part : factor.arguments()) include(part);
    } else {
      others.push_back(factor);
    }
  }

  // So that (2a - 2b) * c and 2 * (a - b) * c are one term.
  void take_out_contents() {
    for (Term& factor : others) {
      if (!factor.is(Op::add)) continue;
      const Linear parts = Linear::of(factor);
      mpq_class content = parts.content();
      if (factor.sort() == Sort::integer) content = gcd(content.get_num(), parts.constant.get_num());
      if (parts.coefficients.begin()->second < 0) content = -content;
      if (content == 1) continue;
      Linear reduced;
      reduced.add(factor, 1 / content);
      factor = reduced.term(factor.sort());
      constant *= content;
    }
  }

  void multiply_out_algebraics() {
    const auto first =
        std::partition(others.begin(), others.end(), [](const Term& t) { return !is_ground(t); });
    const Terms ground(first, others.end());
    const auto reducible = [&](const Term& factor) {
      return factor.is(Op::add) ||
             std::ranges::count(ground, factor) >= std::ssize(factor.node().root->coefficients) - 1;
    };
    if (ground.size() < 2 || std::ranges::none_of(ground, reducible)) return;
    others.erase(first, others.end());
    Polynomial product(1);
    for (const Term& factor : ground) product = product * Polynomial::of(factor);
    include(product.term(Sort::real));
  }
};

mpz_class remainder_of(const mpz_class& a, const mpz_class& b) {
  return a - b * round_down(mpq_class(a) / b);
}

bool has_factor(const Term& term, const Term& factor) {
  const Terms& parts = term.arguments();
  return term == factor || (term.is(Op::multiply) && is_in(factor, parts));
}

// A sum with x in place of each x % d whose divisor d `is_multiple` of the modulus at hand.
Linear without_inner_remainders(const Term& sum, const std::function<bool(const Term&)>& is_multiple) {
  const Linear parts = Linear::of(sum);
  Linear result{.coefficients = {}, .constant = parts.constant};
  for (const auto& [part, coefficient] : parts.coefficients) {
    result.add(part.is(Op::modulo) && is_multiple(part[1]) ? part[0] : part, coefficient);
  }
  return result;
}

Term modulo_constant(const Term& a, const mpz_class& modulus) {
  const Linear parts = without_inner_remainders(a, [&](const Term& divisor) {
    return divisor.is_constant() && divisor.value().get_num() % modulus == 0;
  });
  Linear reduced{.coefficients = {}, .constant = remainder_of(parts.constant.get_num(), modulus)};
  for (const auto& [part, coefficient] : parts.coefficients) {
    const mpz_class residue = remainder_of(coefficient.get_num(), modulus);
    reduced.add(part, mpz_class(2 * residue > modulus ? residue - modulus : residue));
  }
  Term rest = reduced.term(Sort::integer);
  return rest.is_constant() ? rest : make_node(Op::modulo, Sort::integer, {rest, integer(modulus)});
}

Term floor_divide_constant(const Term& a, const mpz_class& divisor) {
  const Linear parts = Linear::of(a);
  Linear whole{.coefficients = {}, .constant = round_down(parts.constant / divisor)};
  Linear rest{.coefficients = {}, .constant = parts.constant - whole.constant * divisor};
  for (const auto& [part, coefficient] : parts.coefficients) {
    if (coefficient.get_num() % divisor == 0) {
      whole.add(part, coefficient / divisor);
    } else {
      rest.add(part, coefficient);
    }
  }
  if (!rest.coefficients.empty()) {
    whole.add(make_node(Op::floor_divide, Sort::integer, {rest.term(Sort::integer), integer(divisor)}), 1);
  }
  return whole.term(Sort::integer);
}

bool is_small_power(const Term& base, const mpz_class& exponent) {
  if (base.is_constant()) {
    const mpz_class digits = abs(base.value().get_num()) * base.value().get_den();
    return exponent * mpz_sizeinbase(digits.get_mpz_t(), 2) <= most_power_bits;
  }
  return exponent <= (is_ground(base) ? 4096 : most_written_out_factors);
}

Term power_by_squaring(const Term& base, unsigned long exponent) {
  if (exponent == 0) return number(1, base.sort());
  const Term half = power_by_squaring(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : multiply({half, half, base});
}

}  // namespace

Term add(const Terms& parts) {
  const Sort sort = number_sort(parts);
  Linear total;
  for (const Term& part : parts) total.add(convert(part, sort), 1);
  return total.term(sort);
}

Term multiply(const Terms& parts) {
  const Sort sort = number_sort(parts);
  Factors factors;
  for (const Term& part : parts) factors.include(convert(part, sort));
  if (factors.others.size() > most_factors) throw Unsupported("a product has more than 20000 factors");
  if (sort == Sort::real) factors.multiply_out_algebraics();
  if (factors.constant == 0 || factors.others.empty()) return number(factors.constant, sort);
  Term product = factors.others[0];
  if (factors.others.size() > 1) {
    factors.take_out_contents();
    std::ranges::sort(factors.others);
    product = make_node(Op::multiply, sort, factors.others);
  }
  if (factors.constant == 1) return product;
  Linear scaled;
  scaled.add(product, factors.constant);
  return scaled.term(sort);
}

Term operator+(const Term& a, const Term& b) { return add({a, b}); }
Term operator-(const Term& a) { return multiply({integer(-1), a}); }
Term operator*(const Term& a, const Term& b) { return multiply({a, b}); }

Term operator-(const Term& a, const Term& b) {
  const Sort sort = number_sort({a, b});
  Linear difference = Linear::of(convert(a, sort));
  difference.add(convert(b, sort), -1);
  return difference.term(sort);
}

Term divide(const Term& a, const Term& b) {
  const Term top = to_real(a);
  const Term bottom = to_real(b);
  if (top.is_number(0) || bottom.is_number(0)) return real(0);
  if (const auto inverse = exact_inverse(bottom)) return top * *inverse;
  return make_node(Op::divide, Sort::real, {top, bottom});
}

Term floor_divide(const Term& a, const Term& b) {
  check_sort(a, Sort::integer);
  check_sort(b, Sort::integer);
  if (a.is_number(0) || b.is_number(0)) return integer(0);
  if (!b.is_constant()) {
    if (Linear::of(b).coefficients.begin()->second < 0) return floor_divide(-a, -b);
    return make_node(Op::floor_divide, Sort::integer, {a, b});
  }
  return b.value() < 0 ? floor_divide(-a, -b) : floor_divide_constant(a, b.value().get_num());
}

Term modulo(const Term& a, const Term& b) {
  check_sort(a, Sort::integer);
  check_sort(b, Sort::integer);
  if (b.is_number(0)) return a;
  if (b.is_constant()) return b.value() < 0 ? -modulo(-a, -b) : modulo_constant(a, b.value().get_num());
  Linear parts = without_inner_remainders(a, [&](const Term& divisor) { return divisor == b; });
  std::erase_if(parts.coefficients, [&](const auto& entry) { return has_factor(entry.first, b); });
  const Term rest = parts.term(Sort::integer);
  return rest.is_number(0) || rest == b ? integer(0) : make_node(Op::modulo, Sort::integer, {rest, b});
}

Term power(const Term& base, const Term& exponent) {
  const Sort sort = number_sort({base});
  check_sort(exponent, Sort::integer);
  if (base.is_number(1)) return base;
  if (base.is_number(-1)) {
    Term sign = conditional(equal(modulo(exponent, integer(2)), integer(0)), -base, base);
    return sort == Sort::real ? sign : conditional(less(exponent, integer(0)), integer(1), sign);
  }
  if (exponent.is_constant()) {
    const mpz_class count = exponent.value().get_num();
    if (count < 0) return sort == Sort::integer ? integer(1) : divide(real(1), power(base, -exponent));
    if (is_small_power(base, count)) return power_by_squaring(base, count.get_ui());
  }
  return make_node(Op::power, sort, {base, exponent});
}

Term bitwise_xor(const Terms& parts) {
  mpz_class constant = 0;
  Terms flat;
  for (const Term& part : parts) {
    check_sort(part, Sort::integer);
    for (const Term& piece : part.is(Op::bitwise_xor) ? part.arguments() : Terms{part}) {
      if (piece.is_constant()) {
        constant ^= piece.value().get_num();
      } else {
        flat.push_back(piece);
      }
    }
  }
  std::ranges::sort(flat);
  Terms odd;
  if (constant != 0) odd.push_back(integer(constant));
  for (const Term& piece : flat) {
    if (!odd.empty() && odd.back() == piece) {
      odd.pop_back();
    } else {
      odd.push_back(piece);
    }
  }
  if (odd.size() < 2) return odd.empty() ? integer(0) : odd[0];
  return make_node(Op::bitwise_xor, Sort::integer, std::move(odd));
}

Term gcd(const Term& a, const Term& b) {
  check_sort(a, Sort::integer);
  check_sort(b, Sort::integer);
  if (b < a) return gcd(b, a);
  if (b.is_constant()) return integer(gcd(a.value().get_num(), b.value().get_num()));
  if (a.is_number(0) || a == b) return absolute(b);
  if (a.is_number(1) || a.is_number(-1)) return integer(1);
  return make_node(Op::gcd, Sort::integer, {a, b});
}

Term floor(const Term& a) {
  if (number_sort({a}) == Sort::integer) return a;
  if (const auto value = exact_floor(a)) return integer(*value);
  const Linear parts = Linear::of(a);
  const Term denominator = integer(lcm(parts.content().get_den(), parts.constant.get_den()));
  if (const auto numerator = as_integer(denominator * a)) return floor_divide(*numerator, denominator);
  return make_node(Op::floor, Sort::integer, {a});
}

Term to_real(const Term& a) {
  if (a && a.sort() == Sort::real) return a;
  check_sort(a, Sort::integer);
  if (a.is_constant()) return real(a.value());
  if (!a.is(Op::add) && !a.is(Op::multiply)) return make_node(Op::to_real, Sort::real, {a});
  Terms parts = a.arguments();
  for (Term& part : parts) part = to_real(part);
  return rebuild(a, parts);
}

}  // namespace pagoda::logic
