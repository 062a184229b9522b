#include "discover/guess/ranges.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace pagoda::discover {
namespace {

constexpr double tolerance = 1e-9;
constexpr double largest_exact = 9e15;
constexpr Work kReading = 0.02;

using Kind = Range::Kind;

// A bound that only the smallest instances come near says nothing of the others.
bool is_met_widely(const Readings& readings, double value) {
  std::set<size_t> all;
  std::set<size_t> meeting;
  for (size_t i = 0; i < readings.values.size(); ++i) {
    if (i == 0 || readings.instances[i] != readings.instances[i - 1]) all.insert(readings.instances[i]);
    if (std::abs(readings.values[i] - value) < tolerance) meeting.insert(readings.instances[i]);
  }
  return 2 * meeting.size() >= all.size();
}

// On side * the quantity, from above. The true bound is small, or near a numeral of the spec.
void add_bounds(const Readings& readings, int side, double extreme, const std::vector<int64_t>& numerals,
                std::vector<Range>& ranges) {
  const auto emit = [&](int64_t bound, bool strict, int cost) {
    const Kind kind =
        side > 0 ? (strict ? Kind::below : Kind::at_most) : (strict ? Kind::above : Kind::at_least);
    ranges.push_back({kind,
                      {side * bound},
                      cost,
                      0,
                      readings.is_int && extreme < static_cast<double>(bound - (strict ? 1 : 0))});
  };
  if (std::abs(extreme) > largest_exact) return;
  const auto tight = static_cast<int64_t>(std::ceil(extreme - tolerance));
  const auto near = [&](int64_t numeral) { return std::abs(std::abs(tight) - numeral) <= 1; };
  const bool is_spoken_of = std::abs(tight) <= 2 || std::ranges::any_of(numerals, near);
  const bool is_met = is_met_widely(readings, extreme * side);
  // One that few instances come near is mostly a weak consequence of a better one.
  const int doubt = is_met || readings.summands == 1 ? 0 : static_cast<int>(readings.summands);
  if (doubt > 2) return;
  if (extreme < -tolerance && (!readings.is_int || extreme < -1)) emit(0, true, 3 + doubt / 2);
  if (extreme < -tolerance) emit(0, false, 2 + doubt);
  if (is_spoken_of) {
    emit(tight, false, doubt + (tight == 0 ? 1 : std::abs(tight) <= 2 ? 3 : 5));
  } else if (is_met && std::ranges::count(readings.values, extreme * side) > 5 && std::abs(tight) <= 30) {
    emit(tight, false, 8);
  }
  if (readings.summands > 1 || readings.is_partial) return;
  // Walks seldom get as far as a distant threshold, which a last move may overshoot.
  auto numeral = std::ranges::upper_bound(numerals, tight);
  for (int count = 0; count < 2 && numeral != numerals.end(); ++count, ++numeral) {
    for (const int64_t overshoot : {0, 1, 2, 4, 9})
      emit(*numeral + overshoot, false, 6 + std::min<int>(static_cast<int>(overshoot), 3));
  }
}

// `values` are distinct, and ascend.
void add_residues(const std::vector<int64_t>& values, size_t summands, std::vector<Range>& ranges) {
  int64_t step = 0;
  for (const int64_t value : values) step = std::gcd(step, value - values.front());
  if (step > 1)
    ranges.push_back(
        {Kind::residues, {remainder_of(values.front(), step)}, values.size() > 2 || step > 4 ? 3 : 5, step});
  if (summands == 1 && values.size() <= 4) ranges.push_back({Kind::values, values, 4});
  std::map<int64_t, int> classes{{1, 1}};  // how many each modulus leaves
  for (int64_t modulus = 2; modulus <= (summands == 1   ? 16
                                        : summands == 2 ? 5
                                                        : 0) &&
                            values.size() > 2;
       ++modulus) {
    unsigned seen = 0;
    for (size_t i = 0; i < values.size() && std::popcount(seen) < modulus; ++i)
      seen |= 1U << remainder_of(values[i], modulus);
    const int count = std::popcount(seen);
    const auto implies = [&](const auto& known) {
      return modulus % known.first == 0 && known.second * (modulus / known.first) == count;
    };
    const bool is_new = count > 1 && std::ranges::none_of(classes, implies);
    classes[modulus] = count;
    if (!is_new || std::ssize(values) < int64_t{3} * count) continue;
    Range& range = ranges.emplace_back(
        Range{Kind::residues, {}, 4 + static_cast<int>(modulus / 4) + count / 2, modulus});
    for (int64_t residue = 0; residue < modulus; ++residue) {
      if ((seen >> residue & 1U) != 0) range.numbers.push_back(residue);
    }
  }
}

}  // namespace

bool Range::excludes(double value) const {
  if (!(std::abs(value) < largest_exact)) return false;
  const double gap = value - static_cast<double>(numbers.front());
  switch (kind) {
    case Kind::at_most: return gap > tolerance;
    case Kind::at_least: return gap < -tolerance;
    case Kind::below: return gap > -tolerance;
    case Kind::above: return gap < tolerance;
    case Kind::values:
      return std::abs(value - std::round(value)) > tolerance || !is_in(std::llround(value), numbers);
    case Kind::residues: break;
  }
  return !is_in(remainder_of(std::llround(value), modulus), numbers);
}

Guess Range::of(const Term& quantity) const {
  const auto compared = [&](Relation relation) { return balanced(quantity - numbers.front(), relation); };
  Guess guess{Guess::Kind::bound, {}, cost};
  guess.is_loose = is_loose;
  switch (kind) {
    case Kind::at_most: guess.subject = compared(Relation::at_most); break;
    case Kind::at_least: guess.subject = compared(Relation::at_least); break;
    case Kind::below: guess.subject = compared(Relation::less); break;
    case Kind::above: guess.subject = compared(Relation::greater); break;
    case Kind::values:
      guess.kind = is_one_value() ? Guess::Kind::equation : Guess::Kind::values;
      guess.subject = is_one_value() ? compared(Relation::equal) : membership(quantity, numbers);
      break;
    case Kind::residues:
      guess.kind = Guess::Kind::residues;
      guess.subject = residue_test(quantity, modulus, numbers);
      break;
  }
  return guess;
}

std::vector<Range> ranges_of(const Readings& readings, const std::vector<int64_t>& numerals) {
  spend(kReading * static_cast<Work>(readings.values.size()));
  const auto [least, most] = std::ranges::minmax(readings.values);
  std::vector<Range> ranges;
  if (most - least < tolerance && std::abs(most) < largest_exact &&
      std::abs(most - std::round(most)) < tolerance)
    return {{Kind::values, {std::llround(most)}, std::abs(most) <= 1 ? 2 : 3}};
  add_bounds(readings, 1, most, numerals, ranges);
  add_bounds(readings, -1, -least, numerals, ranges);
  if (!readings.is_int) return ranges;
  std::vector<int64_t> values;
  for (const double value : readings.values) {
    if (std::abs(value) < largest_exact) values.push_back(static_cast<int64_t>(value));
  }
  spend(2 * kReading * static_cast<Work>(values.size()));
  sort_unique(values);
  if (values.size() > 1) add_residues(values, readings.summands + (readings.is_partial ? 1 : 0), ranges);
  return ranges;
}

}  // namespace pagoda::discover
