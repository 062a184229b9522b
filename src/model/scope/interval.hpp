#pragma once

#include <optional>

#include "model/value.hpp"

// Interval arithmetic: a result holds every value that the operation gives on values from its operands.
namespace pagoda::model::scope {

// The numbers from `low` to `high` inclusive. An absent end is infinite.
struct Interval {
  std::optional<Number> low = {};
  std::optional<Number> high = {};

  static Interval point(const Number& number) { return {number, number}; }
  bool is_finite() const { return low && high; }
  bool is_point() const { return is_finite() && *low == *high; }
  bool is_empty() const { return is_finite() && *high < *low; }
  bool is_at_least(const Number& number) const { return low && *low >= number; }
  bool is_below(const Interval& other) const { return high && other.low && *high < *other.low; }
  bool is_at_most(const Interval& other) const { return high && other.low && *high <= *other.low; }
  bool meets(const Interval& other) const { return !is_below(other) && !other.is_below(*this); }

  friend bool operator==(const Interval&, const Interval&) = default;
};

Interval hull(const Interval& a, const Interval& b);
Interval common(const Interval& a, const Interval& b);  // may be empty

Interval operator-(const Interval& a);
Interval operator+(const Interval& a, const Interval& b);
Interval operator*(const Interval& a, const Interval& b);
Interval least(const Interval& a, const Interval& b);
Interval greatest(const Interval& a, const Interval& b);
Interval magnitude(const Interval& a);
Interval rounded_down(const Interval& a);
// The divisor does not hold 0. The last two are on ints.
Interval quotient(const Interval& a, const Interval& divisor);
Interval whole_quotient(const Interval& a, const Interval& divisor);
Interval remainder(const Interval& a, const Interval& divisor);
Interval raised(const Interval& base, const Interval& exponent);  // to an int >= 0

}  // namespace pagoda::model::scope
