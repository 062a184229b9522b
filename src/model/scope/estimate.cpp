#include "model/scope/estimate.hpp"

#include <algorithm>

namespace pagoda::model::scope {
namespace {

constexpr size_t kMostMonomials = 48;

Expansion expansion_of(const Estimate& number) {
  return number.expansion.empty() ? Expansion{{{}, number.range}} : number.expansion;
}

void add_term(Expansion& total, const Expansion::key_type& monomial, const Interval& coefficient) {
  const auto [entry, is_new] = total.emplace(monomial, coefficient);
  if (!is_new) entry->second = entry->second + coefficient;
}

Estimate from_both(const Interval& range, Expansion expansion) {
  if (expansion.size() > kMostMonomials) return {range};
  Interval total = Interval::point(0);
  for (const auto& [monomial, coefficient] : expansion) {
    Interval term = coefficient;
    for (const Interval* unknown : monomial) term = term * Interval{0, (*unknown + -*unknown).high};
    total = total + term;
  }
  return {.range = common(range, total), .expansion = std::move(expansion)};
}

}  // namespace

std::optional<Values> only_values(const std::vector<Estimate>& estimates) {
  Values values;
  for (const Estimate& each : estimates) {
    const std::optional<Value> value = each.only_value();
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

Estimate Estimate::of(const Value& value, const Type& type) {
  if (!type.is_collection()) return {Interval::point(value.number())};
  return {Interval::point(static_cast<int64_t>(value.items().size())), type.kind,
          mapped(value.items(), [&](const Value& item) { return of(item, *type.element); }), true};
}

std::optional<Value> Estimate::only_value() const {
  if (!collection) return range.is_point() ? std::optional<Value>(*range.low) : std::nullopt;
  const std::optional<Values> values = is_listed ? only_values(items) : std::nullopt;
  if (!values) return std::nullopt;
  return collection == Type::Kind::bag ? Value::bag(*values) : Value::sequence(*values);
}

Estimate either(const Estimate& a, const Estimate& b) {
  Estimate both{hull(a.range, b.range), a.collection, a.items};
  append(both.items, b.items);
  return both;
}

Estimate expanded(const Estimate& unknown) {
  Estimate copy = unknown;
  const Interval& range = unknown.range;
  if (unknown.collection || range.is_point() || (!range.low && !range.high)) return copy;
  copy.expansion[{}] = Interval::point(range.low ? *range.low : *range.high);
  copy.expansion[{&range}] = Interval::point(range.low ? 1 : -1);
  return copy;
}

Estimate operator+(const Estimate& a, const Estimate& b) {
  if (a.expansion.empty() && b.expansion.empty()) return {a.range + b.range};
  Expansion total = expansion_of(a);
  for (const auto& [monomial, coefficient] : expansion_of(b)) add_term(total, monomial, coefficient);
  return from_both(a.range + b.range, std::move(total));
}

Estimate operator-(const Estimate& a, const Estimate& b) {
  Estimate negated{.range = -b.range, .expansion = b.expansion};
  for (auto& [monomial, coefficient] : negated.expansion) coefficient = -coefficient;
  return a + negated;
}

Estimate operator*(const Estimate& a, const Estimate& b) {
  if (a.expansion.empty() && b.expansion.empty()) return {a.range * b.range};
  Expansion total;
  for (const auto& [left, x] : expansion_of(a)) {
    for (const auto& [right, y] : expansion_of(b)) {
      Expansion::key_type both;
      std::ranges::merge(left, right, std::back_inserter(both));
      add_term(total, both, x * y);
    }
  }
  return from_both(a.range * b.range, std::move(total));
}

}  // namespace pagoda::model::scope
