#pragma once

#include <map>

#include "model/scope/interval.hpp"
#include "model/type.hpp"

namespace pagoda::model::scope {

// A polynomial with some coefficient from each interval. Its variables are the distances of unknowns, named
// by their ranges, from a finite end. Unlike an interval, it knows that `n * n - n` rises with n.
using Expansion = std::map<std::vector<const Interval*>, Interval>;

// All that an expression's value may be.
struct Estimate {
  Interval range = {};  // of a number, a bool or a position; for a bag or a sequence, of its size
  std::optional<Type::Kind> collection = {};
  std::vector<Estimate> items = {};  // each of its items fits one of these
  bool is_listed = false;            // there is one of these for each item, in order for a sequence
  bool is_watched = false;           // see Estimator::met
  Expansion expansion = {};          // empty if only the range is known

  static Estimate of(const Value& value, const Type& type);
  std::optional<Value> only_value() const;
};

std::optional<Values> only_values(const std::vector<Estimate>& estimates);

// The unknown with an expansion, which holds for as long as its range stays as it is.
Estimate expanded(const Estimate& unknown);
Estimate either(const Estimate& a, const Estimate& b);
Estimate operator+(const Estimate& a, const Estimate& b);
Estimate operator-(const Estimate& a, const Estimate& b);
Estimate operator*(const Estimate& a, const Estimate& b);

}  // namespace pagoda::model::scope
