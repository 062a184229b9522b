#pragma once

#include <map>
#include <set>
#include <span>

#include "discover/games/table.hpp"

// The parts of a formula for a table. Each table here is abstracted.
namespace pagoda::discover {

// An expression in a table's coordinates that a formula may test.
struct Feature {
  Term term;
  int64_t largest_modulus = 0;
  bool divides_cases = false;  // a formula may branch on it being small
  bool either_way = false;     // or on it being large
  int cost = 0;
  Numbers values = {};
};

// Sums and differences, extremes, xors, remainders by the parameters, and tests for powers of two: the
// simplest first, and as many as fit in `bytes`.
std::vector<Feature> features_of(const Table& table, size_t bytes);

// For each class of a pattern: 1 if the condition holds there, 0 if it fails, and -1 if no row was in it.
using Truths = std::vector<int8_t>;

// Sorts a table's rows into a few classes: by a feature's side of the pivot, or by its residue, or by the
// lattice spanned by (modulus, 0) and (shift, height) in two coordinates that are never negative.
struct Pattern {
  int64_t cost = 0;
  const Feature* feature = nullptr;
  int64_t modulus = 1;
  std::optional<int64_t> pivot = {};
  const Coordinate* across = nullptr;
  const Coordinate* up = nullptr;
  int64_t shift = 0;
  int64_t height = 1;

  static Pattern lattice(const Coordinate& across, const Coordinate& up, int64_t modulus, int64_t shift,
                         int64_t height) {
    return {modulus * height + (shift == 0 ? 4 : 6), nullptr, modulus, {}, &across, &up, shift, height};
  }

  size_t class_of(size_t row) const;
  // How many of the rows, from the first, have one truth in each class.
  size_t explain(const Table& table, std::span<const size_t> rows, Truths& truths) const;
  Term condition(const Truths& truths) const;
};

// The simplest first. They point into the features and the table.
std::vector<Pattern> patterns_of(const Table& table, const std::vector<Feature>& features);

// That the term has one of the residues given for its line. `on_lines` tests for some lines that are alike.
Term residues_by_line(const std::map<int64_t, std::set<int64_t>>& residues, const Term& term, int64_t modulus,
                      const std::function<Term(const Numbers&)>& on_lines);

// A statement about some power, such as `exists(k in 0..: n == 3 ^ k)`, that fits every row; else null.
Term fit_scales(const Table& table);

// For each value of some terms that have few, a set of residues of one heap; null if none fits every row.
Term fit_periods(const Table& table);

// Whether the table is of two heaps alone, and large enough to show sectors.
bool is_plane(const Table& table);
// Far from the origin, a game on two heaps mostly falls into sectors that each repeat on a lattice. Between
// two sectors, and along the axes, runs a seam that repeats in its own direction. This finds them from the
// table's outer rim, so the condition may be wrong near the origin. Null if there are none.
Term fit_sectors(const Table& table);

}  // namespace pagoda::discover
