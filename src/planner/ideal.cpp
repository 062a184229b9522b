#include "planner/ideal.hpp"

namespace pagoda::planner {
namespace {

using logic::Monomial;
using logic::Polynomial;

constexpr size_t most_ideal_steps = 600;
constexpr size_t most_row_monomials = 60;

// The factors of a that b lacks.
Polynomial excess(const Monomial& a, const Monomial& b, const mpq_class& coefficient) {
  Monomial rest;
  std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(rest));
  Polynomial result;
  result.add(rest, coefficient);
  return result;
}

std::optional<Monomial> defined_unknown(const Polynomial& value) {
  for (const auto& [monomial, coefficient] : value.monomials()) {
    if (monomial.size() != 1 || abs(coefficient) != 1) continue;
    const logic::Term& unknown = monomial[0];
    const auto reads = [&](const auto& entry) { return is_in(unknown, entry.first); };
    if (std::ranges::count_if(value.monomials(), reads) == 1) return monomial;
  }
  return std::nullopt;
}

Monomial highest_monomial(const Polynomial& value) {
  Monomial highest;
  for (const auto& [monomial, coefficient] : value.monomials()) {
    if (monomial.size() >= highest.size()) highest = monomial;
  }
  return highest;
}

}  // namespace

void Ideal::Row::subtract(const Row& other, const Polynomial& times) {
  value = std::move(value) - other.value * times;
  for (const auto& [place, cofactor] : other.cofactors)
    cofactors[place] = std::move(cofactors[place]) - cofactor * times;
}

Ideal::Ideal(const std::vector<Polynomial>& generators) {
  for (size_t i = 0; i < generators.size(); ++i) waiting_.push_back({generators[i], {{i, Polynomial(1)}}});
}

bool Ideal::reduce_once(Row& row) const {
  for (const Row& rule : basis_) {
    for (const auto& [monomial, coefficient] : row.value.monomials()) {
      if (!std::ranges::includes(monomial, rule.lead)) continue;
      const mpz_class times = logic::round_down(coefficient / rule.leading());
      if (times == 0) continue;
      row.subtract(rule, excess(monomial, rule.lead, times));
      return true;
    }
  }
  return false;
}

void Ideal::reduce(Row& row) {
  while (++steps_ < most_ideal_steps && row.value.monomials().size() <= most_row_monomials &&
         reduce_once(row))
    continue;
}

void Ideal::insert(Row row) {
  reduce(row);
  if (row.value.is_zero() || row.value.monomials().size() > most_row_monomials) return;
  const std::optional<Monomial> defined = defined_unknown(row.value);
  row.defines = defined.has_value();
  row.lead = defined.value_or(highest_monomial(row.value));
  if (row.leading() < 0) row.subtract(Row(row), Polynomial(2));
  std::erase_if(basis_, [&](const Row& old) {
    const auto is_reducible = [&](const auto& entry) {
      return (row.defines || entry.first == old.lead) && std::ranges::includes(entry.first, row.lead) &&
             abs(entry.second) >= row.leading();
    };
    if (old.defines || std::ranges::none_of(old.value.monomials(), is_reducible)) return false;
    waiting_.push_back(old);
    return true;
  });
  for (const Row& old : basis_) {
    if (old.defines || row.defines) continue;
    const size_t degree = old.lead.size() + excess(row.lead, old.lead, 1).degree();
    const bool are_apart =
        degree == old.lead.size() + row.lead.size() && (old.leading() == 1 || row.leading() == 1);
    if (!are_apart)
      overlaps_.emplace(degree, old.leading() < row.leading() ? std::pair(row, old) : std::pair(old, row));
  }
  basis_.push_back(std::move(row));
}

// Cancels as much of the first row's lead as a multiple of the second can.
bool Ideal::queue_overlap() {
  if (overlaps_.empty()) return false;
  const auto [a, b] = std::move(overlaps_.extract(overlaps_.begin()).mapped());
  Row row;
  row.subtract(a, excess(b.lead, a.lead, -1));
  row.subtract(b, excess(a.lead, b.lead, logic::round_down(a.leading() / b.leading())));
  waiting_.push_back(std::move(row));
  return true;
}

std::optional<Ideal::Cofactors> Ideal::express(const Polynomial& wanted) {
  Row rest{Polynomial() - wanted};
  while (steps_ < most_ideal_steps) {
    if (waiting_.empty()) {
      reduce(rest);
      if (rest.value.is_zero()) return rest.cofactors;
      if (!queue_overlap()) break;
    }
    Row next = std::move(waiting_.front());
    waiting_.pop_front();
    insert(std::move(next));
  }
  return std::nullopt;
}

std::optional<mpz_class> Ideal::least_constant() {
  if (express(Polynomial(1))) return 1;
  const auto constant = std::ranges::find_if(basis_, [](const Row& row) { return row.lead.empty(); });
  return constant == basis_.end() ? std::nullopt : std::optional<mpz_class>(constant->leading().get_num());
}

}  // namespace pagoda::planner
