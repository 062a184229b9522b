#pragma once

#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A term, with a price that grows with its size and with how seldom its operators are of use.
struct Priced {
  Term term;
  int cost = 0;
};
using PricedTerms = std::vector<Priced>;

PricedTerms priced(const Terms& terms, int cost);
Terms terms_of(const PricedTerms& terms);
// The cheapest first, without null terms and repeats.
PricedTerms cheapest(PricedTerms terms, size_t most);

// Enumerates terms over given atoms of any types. Its constants and functions are the spec's own.
//
//   form   = atom | atom + atom | atom - atom | k * atom + k
//   number = atom | form ^ 2 | abs(form) | 1 / form | form % k | k ^ atom | atom // k | f(atom) | atom OP
//   atom test   = atom == member | form < 0 | form == 0 | form % k == r
class Grammar {
 public:
  explicit Grammar(const Samples& samples);

  PricedTerms forms(const PricedTerms& atoms) const;
  // No sum is among them, since algebra finds those.
  PricedTerms numbers(const PricedTerms& atoms) const;
  PricedTerms tests(const PricedTerms& atoms) const;
  // Powers with these exponents, whose bases are constants or other atoms.
  PricedTerms powers(const PricedTerms& exponents, const PricedTerms& bases) const;

 private:
  const model::Spec& spec_;
  std::vector<int64_t> constants_;  // small ones, from 2 up
};

}  // namespace pagoda::discover
