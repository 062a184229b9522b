// Finds what to branch on. By Kronecker's theorem, a polyhedron that is unbounded in all other rational
// directions has int points wherever it is thick, once these directions have int values.
#include "logic/polynomial.hpp"
#include "planner/irrationals.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner {
namespace {

using logic::Monomial;
using logic::Op;
using logic::Polynomial;
using logic::Sort;
using logic::Term;
using logic::Terms;

// Those that rise along no ray on which none falls.
std::vector<Polynomial> bounded_forms(std::vector<Polynomial> forms, const Terms& multipliers,
                                      const Search& search) {
  std::map<Monomial, Term> names;
  const auto slope = [&](const Polynomial& form) {
    Terms parts = {logic::real(0)};
    for (const auto& [monomial, coefficient] : form.monomials()) {
      const Term name = logic::variable("x" + std::to_string(names.size()), Sort::real);
      parts.push_back(logic::real(coefficient) * names.try_emplace(monomial, name).first->second);
    }
    return logic::add(parts);
  };
  logic::Goal ray;
  for (const Polynomial& form : forms) {
    for (const Term& multiplier : multipliers)
      ray.assume(logic::less_equal(logic::real(0), slope(form * Polynomial::of(multiplier))));
  }
  while (!forms.empty()) {
    const Term rises = logic::less_equal(logic::real(1), logic::add(mapped(forms, slope)));
    const Outcome outcome = search.solve(ray.assuming(rises), tuning::kLeastQuery);
    if (!outcome.model) break;
    const auto is_rising = [&](const Polynomial& form) {
      return outcome.model->evaluate(slope(form)).value() > 0;
    };
    if (std::erase_if(forms, is_rising) == 0) break;
  }
  return forms;
}

// Gaussian elimination of the monomials that are no ints. A row with none left is a rational form.
std::vector<logic::Linear> rational_combinations(const std::vector<Polynomial>& rows) {
  std::vector<logic::Linear> found;
  std::vector<std::pair<Monomial, Polynomial>> pivots;
  for (Polynomial row : rows) {
    for (const auto& [pivot, earlier] : pivots) {
      if (const auto entry = row.monomials().find(pivot); entry != row.monomials().end())
        row = row - earlier * Polynomial(entry->second);
    }
    const auto real = std::ranges::find_if(
        row.monomials(), [](const auto& entry) { return logic::multiply(entry.first).sort() == Sort::real; });
    if (real != row.monomials().end()) {
      pivots.emplace_back(real->first, row * Polynomial(1 / real->second));
    } else if (!row.is_zero()) {
      logic::Linear sum;
      for (const auto& [monomial, coefficient] : row.monomials())
        sum.add(logic::multiply(monomial), coefficient);
      const mpq_class content = sum.content() * sgn(sum.coefficients.begin()->second);
      for (auto& [part, coefficient] : sum.coefficients) coefficient /= content;
      found.push_back(sum);
    }
  }
  return found;
}

// A basis of all the int forms that the rows span: x + y and x - y give x and y. Euclid's algorithm changes
// the unknowns, of which `meanings` keeps track, until each row has just one that no earlier row has.
Terms lattice_basis(std::vector<logic::Linear> rows) {
  logic::Substitution meanings;
  Terms used;
  const auto meaning = [&](const Term& unknown) -> Term& {
    return meanings.try_emplace(unknown, unknown).first->second;
  };
  for (const logic::Linear& row : rows) {
    for (;;) {
      std::vector<std::pair<mpq_class, Term>> open;
      for (const auto& [unknown, coefficient] : row.coefficients) {
        if (!is_in(unknown, used)) open.emplace_back(abs(coefficient), unknown);
      }
      if (open.size() == 1) used.push_back(open[0].second);
      if (open.size() < 2) break;
      std::ranges::sort(open);
      const Term& small = open[0].second;
      const Term& large = open[1].second;
      const mpz_class times = logic::round_down(row.coefficients.at(large) / row.coefficients.at(small));
      meaning(small) = meaning(small) + logic::integer(times) * meaning(large);
      for (logic::Linear& other : rows) {
        if (other.coefficients.contains(small)) other.add(large, -times * other.coefficients.at(small));
      }
    }
  }
  return mapped(used, meaning);
}

}  // namespace

Polynomial varying_part(const Term& form) {
  const Polynomial whole = Polynomial::of(form);
  Polynomial varying;
  for (const auto& [monomial, coefficient] : whole.monomials()) {
    if (!monomial.empty() && !monomial.back().is(Op::algebraic)) varying.add(monomial, coefficient);
  }
  return varying;
}

Terms bounded_directions(const Terms& forms, const Term& root, const Terms& multipliers,
                         const Search& search) {
  std::vector<Polynomial> bounded = bounded_forms(mapped(forms, varying_part), multipliers, search);
  std::ranges::stable_sort(bounded, {}, [](const Polynomial& form) { return form.monomials().size(); });
  std::vector<Polynomial> rows;
  for (const Polynomial& form : bounded) append(rows, {form, form * Polynomial::of(root)});
  const std::vector<logic::Linear> rational = rational_combinations(rows);
  Terms directions;
  for (const logic::Linear& sum : rational) add_once(directions, sum.term(Sort::integer));
  for (const Term& direction : lattice_basis(rational)) add_once(directions, direction);
  return directions;
}

}  // namespace pagoda::planner
