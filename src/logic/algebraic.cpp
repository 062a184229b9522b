#include "logic/algebraic.hpp"

#include <algorithm>
#include <utility>

#include "logic/node.hpp"
#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "support/errors.hpp"

namespace pagoda::logic {
namespace {

constexpr size_t highest_root_degree = 16;
constexpr int most_refinements = 4000;

// In one variable, from the constant term up, with no leading zero.
using Dense = std::vector<mpq_class>;

Dense trimmed(Dense p) {
  while (!p.empty() && p.back() == 0) p.pop_back();
  return p;
}

mpq_class value_at(const Dense& p, const mpq_class& x) {
  mpq_class result = 0;
  for (size_t i = p.size(); i-- > 0;) result = result * x + p[i];
  return result;
}

Dense minus_product(Dense a, const Dense& b, const Dense& c) {
  a.resize(std::max(a.size(), b.size() + c.size()));
  for (size_t i = 0; i < b.size(); ++i) {
    for (size_t j = 0; j < c.size(); ++j) a[i + j] -= b[i] * c[j];
  }
  return trimmed(a);
}

// The quotient and the remainder.
std::pair<Dense, Dense> long_division(Dense a, const Dense& b) {
  Dense quotient(a.size());
  while (a.size() >= b.size()) {
    Dense step(a.size() - b.size() + 1);
    step.back() = quotient[step.size() - 1] = a.back() / b.back();
    a = minus_product(a, step, b);
  }
  return {trimmed(quotient), a};
}

std::vector<Dense> sturm_chain(const Dense& p) {
  std::vector<Dense> chain = {p, {}};
  for (size_t i = 1; i < p.size(); ++i) chain[1].emplace_back(p[i] * i);
  while (!chain.back().empty()) {
    chain.push_back(minus_product({}, long_division(chain[chain.size() - 2], chain.back()).second, {1}));
  }
  chain.pop_back();
  return chain;
}

size_t sign_changes(const std::vector<Dense>& chain, const mpq_class& x) {
  size_t changes = 0;
  int last = 0;
  for (const Dense& p : chain) {
    const int sign = sgn(value_at(p, x));
    if (sign * last < 0) ++changes;
    if (sign != 0) last = sign;
  }
  return changes;
}

// A polynomial in one algebraic constant, whose value can be enclosed as tightly as needed.
class FieldElement {
 public:
  static std::optional<FieldElement> of(const Term& term) {
    if (!is_ground(term) || !term.has(Op::algebraic)) return std::nullopt;
    const Terms roots = collect({term}, Op::algebraic);
    if (roots.size() != 1) return std::nullopt;
    return FieldElement(term, roots[0]);
  }

  // The first answer that `decide` gives for an interval around the value.
  template <class Result, class Decide>
  std::optional<Result> narrow(const Decide& decide) {
    for (int step = 0; step < most_refinements; ++step) {
      mpq_class low = 0;
      mpq_class high = 0;
      for (size_t i = value_.size(); i-- > 0;) {
        const auto [least, most] = std::pair<mpq_class, mpq_class>(
            std::minmax<mpq_class>({low * low_, low * high_, high * low_, high * high_}));
        low = least + value_[i];
        high = most + value_[i];
      }
      if (std::optional<Result> result = decide(low, high)) return result;
      const mpq_class middle = (low_ + high_) / 2;
      (sgn(value_at(vanishing_, middle)) == sgn(value_at(vanishing_, low_)) ? low_ : high_) = middle;
      // Only a polynomial that is not minimal lets a value be rational, where this might never end.
      if (step == 64 && !inverse()) break;
    }
    return std::nullopt;
  }

  std::optional<Term> inverse() const {
    Dense a = vanishing_;
    Dense b = value_;
    Dense a_factor;
    Dense b_factor = {1};  // b = b_factor * value, modulo the vanishing polynomial
    while (b.size() > 1) {
      const auto [quotient, rest] = long_division(a, b);
      a = std::exchange(b, rest);
      a_factor = std::exchange(b_factor, minus_product(a_factor, quotient, b_factor));
    }
    if (b.empty()) return std::nullopt;
    Polynomial result;
    for (size_t i = 0; i < b_factor.size(); ++i) result.add(Monomial(i, root_), b_factor[i] / b[0]);
    return result.term(Sort::real);
  }

 private:
  FieldElement(const Term& term, const Term& root) : root_(root) {
    const Root& place = *root.node().root;
    vanishing_.assign(place.coefficients.begin(), place.coefficients.end());
    low_ = place.low;
    high_ = place.high;
    for (const Polynomial& part : Polynomial::of(term).coefficients_in(root)) {
      value_.push_back(part.constant().value());
    }
    value_ = trimmed(value_);
  }

  Term root_;
  Dense vanishing_;
  Dense value_;
  mpq_class low_;
  mpq_class high_;
};

}  // namespace

Term algebraic(const std::vector<mpz_class>& coefficients, size_t index) {
  const Dense p(coefficients.begin(), coefficients.end());
  if (p.size() < 2 || p.back() == 0 || p.size() > highest_root_degree + 1) {
    throw Unsupported("an algebraic constant needs a degree from 1 to 16");
  }
  const std::vector<Dense> chain = sturm_chain(p);
  mpq_class high = 1;
  for (const mpq_class& coefficient : p) high += abs(coefficient);
  mpq_class low = -high;
  const size_t at_start = sign_changes(chain, low);
  const auto roots_up_to = [&](const mpq_class& x) { return at_start - sign_changes(chain, x); };
  if (chain.back().size() != 1 || index >= roots_up_to(high))
    throw Unsupported("there is no such simple root");
  if (p.size() == 2) return real(-p[0] / p[1]);

  while (roots_up_to(high) - roots_up_to(low) > 1 || value_at(p, low) == 0 || high - low > 1) {
    const mpq_class middle = (low + high) / 2;
    (roots_up_to(middle) <= index ? low : high) = middle;
  }
  if (value_at(p, high) == 0) return real(high);
  Node node{.op = Op::algebraic, .sort = Sort::real, .name = std::to_string(index)};
  for (const mpz_class& coefficient : coefficients) node.name += " " + coefficient.get_str();
  node.root = std::make_shared<const Root>(Root{coefficients, low, high});
  return intern(std::move(node));
}

Root root_of(const Term& algebraic) { return *algebraic.node().root; }

std::optional<int> exact_sign(const Term& term) {
  if (term.is_constant()) return sgn(term.value());
  auto element = FieldElement::of(term);
  if (!element) return std::nullopt;
  return element->narrow<int>([](const mpq_class& low, const mpq_class& high) {
    return sgn(low) == sgn(high) ? std::optional(sgn(low)) : std::nullopt;
  });
}

std::optional<mpz_class> exact_floor(const Term& term) {
  if (term.is_constant()) return round_down(term.value());
  auto element = FieldElement::of(term);
  if (!element) return std::nullopt;
  return element->narrow<mpz_class>([](const mpq_class& low, const mpq_class& high) {
    return round_down(low) == round_down(high) ? std::optional(round_down(low)) : std::nullopt;
  });
}

std::optional<Term> exact_inverse(const Term& term) {
  if (term.is_constant()) return term.value() == 0 ? std::nullopt : std::optional(real(1 / term.value()));
  const auto element = FieldElement::of(term);
  return element ? element->inverse() : std::nullopt;
}

}  // namespace pagoda::logic
