#include "logic/algebraic.hpp"

#include "logic/node.hpp"
#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "support/errors.hpp"

namespace pagoda::logic {
namespace {

using algebra::Number;
using algebra::Rationals;

constexpr size_t highest_root_degree = 16;

// A polynomial in one algebraic constant.
struct FieldElement {
  Term root;
  Rationals coefficients;

  static std::optional<FieldElement> of(const Term& term) {
    if (!is_ground(term) || !term.has(Op::algebraic)) return std::nullopt;
    const Terms roots = collect({term}, Op::algebraic);
    if (roots.size() != 1) return std::nullopt;
    FieldElement element{roots[0], {}};
    for (const Polynomial& part : Polynomial::of(term).coefficients_in(roots[0])) {
      element.coefficients.push_back(part.constant().value());
    }
    return element;
  }

  Number value() const { return value_at(coefficients, root.node().root->value); }
};

bool is_square_free(const algebra::Integers& polynomial) {
  Rationals derivative;
  for (size_t i = 1; i < polynomial.size(); ++i) derivative.emplace_back(polynomial[i] * i);
  return algebra::inverse_modulo(derivative, {polynomial.begin(), polynomial.end()}).has_value();
}

}  // namespace

Term algebraic(const std::vector<mpz_class>& coefficients, size_t index) {
  if (coefficients.size() < 2 || coefficients.back() == 0 || coefficients.size() > highest_root_degree + 1) {
    throw Unsupported("an algebraic constant needs a degree from 1 to 16");
  }
  const auto roots = Number::real_roots(std::vector<Number>(coefficients.begin(), coefficients.end()));
  if (index >= roots.size() || !is_square_free(coefficients))
    throw Unsupported("there is no such simple root");
  const Number& root = roots[index];
  if (coefficients.size() == 2) return real(root.rational());

  // Halves Cauchy's bound, keeping low < root <= high, until no other root is in or at the interval.
  Number high = 1;
  for (const mpz_class& coefficient : coefficients) high = high + abs(Number(coefficient));
  Number low = -high;
  const auto is_rival = [&](const Number& other) { return &other != &root && low <= other && other <= high; };
  while (high - low > 1 || std::ranges::any_of(roots, is_rival)) {
    const Number middle = (low + high) / 2;
    (middle < root ? low : high) = middle;
  }
  if (root == high) return real(high.rational());
  Node node{.op = Op::algebraic, .sort = Sort::real, .name = std::to_string(index)};
  for (const mpz_class& coefficient : coefficients) node.name += " " + coefficient.get_str();
  node.root = std::make_shared<const Root>(Root{coefficients, root, low.rational(), high.rational()});
  return intern(std::move(node));
}

Root root_of(const Term& algebraic) { return *algebraic.node().root; }

std::optional<int> exact_sign(const Term& term) {
  if (term.is_constant()) return sgn(term.value());
  const auto element = FieldElement::of(term);
  return element ? std::optional(element->value().sign()) : std::nullopt;
}

std::optional<mpz_class> exact_floor(const Term& term) {
  if (term.is_constant()) return round_down(term.value());
  const auto element = FieldElement::of(term);
  return element ? std::optional(algebra::floor(element->value()).integer()) : std::nullopt;
}

std::optional<Term> exact_inverse(const Term& term) {
  if (term.is_constant()) return term.value() == 0 ? std::nullopt : std::optional(real(1 / term.value()));
  const auto element = FieldElement::of(term);
  if (!element) return std::nullopt;
  const algebra::Integers& vanishing = element->root.node().root->coefficients;
  const auto inverse = algebra::inverse_modulo(element->coefficients, {vanishing.begin(), vanishing.end()});
  if (!inverse) return std::nullopt;
  Polynomial result;
  for (size_t i = 0; i < inverse->size(); ++i) result.add(Monomial(i, element->root), (*inverse)[i]);
  return result.term(Sort::real);
}

}  // namespace pagoda::logic
