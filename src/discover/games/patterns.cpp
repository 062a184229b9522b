#include "discover/games/patterns.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace pagoda::discover {
namespace {

constexpr int64_t largest_lattice = 100;

}  // namespace

Pattern Pattern::lattice(const Coordinate& first, const Coordinate& second, int64_t modulus, int64_t shift,
                         int64_t rows) {
  Pattern pattern;
  pattern.kind_ = Kind::lattice;
  pattern.cost_ = static_cast<int>(modulus * rows) + (shift == 0 ? 4 : 6);
  pattern.modulus_ = modulus;
  pattern.pivot_ = shift;
  pattern.rows_ = rows;
  pattern.first_ = first.values.data();
  pattern.second_ = second.values.data();
  pattern.terms_ = {first.term, second.term};
  return pattern;
}

std::vector<Pattern> Pattern::all_of(const Table& table, const std::vector<Feature>& features) {
  std::vector<Pattern> patterns(1);
  for (const Feature& feature : features) {
    const auto add = [&](Kind kind, int64_t cost, int64_t modulus, int64_t pivot) {
      Pattern& pattern = patterns.emplace_back();
      pattern.kind_ = kind;
      pattern.cost_ = 2 * feature.cost + static_cast<int>(cost);
      pattern.modulus_ = modulus;
      pattern.pivot_ = pivot;
      pattern.terms_ = {feature.term};
      pattern.first_ = feature.values.data();
    };
    for (const int64_t pivot : {0, 1, -1, 2, 3}) add(Kind::sign, std::abs(pivot), 3, pivot);
    for (int64_t modulus = 2; modulus <= feature.largest_modulus; ++modulus)
      add(Kind::residue, modulus, modulus, 0);
  }
  const int64_t largest = std::min(largest_lattice, std::ssize(table.truth) / 16);
  std::vector<const Coordinate*> axes;
  for (const Coordinate& coordinate : table.coordinates) {
    if (coordinate.kind == Coordinate::Kind::label ||
        (axes.size() >= 2 && coordinate.kind != Coordinate::Kind::heap))
      continue;
    if (*std::min_element(coordinate.values.begin(), coordinate.values.end()) >= 0)
      axes.push_back(&coordinate);
  }
  for (int64_t rows = 1; axes.size() == 2 && rows <= largest; ++rows) {
    for (int64_t modulus = 2; modulus * rows <= largest; ++modulus) {
      for (int64_t shift = rows == 1 ? 1 : 0; shift < modulus; ++shift) {
        patterns.push_back(lattice(*axes[0], *axes[1], modulus, shift, rows));
      }
    }
  }
  std::stable_sort(patterns.begin(), patterns.end(),
                   [](const Pattern& a, const Pattern& b) { return a.cost_ < b.cost_; });
  return patterns;
}

// The class of (x, y) is told by y modulo `rows`, with rows * x - pivot * y modulo `modulus * rows`.
Term Pattern::lattice_condition(const std::vector<int8_t>& truth) const {
  const int64_t common = std::gcd(rows_, pivot_);
  const int64_t modulus = modulus_ * rows_ / common;
  const int64_t across = rows_ / common;
  const int64_t up = 2 * pivot_ >= modulus_ * rows_ ? modulus - pivot_ / common : -pivot_ / common;
  const Term form = combination({across, up}, terms_);
  std::map<std::vector<int64_t>, std::vector<int64_t>> rows_by_residues;
  std::set<int64_t> all;
  for (int64_t y = 0; y < rows_; ++y) {
    std::vector<int64_t> residues;
    for (int64_t x = 0; x < modulus_; ++x) {
      if (truth[static_cast<size_t>(x * rows_ + y)] == 1)
        residues.push_back(remainder_of(across * x + up * y, modulus));
    }
    std::sort(residues.begin(), residues.end());
    all.insert(residues.begin(), residues.end());
    if (!residues.empty()) rows_by_residues[residues].push_back(y);
  }
  if (common == 1) return residue_test(form, modulus, {all.begin(), all.end()});
  Terms cases;
  for (const auto& [residues, rows] : rows_by_residues)
    cases.push_back(
        conjunction({residue_test(form, modulus, residues), residue_test(terms_[1], rows_, rows)}));
  return disjunction(cases);
}

Term Pattern::condition(const std::vector<int8_t>& truth) const {
  const auto held = std::ranges::count(truth, 1);
  if (held == 0 || held == std::ssize(truth)) return discover::truth(held > 0);
  if (kind_ == Kind::lattice) return lattice_condition(truth);
  if (kind_ == Kind::sign) {
    constexpr Relation relations[] = {Relation::less,    Relation::equal,   Relation::at_most,
                                      Relation::greater, Relation::unequal, Relation::at_least};
    const int which = (truth[0] == 1 ? 1 : 0) + (truth[1] == 1 ? 2 : 0) + (truth[2] == 1 ? 4 : 0);
    return balanced(terms_[0] - pivot_, relations[which - 1]);
  }
  std::vector<int64_t> residues;
  for (size_t i = 0; i < truth.size(); ++i) {
    if (truth[i] == 1) residues.push_back(static_cast<int64_t>(i));
  }
  return residue_test(terms_[0], modulus_, residues);
}

}  // namespace pagoda::discover
