#include "model/scope/interval.hpp"

#include <algorithm>

namespace pagoda::model::scope {
namespace {

using End = std::optional<Number>;

// Past this a lower end takes a smaller exponent, and an upper end is infinite.
constexpr int64_t kLargestExponent = 512;

// An end as (-1, 0), (0, the number) or (1, 0), so that the infinite ones compare too.
using Extended = std::pair<int, Number>;

Extended extended(const End& end, int infinite) { return end ? Extended(0, *end) : Extended(infinite, 0); }

Extended times(const Extended& a, const Extended& b) {
  if (a.first == 0 && b.first == 0) return {0, a.second * b.second};
  return {(a.first + a.second.sign()) * (b.first + b.second.sign()), 0};
}

End finite_end(const Extended& end) { return end.first == 0 ? End(end.second) : End(); }

// Of numbers that all have one sign.
Interval reciprocal(const Interval& a) { return {a.high ? 1 / *a.high : 0, a.low ? 1 / *a.low : 0}; }

Interval each_end(const Interval& a, const auto& rising) {
  return {a.low ? End(rising(*a.low)) : End(), a.high ? End(rising(*a.high)) : End()};
}

}  // namespace

Interval hull(const Interval& a, const Interval& b) { return {least(a, b).low, greatest(a, b).high}; }

Interval common(const Interval& a, const Interval& b) { return {greatest(a, b).low, least(a, b).high}; }

Interval operator-(const Interval& a) {
  return {a.high ? End(-*a.high) : End(), a.low ? End(-*a.low) : End()};
}

Interval operator+(const Interval& a, const Interval& b) {
  return {a.low && b.low ? End(*a.low + *b.low) : End(), a.high && b.high ? End(*a.high + *b.high) : End()};
}

Interval operator*(const Interval& a, const Interval& b) {
  const auto corner = [&](int mine, int other) {
    return times(extended(mine < 0 ? a.low : a.high, mine), extended(other < 0 ? b.low : b.high, other));
  };
  const auto [low, high] = std::minmax({corner(-1, -1), corner(-1, 1), corner(1, -1), corner(1, 1)});
  return {finite_end(low), finite_end(high)};
}

// An absent end compares below every number.
Interval least(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), a.high && b.high ? std::min(a.high, b.high) : std::max(a.high, b.high)};
}

Interval greatest(const Interval& a, const Interval& b) { return -least(-a, -b); }

Interval magnitude(const Interval& a) { return greatest(greatest(a, -a), Interval::point(0)); }

Interval rounded_down(const Interval& a) {
  return each_end(a, [](const Number& end) { return floor(end); });
}

Interval quotient(const Interval& a, const Interval& divisor) { return a * reciprocal(divisor); }

Interval whole_quotient(const Interval& a, const Interval& divisor) {
  const Interval rounded = rounded_down(quotient(a, divisor));
  const bool is_negative = (a * divisor).is_below(Interval::point(0));
  return is_negative ? least(rounded, Interval::point(-1)) : rounded;
}

Interval remainder(const Interval& a, const Interval& divisor) {
  if (!divisor.is_at_least(1)) return -remainder(-a, -divisor);
  const Interval below_divisor{0, (divisor + Interval::point(-1)).high};
  return common(below_divisor, a + -(whole_quotient(a, divisor) * divisor));
}

Interval raised(const Interval& base, const Interval& exponent) {
  const bool is_modest = exponent.is_at_most(Interval::point(kLargestExponent));
  if (is_modest && exponent.is_point()) {
    return each_end(modulo(*exponent.low, 2) == 0 ? magnitude(base) : base,
                    [&](const Number& end) { return power(end, *exponent.low); });
  }
  if (base.is_at_least(1)) {
    return {power(*base.low, std::min(*exponent.low, Number(kLargestExponent))),
            is_modest && base.high ? End(power(*base.high, *exponent.high)) : End()};
  }
  if (Interval::point(0).is_below(base) && base.is_at_most(Interval::point(1)))
    return reciprocal(raised(reciprocal(base), exponent));
  return base.is_at_least(0) ? Interval{0, {}} : Interval{};
}

}  // namespace pagoda::model::scope
