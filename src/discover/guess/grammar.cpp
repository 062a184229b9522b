#include "discover/guess/grammar.hpp"

#include <unordered_set>

#include "elaborate/build.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_constants = 3;
constexpr int64_t largest_constant = 12;

// What `make` gives for each two of the atoms, priced on top of them.
PricedTerms of_pairs(const PricedTerms& atoms,
                     const std::function<PricedTerms(const Term&, const Term&)>& make) {
  PricedTerms made;
  for (size_t i = 0; i < atoms.size(); ++i) {
    for (size_t j = i + 1; j < atoms.size(); ++j) {
      for (const auto& [term, cost] : make(atoms[i].term, atoms[j].term))
        made.push_back({term, atoms[i].cost + atoms[j].cost + cost});
    }
  }
  return made;
}

PricedTerms of_each(const PricedTerms& atoms, const std::function<PricedTerms(const Term&)>& make) {
  PricedTerms made;
  for (const Priced& atom : atoms) {
    for (const auto& [term, cost] : make(atom.term)) made.push_back({term, atom.cost + cost});
  }
  return made;
}

PricedTerms joined(std::initializer_list<PricedTerms> lists) {
  PricedTerms all;
  for (const PricedTerms& list : lists) append(all, list);
  return cheapest(std::move(all), SIZE_MAX);
}

}  // namespace

PricedTerms priced(const Terms& terms, int cost) {
  return mapped(terms, [&](const Term& term) { return Priced{term, cost}; });
}

Terms terms_of(const PricedTerms& terms) { return mapped(terms, &Priced::term); }

PricedTerms cheapest(PricedTerms terms, size_t most) {
  spend(static_cast<Work>(terms.size()));
  std::ranges::stable_sort(terms, {}, &Priced::cost);
  std::unordered_set<Term, Term::Hash> seen;
  std::erase_if(terms, [&](const Priced& one) {
    return !one.term || seen.size() >= most || !seen.insert(one.term).second;
  });
  return terms;
}

Grammar::Grammar(const Samples& samples) : spec_(*samples.spec()), constants_{2} {
  for (const int64_t numeral : samples.numerals()) {
    if (numeral > 2 && numeral <= largest_constant && constants_.size() < most_constants)
      constants_.push_back(numeral);
  }
}

PricedTerms Grammar::forms(const PricedTerms& atoms) const {
  const auto shifted = [&](const Term& x) {
    PricedTerms made = {{x.is_number() ? x : Term(), 0}, {x + 1, 2}, {x - 1, 2}};
    for (const int64_t k : constants_) append(made, {{x + k, 3}, {x - k, 3}, {k * x + 1, 3}, {k * x - 1, 3}});
    return made;
  };
  return joined({of_each(atoms, shifted), of_pairs(atoms, [](const Term& x, const Term& y) -> PricedTerms {
                   return {{x - y, 0}, {x + y, 2}};
                 })});
}

PricedTerms Grammar::numbers(const PricedTerms& atoms) const {
  const auto of_form = [](const Term& x) -> PricedTerms {
    const bool is_shifted = (x.is(Op::add) || x.is(Op::subtract)) && x.operand(1).is(Op::literal);
    // The square of a shifted atom, and its parity, are sums of simpler terms.
    return {{is_shifted ? Term() : raised(x, 2), 1},
            {absolute(x), is_shifted ? 5 : 2},
            {1 / x, x.is(Op::add) || x.is(Op::subtract) ? 4 : 2},
            {is_shifted ? Term() : x % 2, 3}};
  };
  const auto of_atom = [&](const Term& x) {
    PricedTerms made = {{x.is_number() ? x : Term(), 0}, {raised(x, 3), 4}, {1 / raised(x, 2), 5}};
    for (const int64_t k : constants_) append(made, {{quotient(x, k), 4}, {x % k, 4}});
    for (size_t index = 0; index < spec_.definitions.size(); ++index) {
      const model::Definition& definition = spec_.definitions[index];
      if (definition.arguments.size() != 1 || definition.arguments[0].domain->type != x->type) continue;
      const Term call = elaborate::make_reference(Op::call, definition.body->type, index, {x.expr()}, {});
      made.push_back({call.is_bool() ? indicator(call) : call.is_number() ? call : Term(), 1});
    }
    return made;
  };
  const auto of_two = [](const Term& x, const Term& y) -> PricedTerms {
    return {{x * y, 0},
            {binary(Op::gcd, x, y), 2},
            {binary(Op::maximum, x, y), 2},
            {binary(Op::minimum, x, y), 2},
            {binary(Op::bitwise_xor, x, y), 3},
            {x / y, 3},
            {y / x, 4}};
  };
  return joined(
      {of_each(atoms, of_atom), of_each(forms(atoms), of_form), of_pairs(atoms, of_two), powers(atoms, {})});
}

PricedTerms Grammar::tests(const PricedTerms& atoms) const {
  const auto of_atom = [&](const Term& x) {
    PricedTerms made = priced(tests_of(spec_, x), 0);
    append(made,
           {{less(0, x), 1}, {equal(x, 0), 1}, {less(x, 0), 2}, {equal(x, 1), 2}, {equal(x % 2, 1), 2}});
    for (const int64_t k : constants_)
      append(made, {{related(x, Relation::at_least, k), 3}, {equal(x, k), 4}, {equal(x % k, 0), 4}});
    return made;
  };
  const auto of_two = [](const Term& x, const Term& y) -> PricedTerms {
    return {{related(x, Relation::greater, y), 0},
            {related(x, Relation::unequal, y), 0},
            {less(x, y), 1},
            {equal(x, y), 1},
            {equal((x + y) % 2, 1), 3}};
  };
  return joined({of_each(atoms, of_atom), of_pairs(atoms, of_two)});
}

PricedTerms Grammar::powers(const PricedTerms& exponents, const PricedTerms& bases) const {
  return of_each(exponents, [&](const Term& x) {
    PricedTerms made;
    for (const int64_t k : constants_)
      append(made,
             {{raised(k, x), k == 2 ? 3 : 4}, {raised(numeral(model::Number(1) / k), x), k == 2 ? 4 : 5}});
    for (const auto& [base, cost] : bases) made.push_back({base == x ? Term() : raised(base, x), 2 + cost});
    return made;
  });
}

}  // namespace pagoda::discover
