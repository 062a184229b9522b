#include "solution/symbolic/expansion.hpp"

#include <algorithm>

#include "elaborate/build.hpp"

namespace pagoda::solution {
namespace {

constexpr int64_t highest_power = 6;
constexpr size_t most_division_steps = 60;

Expansion single(const Monomial& monomial, const Number& coefficient) {
  Expansion result;
  result.add(monomial, coefficient);
  return result;
}

Expansion atom(const ExprPtr& expr) { return single({{key_of(expr), expr}}, 1); }

Expansion expand_power(const ExprPtr& expr) {
  const ExprPtr& base = expr->operands[0];
  const Expansion exponent = Expansion::of(expr->operands[1]);
  if (const auto times = exponent.constant(); times && *times >= 0 && *times <= highest_power) {
    Expansion result(1);
    for (int64_t i = 0; i < times->small(); ++i) result = result * Expansion::of(base);
    return result;
  }
  // 2^(k + 1) is twice 2^k.
  const auto offset = exponent.monomials().find({});
  const bool splits = offset != exponent.monomials().end() && value_of(base) && *value_of(base) != 0 &&
                      abs(offset->second) <= highest_power &&
                      (offset->second > 0 || expr->type == elaborate::real_type);
  if (!splits) return atom(apply(Op::power, {base, exponent.expr()}));
  return Expansion(power(*value_of(base), offset->second)) *
         atom(apply(Op::power, {base, (exponent - Expansion(offset->second)).expr()}));
}

ExprPtr product_of(const Monomial& monomial, const Number& coefficient) {
  ExprPtr product = number(coefficient);
  for (auto first = monomial.begin(); first != monomial.end();) {
    const auto times = std::count(first, monomial.end(), *first);
    product = product * (times == 1 ? first->expr : apply(Op::power, {first->expr, number(times)}));
    first += times;
  }
  return product;
}

}  // namespace

Expansion Expansion::of(const ExprPtr& expr) {
  const Exprs& parts = expr->operands;
  if (const auto value = value_of(expr)) return Expansion(*value);
  switch (expr->op) {
    case Op::to_real: return of(parts[0]);
    case Op::negate: return Expansion() - of(parts[0]);
    case Op::add: return of(parts[0]) + of(parts[1]);
    case Op::subtract: return of(parts[0]) - of(parts[1]);
    case Op::multiply: return of(parts[0]) * of(parts[1]);
    case Op::power: return expand_power(expr);
    case Op::divide:
      if (const auto divisor = value_of(parts[1]); divisor && *divisor != 0)
        return of(parts[0]) * Expansion(Number(1) / *divisor);
      return atom(expr);
    default: return atom(expr);
  }
}

Monomial Expansion::product(const Monomial& a, const Monomial& b) {
  Monomial result;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
  return result;
}

ExprPtr Expansion::expr() const {
  std::vector<std::pair<Monomial, Number>> terms(monomials().begin(), monomials().end());
  std::ranges::stable_sort(terms, std::greater(), [](const auto& term) { return term.first.size(); });
  const auto positive = std::ranges::find_if(terms, [](const auto& term) { return term.second > 0; });
  if (positive != terms.end()) std::rotate(terms.begin(), positive, positive + 1);
  return sum_of(mapped(terms, [](const auto& term) { return product_of(term.first, term.second); }));
}

size_t Expansion::degree() const {
  size_t most = 0;
  for (const auto& term : monomials()) most = std::max(most, term.first.size());
  return most;
}

bool Expansion::has_whole_coefficients() const {
  return std::ranges::all_of(monomials(), [](const auto& term) { return term.second.is_integer(); });
}

Exprs Expansion::atoms() const {
  Exprs all;
  for (const auto& term : monomials()) {
    for (const Atom& factor : term.first) add_new(all, factor.expr);
  }
  return all;
}

std::pair<Expansion, Expansion> Expansion::divided_by(const Expansion& divisor) const {
  const auto [lead, scale] = *std::ranges::max_element(
      divisor.monomials(), {}, [](const auto& term) { return std::pair(term.first.size(), term.first); });
  Expansion quotient;
  Expansion rest = *this;
  for (size_t step = 0; step < most_division_steps; ++step) {
    const auto term = std::ranges::find_if(rest.monomials(), [&lead = lead](const auto& each) {
      return std::includes(each.first.begin(), each.first.end(), lead.begin(), lead.end());
    });
    if (term == rest.monomials().end()) break;
    Monomial factor;
    std::set_difference(term->first.begin(), term->first.end(), lead.begin(), lead.end(),
                        std::back_inserter(factor));
    const Expansion part = single(factor, term->second / scale);
    quotient = quotient + part;
    rest = rest - part * divisor;
  }
  return {quotient, rest};
}

std::optional<std::vector<Expansion>> Expansion::in_powers_of(const Binder& binder) const {
  std::vector<Expansion> coefficients(1);
  const std::string key = key_of(local(binder));
  for (auto [monomial, coefficient] : monomials()) {
    Monomial rest = monomial;
    const size_t times = std::erase_if(rest, [&](const Atom& factor) { return factor.key == key; });
    if (std::ranges::any_of(rest, [&](const Atom& factor) { return reads(factor.expr, {binder}); }))
      return std::nullopt;
    coefficients.resize(std::max(coefficients.size(), times + 1));
    coefficients[times].add(rest, coefficient);
  }
  return coefficients;
}

std::optional<Number> constant_difference(const ExprPtr& a, const ExprPtr& b) {
  return (Expansion::of(a) - Expansion::of(b)).constant();
}

void solve(const Exprs& patterns, const Exprs& targets, const Binders& binders, Substitution& found) {
  for (size_t i = 0; i < patterns.size(); ++i) {
    const ExprPtr pattern = rewritten(patterns[i], [&](const ExprPtr& part) {
      return part->op == Op::local && found.contains(part->index) ? found.at(part->index) : nullptr;
    });
    Binders open = binders;
    std::erase_if(open,
                  [&](const Binder& each) { return found.contains(each.slot) || !reads(pattern, {each}); });
    if (open.size() != 1) continue;
    if (pattern->op == Op::local) {
      found[open[0].slot] = targets[i];
      continue;
    }
    if (pattern->type != elaborate::int_type) continue;
    const bool wraps = pattern->op == Op::modulo;
    const auto powers = Expansion::of(wraps ? pattern->operands[0] : pattern).in_powers_of(open[0]);
    const auto slope = powers && powers->size() == 2 ? (*powers)[1].constant() : std::nullopt;
    if (!slope || abs(*slope) != 1) continue;
    const ExprPtr value = ((Expansion::of(targets[i]) - (*powers)[0]) * Expansion(*slope)).expr();
    found[open[0].slot] = wraps ? mod(value, pattern->operands[1]) : value;
  }
}

Exprs factors_of(const ExprPtr& expr, const Exprs& candidates) {
  Expansion rest = Expansion::of(expr);
  Exprs divisors = rest.atoms();
  append(divisors, candidates);
  Exprs factors;
  for (const ExprPtr& candidate : divisors) {
    const Expansion divisor = Expansion::of(candidate);
    while (divisor.degree() > 0 && rest.degree() >= divisor.degree()) {
      const auto [quotient, remainder] = rest.divided_by(divisor);
      if (!remainder.is_zero() || (rest.has_whole_coefficients() && !quotient.has_whole_coefficients()))
        break;
      factors.push_back(candidate);
      rest = quotient;
    }
  }
  factors.insert(rest.constant() ? factors.begin() : factors.end(), rest.expr());
  return factors;
}

ExprPtr with_squares_completed(const ExprPtr& expr) {
  Expansion rest = Expansion::of(expr);
  if (rest.degree() != 2) return nullptr;
  Exprs squares;
  for (const ExprPtr& each : rest.atoms()) {
    const Atom unknown{key_of(each), each};
    const auto square = rest.monomials().find({unknown, unknown});
    if (square == rest.monomials().end()) continue;
    const Number scale = square->second;
    const Expansion linear = rest.divided_by(atom(each)).first - single({unknown}, scale);
    const Expansion base = atom(each) + linear * Expansion(Number(1) / (scale * 2));
    squares.push_back(number(scale) * apply(Op::power, {base.expr(), number(2)}));
    rest = rest - base * base * Expansion(scale);
  }
  return squares.empty() ? nullptr : sum_of(squares) + rest.expr();
}

}  // namespace pagoda::solution
