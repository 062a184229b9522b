#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/value.hpp"

namespace pagoda::model::unbounded {

using Unknown = size_t;  // an integer that a binder ranges over

// A linear form with integer coefficients, none of them 0.
struct Linear {
  std::map<Unknown, Number> coefficients;
  Number constant;

  static Linear of(Unknown unknown) { return {{{unknown, 1}}, 0}; }
  Linear plus(const Linear& other, const Number& times = 1) const;
  Linear shifted(const Number& amount) const { return {coefficients, constant + amount}; }
  Linear negated() const { return Linear().plus(*this, -1); }
  // The form that is >= 0 just where this one is not.
  Linear complement() const { return negated().shifted(-1); }
};

// Thrown where a step would be exact if the unknown were split by its residue.
struct NeedResidues {
  Unknown unknown = 0;
  Number modulus;
};

// The integer points where some linear forms are all >= 0.
class Region {
 public:
  Region with(const Linear& nonnegative) const;
  std::vector<Linear> constraints() const;

  // False only if it has no point. Exact once no unknown is left.
  bool may_have_points() const;
  // Bounds that the form cannot pass, where some are found.
  std::pair<std::optional<Number>, std::optional<Number>> bounds(const Linear& form) const;

  // The region is `rest`, with the unknown at least each of `lows` and at most each of `highs`.
  struct Slices;
  Slices slice(Unknown unknown) const;
  // Just the points of the other unknowns that some value of this one extends.
  Region without(Unknown unknown) const;

 private:
  void add(const Linear& nonnegative);
  Region shadow(Unknown unknown) const;
  Region shadow_onto(std::optional<Unknown> kept) const;

  std::map<std::map<Unknown, Number>, Number> constants_;  // the tightest for each direction
  bool empty_ = false;
};

struct Region::Slices {
  std::vector<Linear> lows;
  std::vector<Linear> highs;
  Region rest;
};

}  // namespace pagoda::model::unbounded
