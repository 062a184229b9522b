#include "model/unbounded/region.hpp"

#include <limits>

#include "support/errors.hpp"
#include "support/work.hpp"

namespace pagoda::model::unbounded {
namespace {

constexpr size_t kMostConstraints = 500;
constexpr Work kCoefficient = 0.6;

Number coefficient_in(const Linear& form, Unknown unknown) {
  const auto found = form.coefficients.find(unknown);
  return found == form.coefficients.end() ? Number() : found->second;
}

}  // namespace

Linear Linear::plus(const Linear& other, const Number& times) const {
  Linear sum = shifted(other.constant * times);
  for (const auto& [unknown, coefficient] : other.coefficients) {
    Number& total = sum.coefficients[unknown];
    total = total + coefficient * times;
    if (total == 0) sum.coefficients.erase(unknown);
  }
  return sum;
}

// Dividing by the coefficients' gcd and rounding the constant down loses no integer point.
void Region::add(const Linear& nonnegative) {
  if (nonnegative.coefficients.empty()) {
    empty_ |= nonnegative.constant < 0;
    return;
  }
  spend(kCoefficient * static_cast<Work>(nonnegative.coefficients.size()));
  Number divisor;
  for (const auto& entry : nonnegative.coefficients) divisor = gcd(divisor, entry.second);
  std::map<Unknown, Number> direction = nonnegative.coefficients;
  for (auto& entry : direction) entry.second = floor_divide(entry.second, divisor);
  const Number constant = floor_divide(nonnegative.constant, divisor);
  Number& tightest = constants_.try_emplace(std::move(direction), constant).first->second;
  tightest = std::min(tightest, constant);
  if (constants_.size() > kMostConstraints) throw Unsupported("a binder's range has too many sides");
}

Region Region::with(const Linear& nonnegative) const {
  Region narrower = *this;
  narrower.add(nonnegative);
  return narrower;
}

std::vector<Linear> Region::constraints() const {
  if (empty_) return {Linear{{}, -1}};
  std::vector<Linear> all;
  all.reserve(constants_.size());
  for (const auto& [direction, constant] : constants_) all.push_back({direction, constant});
  return all;
}

// Fourier-Motzkin elimination: it keeps every integer point, and adds none if the unknown's coefficients are
// ±1.
Region Region::shadow(Unknown unknown) const {
  Region result;
  const std::vector<Linear> all = constraints();
  for (const Linear& low : all) {
    const Number rising = coefficient_in(low, unknown);
    if (rising == 0) result.add(low);
    if (rising <= 0) continue;
    for (const Linear& high : all) {
      const Number falling = coefficient_in(high, unknown);
      if (falling < 0) result.add(Linear().plus(low, -falling).plus(high, rising));
    }
  }
  return result;
}

Region Region::shadow_onto(std::optional<Unknown> kept) const {
  for (const auto& constraint : constants_) {
    for (const auto& entry : constraint.first) {
      if (!empty_ && entry.first != kept) return shadow(entry.first).shadow_onto(kept);
    }
  }
  return *this;
}

bool Region::may_have_points() const { return !shadow_onto(std::nullopt).empty_; }

std::pair<std::optional<Number>, std::optional<Number>> Region::bounds(const Linear& form) const {
  constexpr Unknown kValue = std::numeric_limits<Unknown>::max();
  const Linear gap = form.plus(Linear::of(kValue), -1);
  const Slices line = with(gap).with(gap.negated()).shadow_onto(kValue).slice(kValue);
  std::pair<std::optional<Number>, std::optional<Number>> found;
  if (line.rest.empty_) return {Number(), Number()};
  if (!line.lows.empty()) found.first = line.lows[0].constant;
  if (!line.highs.empty()) found.second = line.highs[0].constant;
  return found;
}

Region::Slices Region::slice(Unknown unknown) const {
  Slices slices;
  for (const Linear& constraint : constraints()) {
    const Number coefficient = coefficient_in(constraint, unknown);
    const Linear others = constraint.plus(Linear::of(unknown), -coefficient);
    if (coefficient == 0) {
      slices.rest.add(constraint);
    } else if (coefficient == 1) {
      slices.lows.push_back(others.negated());
    } else if (coefficient == -1) {
      slices.highs.push_back(others);
    } else {
      // The coefficients are coprime, so one of the others is no multiple of this one.
      for (const auto& [other, multiple] : others.coefficients) {
        const Number modulus = abs(coefficient) / gcd(coefficient, multiple);
        if (modulus > 1) throw NeedResidues{other, modulus};
      }
    }
  }
  return slices;
}

Region Region::without(Unknown unknown) const {
  Slices slices = slice(unknown);
  for (const Linear& low : slices.lows) {
    for (const Linear& high : slices.highs) slices.rest.add(high.plus(low, -1));
  }
  return slices.rest;
}

}  // namespace pagoda::model::unbounded
