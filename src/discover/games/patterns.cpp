#include "discover/games/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace pagoda::discover {
namespace {

constexpr int64_t largest_lattice = 100;

}  // namespace

std::string residue_test(const std::string& term, int64_t modulus, const std::vector<int64_t>& residues) {
  const std::string rest = fmt::format("{} % {}", bracketed(term), modulus);
  const auto count = static_cast<int64_t>(residues.size());
  if (count == modulus) return "true";
  if (count > 1 && count + 1 == modulus) {
    return fmt::format("{} != {}", rest,
                       modulus * count / 2 - std::accumulate(residues.begin(), residues.end(), int64_t{0}));
  }
  if (count > 2 && residues.back() == count - 1) return fmt::format("{} < {}", rest, count);
  if (count > 2 && residues.back() - residues.front() == count - 1)
    return fmt::format("{} in {}..{}", rest, residues.front(), residues.back());
  return membership(rest, residues);
}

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
  pattern.names_ = {first.name, second.name};
  return pattern;
}

std::vector<Pattern> Pattern::all_of(const Table& table, const std::vector<Gauge>& gauges) {
  std::vector<Pattern> patterns(1);
  const auto add = [&](Kind kind, int cost, int64_t modulus, int64_t pivot) {
    Pattern& pattern = patterns.emplace_back();
    pattern.kind_ = kind;
    pattern.cost_ = cost;
    pattern.modulus_ = modulus;
    pattern.pivot_ = pivot;
  };
  for (const Gauge& gauge : gauges) {
    const size_t begin = patterns.size();
    for (const int64_t pivot : {0, 1, -1, 2, 3})
      add(Kind::sign, 2 * gauge.cost + static_cast<int>(std::abs(pivot)), 3, pivot);
    for (int64_t modulus = 2; modulus <= gauge.largest_modulus; ++modulus) {
      add(Kind::residue, 2 * gauge.cost + static_cast<int>(modulus), modulus, 0);
    }
    for (size_t i = begin; i < patterns.size(); ++i) {
      patterns[i].gauge_ = &gauge;
      patterns[i].first_ = gauge.values.data();
    }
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
std::string Pattern::lattice_text(const std::vector<int8_t>& truth) const {
  const int64_t common = std::gcd(rows_, pivot_);
  const int64_t modulus = modulus_ * rows_ / common;
  const int64_t across = rows_ / common;
  const int64_t up = 2 * pivot_ >= modulus_ * rows_ ? modulus - pivot_ / common : -pivot_ / common;
  const std::string form = combination({across, up}, names_);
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
  Texts cases;
  for (const auto& [residues, rows] : rows_by_residues) {
    Texts tests = {residue_test(form, modulus, residues), residue_test(names_[1], rows_, rows)};
    std::erase(tests, "true");
    cases.push_back(tests.empty() ? "true" : joined(tests, " and "));
  }
  return cases.empty() ? "false" : joined(cases, " or ");
}

std::string Pattern::text(const std::vector<int8_t>& truth) const {
  if (std::count(truth.begin(), truth.end(), 1) == 0) return "false";
  if (kind_ == Kind::constant) return "true";
  if (kind_ == Kind::lattice) return lattice_text(truth);
  if (kind_ == Kind::sign) {
    static const Texts signs = {"", "<", "==", "<=", ">", "!=", ">=", ""};
    const size_t which = (truth[0] == 1 ? 1U : 0U) + (truth[1] == 1 ? 2U : 0U) + (truth[2] == 1 ? 4U : 0U);
    return which == 7 ? "true" : gauge_->compared(signs[which], pivot_);
  }
  std::vector<int64_t> residues;
  for (size_t i = 0; i < truth.size(); ++i) {
    if (truth[i] == 1) residues.push_back(static_cast<int64_t>(i));
  }
  return residue_test(gauge_->text, modulus_, residues);
}

}  // namespace pagoda::discover
