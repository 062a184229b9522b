#include "logic/polynomial.hpp"

#include "logic/node.hpp"
#include "logic/traverse.hpp"

namespace pagoda::logic {
namespace {

constexpr size_t most_monomials = 20000;
constexpr size_t highest_degree = 256;
constexpr size_t largest_converted_term = 1000000;

Term scaled_term(const Term& term, const mpq_class& coefficient) {
  if (coefficient == 1) return term;
  Terms factors = term.is(Op::multiply) ? term.arguments() : Terms{term};
  factors.insert(factors.begin(), number(coefficient, term.sort()));
  return make_node(Op::multiply, term.sort(), std::move(factors));
}

}  // namespace

Linear Linear::of(const Term& term) {
  number_sort({term});
  Linear result;
  result.add(term, 1);
  return result;
}

void Linear::add(const Term& term, const mpq_class& factor) {
  const Terms& parts = term.arguments();
  if (term.is_constant() && factor == 1) {
    constant += term.value();
  } else if (term.is_constant()) {
    constant += factor * term.value();
  } else if (term.is(Op::add)) {
    for (const Term& part : parts) add(part, factor);
  } else if (term.is(Op::multiply) && parts[0].is_constant()) {
    add(parts.size() == 2 ? parts[1]
                          : make_node(Op::multiply, term.sort(), Terms(parts.begin() + 1, parts.end())),
        factor * parts[0].value());
  } else if (const auto [entry, is_new] = coefficients.try_emplace(term, factor);
             (is_new ? entry->second : entry->second += factor) == 0) {
    coefficients.erase(entry);
  }
}

Term Linear::term(Sort sort) const {
  Terms parts;
  if (constant != 0 || coefficients.empty()) parts.push_back(number(constant, sort));
  for (const auto& [part, coefficient] : coefficients) {
    if (part.sort() != sort) {
      Linear converted{.coefficients = {}, .constant = constant};
      for (const auto& [other, factor] : coefficients) converted.add(convert(other, sort), factor);
      return converted.term(sort);
    }
    if (coefficient != 0) parts.push_back(scaled_term(part, coefficient));
  }
  if (parts.size() < 2) return parts.empty() ? number(0, sort) : parts[0];
  return make_node(Op::add, sort, std::move(parts));
}

mpq_class Linear::content() const {
  mpz_class top = 0;
  mpz_class bottom = 1;
  for (const auto& [part, coefficient] : coefficients) {
    top = gcd(top, coefficient.get_num());
    bottom = lcm(bottom, coefficient.get_den());
  }
  return top == 0 ? mpq_class(1) : mpq_class(top, bottom);
}

std::optional<Term> as_integer(const Term& term) {
  if (term.sort() == Sort::integer) return term;
  if (term.is(Op::to_real)) return term[0];
  if (term.is_constant() && term.value().get_den() == 1) return integer(term.value().get_num());
  if ((!term.is(Op::add) && !term.is(Op::multiply)) || term.size() > largest_converted_term)
    return std::nullopt;
  Terms parts = term.arguments();
  for (Term& part : parts) {
    const auto whole = as_integer(part);
    if (!whole) return std::nullopt;
    part = *whole;
  }
  return rebuild(term, parts);
}

Polynomial Polynomial::of(const Term& term) {
  number_sort({term});
  if (term.is_constant()) return Polynomial(term.value());
  if (term.is(Op::to_real)) return of(term[0]);
  Polynomial result(term.is(Op::multiply) ? 1 : 0);
  if (term.is(Op::add)) {
    for (const Term& part : term.arguments()) result = std::move(result) + of(part);
  } else if (term.is(Op::multiply)) {
    for (const Term& part : term.arguments()) result = result * of(part);
  } else {
    result.add({term}, 1);
  }
  return result;
}

void Polynomial::add(const Monomial& monomial, const mpq_class& coefficient) {
  if (coefficient == 0) return;
  for (auto first = monomial.begin(); first != monomial.end() && first->is(Op::algebraic); ++first) {
    const std::vector<mpz_class>& vanishing = first->node().root->coefficients;
    const auto degree = std::ssize(vanishing) - 1;
    if (std::count(first, monomial.end(), *first) < degree) continue;
    Monomial lower = monomial;
    const auto place = first - monomial.begin();
    lower.erase(lower.begin() + place, lower.begin() + place + degree);
    for (size_t i = 0; i + 1 < vanishing.size(); ++i) {
      add(lower, -coefficient * vanishing[i] / vanishing.back());
      lower.insert(lower.begin() + place, *first);
    }
    return;
  }
  accumulate(monomial, coefficient);
  if (monomials().size() > most_monomials || monomial.size() > highest_degree) {
    throw Unsupported("a polynomial is too large");
  }
}

size_t Polynomial::degree() const {
  size_t result = 0;
  for (const auto& [monomial, coefficient] : monomials()) result = std::max(result, monomial.size());
  return result;
}

std::vector<Polynomial> Polynomial::coefficients_in(const Term& factor) const {
  std::vector<Polynomial> result(1);
  for (const auto& [monomial, coefficient] : monomials()) {
    Monomial rest = monomial;
    const size_t exponent = std::erase(rest, factor);
    result.resize(std::max(result.size(), exponent + 1));
    result[exponent].add(rest, coefficient);
  }
  return result;
}

Term Polynomial::term(Sort sort) const {
  Terms parts = {number(0, sort)};
  for (const auto& [monomial, coefficient] : monomials()) {
    Terms factors = monomial;
    factors.push_back(number(coefficient, sort));
    parts.push_back(multiply(factors));
  }
  return convert(logic::add(parts), sort);
}

Monomial Polynomial::product(const Monomial& a, const Monomial& b) {
  Monomial both;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

Term expand(const Term& term) {
  if (!term.has(Op::multiply)) return term;
  return rewrite(term, [](const Term& part) {
    const auto is_sum = [](const Term& factor) { return factor.is(Op::add); };
    if (!part.is(Op::multiply) || std::ranges::none_of(part.arguments(), is_sum)) {
      return part;
    }
    try {
      return Polynomial::of(part).term(part.sort());
    } catch (const Unsupported&) {
      return part;
    }
  });
}

std::optional<Term> solve_for(const Term& variable, const Term& equation) {
  if (!equation.is(Op::equal) || equation[0].sort() != variable.sort()) return std::nullopt;
  if (variable.sort() == Sort::boolean) {
    const Term& other = equation[equation[0] == variable ? 1 : 0];
    if ((equation[0] != variable && equation[1] != variable) || contains(other, variable))
      return std::nullopt;
    return other;
  }
  const Term difference = equation[0] - equation[1];
  const Linear parts = Linear::of(difference);
  const auto own = parts.coefficients.find(variable);
  if (own == parts.coefficients.end()) return std::nullopt;
  if (variable.sort() == Sort::integer && abs(own->second) != 1) return std::nullopt;
  Term value = variable - difference * number(1 / own->second, variable.sort());
  if (contains(value, variable)) return std::nullopt;
  return value;
}

}  // namespace pagoda::logic
