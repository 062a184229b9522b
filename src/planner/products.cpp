// Chooses facts about products. Most say that the sign of a product of two of the goal's own expressions
// follows from theirs; multiplied out, each is linear in the monomials.
#include <algorithm>

#include "logic/polynomial.hpp"
#include "planner/lemmas.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace {

using logic::Monomial;
using logic::Polynomial;

constexpr size_t most_product_factors = 100;
constexpr size_t most_facts_a_round = 40;
constexpr size_t most_widening_facts = 6;
constexpr long largest_split_modulus = 4;

Monomial joined(const Monomial& a, const Monomial& b) {
  Monomial both;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

Monomial without(Monomial monomial, const Term& factor) {
  monomial.erase(std::find(monomial.begin(), monomial.end(), factor));
  return monomial;
}

std::set<Monomial> products_in(const Terms& expanded) {
  std::set<Monomial> found;
  for (const Term& product : logic::collect(expanded, Op::multiply)) {
    if (!logic::is_nonlinear(product)) continue;
    const Polynomial polynomial = Polynomial::of(product);
    for (const auto& [monomial, coefficient] : polynomial.monomials()) {
      if (monomial.size() > 1) found.insert(monomial);
    }
  }
  return found;
}

Term term_of(const Polynomial& polynomial) {
  const Term real = polynomial.term(Sort::real);
  return logic::as_integer(real).value_or(real);
}

class ProductFacts {
 public:
  ProductFacts(const Terms& literals, const Terms& formulas, LinearModel& model)
      : model_(model),
        literals_(literals),
        known_(products_in(formulas)),
        relied_on_(products_in({logic::expand(logic::logical_and(literals))})) {
    for (const Monomial& monomial : known_) in_products_.insert(monomial.begin(), monomial.end());
  }

  Terms choose() {
    std::vector<Monomial> wrong;
    std::ranges::copy_if(relied_on_, std::back_inserter(wrong), [&](const Monomial& monomial) {
      return value_of(monomial) != true_value(monomial);
    });
    if (wrong.empty()) return {};
    add_residue_facts(wrong);
    gather_factors(wrong);
    add_sign_facts(0, most_facts_a_round);
    if (!facts_.empty()) return facts_;
    add_sign_facts(3, most_widening_facts);
    for (const Monomial& monomial : wrong) add_tangent(monomial);
    return facts_;
  }

 private:
  struct Factor {
    Term term;
    Polynomial polynomial;
    mpq_class value;
    bool is_equation = false;  // the goal says that it is 0
  };

  const mpq_class& value_of(const Monomial& monomial) {
    const auto [entry, is_new] = values_.try_emplace(monomial);
    if (is_new) entry->second = model_.number(logic::multiply(monomial));
    return entry->second;
  }

  mpq_class true_value(const Monomial& monomial) {
    mpq_class product = 1;
    for (const Term& factor : monomial) product *= value_of({factor});
    return product;
  }

  void add_factor(const Term& term) {
    if (term.is_constant() || factors_.size() >= most_product_factors) return;
    if (seen_factors_.contains(-term) || !seen_factors_.insert(term).second) return;
    Polynomial polynomial = Polynomial::of(term);
    const auto touches_products = [&](const auto& entry) {
      return std::ranges::any_of(entry.first, [&](const Term& t) { return in_products_.contains(t); });
    };
    if (std::ranges::none_of(polynomial.monomials(), touches_products)) return;
    const bool is_equation = is_in(logic::equal(term, logic::integer(0)), literals_);
    factors_.push_back({term, std::move(polynomial), model_.number(term), is_equation});
  }

  // An int that is not 0 is at least 1 away from it.
  void add_with_step(const Term& term, bool strict) {
    const int sign = sgn(model_.number(term));
    add_factor(strict && term.sort() == Sort::integer ? term - logic::integer(sign) : term);
  }

  void gather_factors(const std::vector<Monomial>& wrong) {
    const Terms comparisons = logic::collect(literals_, logic::is_comparison);
    for (const Term& comparison : comparisons) {
      add_with_step(comparison[0] - comparison[1], model_(comparison).is_false());
    }
    Terms bases;
    for (const Monomial& monomial : wrong) {
      for (const Term& factor : monomial)
        bases.insert(bases.end(), {factor, logic::multiply(without(monomial, factor))});
    }
    for (const Term& comparison : comparisons) add_cofactors(Polynomial::of(comparison[0]), bases);
    for (const Term& product : logic::collect(literals_, Op::multiply)) {
      if (logic::is_nonlinear(product)) append(bases, product.arguments());
    }
    add_differences(wrong, bases);
    for (const Term& base : bases) {
      add_with_step(base, true);
      add_factor(base);
    }
    for (const Term& base : bases) {
      if (abs(model_.number(base)) > 1 && base.sort() == Sort::integer) {
        add_factor(base - logic::integer(2 * sgn(model_.number(base))));
      }
    }
  }

  // In a*m + b*m + c, what m is multiplied by.
  void add_cofactors(const Polynomial& polynomial, Terms& bases) const {
    for (const Term& factor : in_products_) {
      const std::vector<Polynomial> parts = polynomial.coefficients_in(factor);
      if (parts.size() == 2 && parts[1].monomials().size() > 1) bases.push_back(term_of(parts[1]));
    }
  }

  // a - b, where a*m and b*m both occur.
  void add_differences(const std::vector<Monomial>& wrong, Terms& bases) const {
    for (const Monomial& monomial : wrong) {
      for (const Term& a : monomial) {
        for (const Term& b : in_products_) {
          if (a == b || !relied_on_.contains(joined(without(monomial, a), {b}))) continue;
          bases.push_back(a - b);
          if (relied_on_.contains(joined({a}, {b}))) bases.push_back(a + b);
        }
      }
    }
  }

  // The product's value in the model, and how many of its monomials the solver has not seen.
  std::pair<mpq_class, size_t> product_value(const Factor& a, const Factor& b, size_t most_new) {
    mpq_class total = 0;
    size_t unseen = 0;
    for (const auto& [left, x] : a.polynomial.monomials()) {
      for (const auto& [right, y] : b.polynomial.monomials()) {
        const Monomial both = joined(left, right);
        if (both.size() < 2 || known_.contains(both)) {
          total += x * y * value_of(both);
        } else if (std::ranges::count_if(both, [](const Term& t) { return t.is(Op::algebraic); }) > 1) {
          total += x * y * model_.number(logic::multiply(both));
        } else if (++unseen > most_new) {
          return {0, unseen};
        } else {
          total += x * y * value_of(left) * value_of(right);
        }
      }
    }
    return {total, unseen};
  }

  // Products of low degree first, and among those, products of what the goal itself states.
  void add_sign_facts(size_t most_new, size_t limit) {
    std::vector<std::tuple<size_t, size_t, size_t, int>> broken;
    for (size_t i = 0; i < factors_.size(); ++i) {
      for (size_t j = 0; j <= i; ++j) {
        const auto [value, unseen] = product_value(factors_[i], factors_[j], most_new);
        if (unseen > most_new || sgn(value) == sgn(factors_[i].value) * sgn(factors_[j].value)) continue;
        broken.emplace_back(unseen + factors_[i].polynomial.degree() + factors_[j].polynomial.degree(), i, j,
                            sgn(value));
      }
    }
    std::sort(broken.begin(), broken.end());
    for (const auto& [cost, i, j, sign] : broken) {
      if (facts_.size() < limit) add_sign_fact(factors_[j], factors_[i], sign);
    }
  }

  // The rule that a product with this sign breaks.
  void add_sign_fact(const Factor& a, const Factor& b, int sign) {
    if (a.term == b.term && sign < 0) return facts_.push_back(tactics::fact("square", {a.term}));
    if (a.value != 0 && b.value == 0) return add_sign_fact(b, a, sign);
    const Term right = b.value < 0 ? -b.term : b.term;
    if (a.value != 0) {
      const char* rule = sign == 0 || (a.term * b.term).sort() == Sort::real ? "positive" : "nonnegative";
      return facts_.push_back(tactics::fact(rule, {a.value < 0 ? -a.term : a.term, right}));
    }
    if (a.is_equation || b.is_equation) {
      return facts_.push_back(
          tactics::fact("zero", a.is_equation ? Terms{a.term, b.term} : Terms{b.term, a.term}));
    }
    facts_.push_back(tactics::fact("nonnegative", {(b.value < 0) == (sign < 0) ? -a.term : a.term, right}));
    if (b.value == 0) facts_.push_back(tactics::fact("nonnegative", {sign < 0 ? -a.term : a.term, -right}));
  }

  // This always rules the model out.
  void add_tangent(const Monomial& monomial) {
    const Term rest = logic::multiply(without(monomial, monomial[0]));
    const Term a = monomial[0] - model_(monomial[0]);
    const Term b = rest - model_(rest);
    for (const Term& left : {a, -a}) {
      for (const Term& right : {b, -b}) facts_.push_back(tactics::fact("nonnegative", {left, right}));
    }
    if (monomial.size() > 2) add_tangent(without(monomial, monomial[0]));
  }

  void add_residue_facts(const std::vector<Monomial>& wrong) {
    std::set<Term> moduli;
    for (const Term& remainder : logic::collect(literals_, Op::modulo)) moduli.insert(remainder[1]);
    for (const Term& modulus : moduli) {
      for (const Monomial& monomial : wrong) {
        if (!modulus.is_constant() || logic::multiply(monomial).sort() != Sort::integer) continue;
        const mpq_class error = value_of(monomial) - true_value(monomial);
        if (error.get_num() % modulus.value().get_num() != 0) add_residue_fact(monomial, modulus);
      }
    }
  }

  void add_residue_fact(const Monomial& monomial, const Term& modulus) {
    const Term rest = logic::multiply(without(monomial, monomial[0]));
    Terms residues = {logic::modulo(model_(monomial[0]), modulus)};
    if (modulus.value() <= largest_split_modulus) {
      residues.clear();
      for (long residue = 0; residue < modulus.value(); ++residue)
        residues.push_back(logic::integer(residue));
    }
    for (const Term& residue : residues)
      facts_.push_back(tactics::fact("multiple", {monomial[0] - residue, rest, modulus}));
    if (monomial.size() > 2) add_residue_fact(without(monomial, monomial[0]), modulus);
  }

  LinearModel& model_;
  const Terms& literals_;
  std::set<Monomial> known_;
  std::set<Monomial> relied_on_;
  std::set<Term> in_products_;
  std::map<Monomial, mpq_class> values_;
  std::set<Term> seen_factors_;
  std::vector<Factor> factors_;
  Terms facts_;
};

}  // namespace

Terms product_facts(const Terms& literals, const Terms& formulas, LinearModel& model) {
  return ProductFacts(literals, formulas, model).choose();
}

Terms square_facts(const Terms& formulas) {
  Terms facts;
  for (const Term& product : logic::collect(formulas, Op::multiply)) {
    const auto twice = std::adjacent_find(product.arguments().begin(), product.arguments().end());
    if (twice != product.arguments().end()) facts.push_back(tactics::fact("square", {*twice}));
  }
  return facts;
}

Terms irrationality_facts(const Terms& formulas) {
  std::set<Term> facts;
  for (const Term& comparison : logic::collect(formulas, logic::is_comparison)) {
    if (comparison[0].sort() != Sort::integer || !comparison[0].has(Op::multiply)) continue;
    const Polynomial form = Polynomial::of(comparison[0]);
    std::set<Term> unknowns;
    bool quadratic = true;
    for (const auto& [monomial, coefficient] : form.monomials()) {
      unknowns.insert(monomial.begin(), monomial.end());
      quadratic &= monomial.size() == 2;
    }
    if (!quadratic || unknowns.size() != 2) continue;
    const Term& x = *unknowns.begin();
    const Term& y = *unknowns.rbegin();
    const auto coefficient = [&](const Monomial& monomial) {
      return form.monomials().contains(monomial) ? form.monomials().at(monomial).get_num() : mpz_class(0);
    };
    const mpz_class a = coefficient({x, x});
    const mpz_class b = coefficient({x, y});
    const mpz_class discriminant = b * b - 4 * a * coefficient({y, y});
    if (mpz_perfect_square_p(discriminant.get_mpz_t()) != 0) continue;
    facts.insert(tactics::fact(
        "irrational", {logic::integer(2 * a) * x + logic::integer(b) * y, y, logic::integer(discriminant)}));
  }
  return {facts.begin(), facts.end()};
}

}  // namespace pagoda::planner
