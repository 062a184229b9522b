#include "discover/games/patterns.hpp"

#include <numeric>

#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr int64_t largest_lattice = 100;
constexpr Work kExplainedRow = 0.01;

// The class of (x, y) is told by y modulo `height`, with height * x - shift * y modulo `modulus * height`.
Term lattice_condition(const Pattern& lattice, const Truths& truths) {
  const int64_t height = lattice.height;
  const int64_t common = std::gcd(height, lattice.shift);
  const int64_t modulus = lattice.modulus * height / common;
  const int64_t across = height / common;
  const int64_t up = (2 * lattice.shift >= lattice.modulus * height ? modulus : 0) - lattice.shift / common;
  const Term form = combination({across, up}, {lattice.across->term, lattice.up->term});
  std::map<int64_t, std::set<int64_t>> residues;  // by y, unless the form tells that too
  for (int64_t i = 0; i < std::ssize(truths); ++i) {
    const auto [x, y] = std::div(i, height);
    if (truths[static_cast<size_t>(i)] == 1)
      residues[common == 1 ? 0 : y].insert(remainder_of(across * x + up * y, modulus));
  }
  return residues_by_line(residues, form, modulus, [&](const Numbers& rows) {
    return common == 1 ? truth(true) : residue_test(lattice.up->term, height, rows);
  });
}

}  // namespace

std::vector<Pattern> patterns_of(const Table& table, const std::vector<Feature>& features) {
  std::vector<Pattern> patterns = {{0, &features.front()}};
  for (const Feature& feature : features) {
    for (const int64_t pivot : {0, 1, -1, 2, 3})
      patterns.push_back({std::abs(pivot) + int64_t{2} * feature.cost, &feature, 3, pivot});
    for (int64_t modulus = 2; modulus <= feature.largest_modulus; ++modulus)
      patterns.push_back({modulus + int64_t{2} * feature.cost, &feature, modulus});
  }
  const int64_t largest = std::min(largest_lattice, std::ssize(table.truth) / 16);
  std::vector<const Coordinate*> axes;
  for (const Coordinate& one : table.coordinates) {
    const bool is_axis =
        one.kind == Coordinate::Kind::heap || (one.kind == Coordinate::Kind::parameter && axes.size() < 2);
    if (is_axis && std::ranges::min(one.values) >= 0) axes.push_back(&one);
  }
  for (int64_t height = 1; axes.size() == 2 && height <= largest; ++height) {
    for (int64_t modulus = 2; modulus * height <= largest; ++modulus) {
      for (int64_t shift = height == 1 ? 1 : 0; shift < modulus; ++shift)
        patterns.push_back(Pattern::lattice(*axes[0], *axes[1], modulus, shift, height));
    }
  }
  std::ranges::stable_sort(patterns, {}, &Pattern::cost);
  return patterns;
}

size_t Pattern::class_of(size_t row) const {
  if (feature != nullptr) {
    const int64_t value = feature->values[row];
    return !pivot            ? static_cast<size_t>(remainder_of(value, modulus))
           : value < *pivot  ? 0
           : value == *pivot ? 1
                             : 2;
  }
  const int64_t y = up->values[row];
  return static_cast<size_t>((across->values[row] + (modulus - shift) * (y / height)) % modulus * height +
                             y % height);
}

size_t Pattern::explain(const Table& table, std::span<const size_t> rows, Truths& truths) const {
  truths.assign(static_cast<size_t>(modulus * height), -1);
  size_t explained = 0;
  for (const size_t row : rows) {
    int8_t& known = truths[class_of(row)];
    if (known < 0) known = table.truth[row] ? 1 : 0;
    if ((known == 1) != table.truth[row]) break;
    ++explained;
  }
  spend(kExplainedRow * static_cast<Work>(explained + 4));
  return explained;
}

Term Pattern::condition(const Truths& truths) const {
  Numbers held;
  for (size_t i = 0; i < truths.size(); ++i) {
    if (truths[i] == 1) held.push_back(static_cast<int64_t>(i));
  }
  if (held.empty() || held.size() == truths.size()) return truth(!held.empty());
  if (feature == nullptr) return lattice_condition(*this, truths);
  if (!pivot) return residue_test(feature->term, modulus, held);
  static const std::map<Numbers, Relation> relations = {
      {{0}, Relation::less},       {{1}, Relation::equal},      {{2}, Relation::greater},
      {{0, 1}, Relation::at_most}, {{0, 2}, Relation::unequal}, {{1, 2}, Relation::at_least}};
  return balanced(feature->term - *pivot, relations.at(held));
}

Term residues_by_line(const std::map<int64_t, std::set<int64_t>>& residues, const Term& term, int64_t modulus,
                      const std::function<Term(const Numbers&)>& on_lines) {
  std::map<Numbers, Numbers> lines;
  for (const auto& [line, own] : residues) lines[Numbers(own.begin(), own.end())].push_back(line);
  Terms cases;
  for (const auto& [own, alike] : lines)
    cases.push_back(conjunction({residue_test(term, modulus, own), on_lines(alike)}));
  return disjunction(cases);
}

}  // namespace pagoda::discover
