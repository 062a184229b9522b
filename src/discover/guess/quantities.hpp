#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "discover/guess/weights.hpp"
#include "discover/sampling/probe.hpp"

namespace pagoda::discover {

// Amounts at sites, ascending, with no zeros.
using Reading = std::vector<std::pair<Site, model::Number>>;

// A number for each cell of an array or sequence, or each value in a bag; or else a single term.
struct Channel {
  std::string term;  // empty unless it is a single term
  Probe probe;

  size_t variable = 0;
  std::optional<size_t> counted = {};  // a cell counts as 1 if it has this value; else as its number
  std::string test = {};               // the same, as text
  CellText cells = {};
  size_t dimensions = 0;
  bool is_integer = true;
  bool is_endless = false;  // at the start it is not 0 at infinitely many sites
};

// The quantities that are one weighting of each of some channels.
struct Basis {
  std::vector<std::pair<size_t, Weighting>> blocks;
  int cost = 0;  // how hard they are to read, before their coefficients count

  size_t width() const;
};

// Turns sampled states into vectors, so that invariants and measures become linear algebra.
class Quantities {
 public:
  explicit Quantities(Samples& samples);

  Samples& samples() const { return samples_; }
  const Channel& channel(size_t index) const { return channels_[index]; }
  // The channels of arrays, bags and sequences.
  const std::vector<size_t>& boards() const { return boards_; }
  // Those of the terms that have a value in every state reached.
  Basis basis_of(const Texts& terms, int cost = 0);
  bool is_integer(const Basis& basis) const;
  Basis integer_part(Basis basis) const;

  // None where a term has no value.
  std::optional<Row> values(const Basis& basis, size_t point);
  std::optional<Row> change(const Basis& basis, size_t from, size_t to);
  // The distinct changes, but for no change at all unless `keep_zero`.
  std::vector<Row> changes(const Basis& basis, const std::vector<Edge>& edges, bool keep_zero = false);
  const Reading& effect(size_t channel, size_t from, size_t to);

  Phrase phrase(const Basis& basis, const Integers& coefficients) const;
  // The sum of `weight` over a channel of `boards`.
  std::string sum_text(size_t channel, const std::string& weight) const;

 private:
  void add_boards(size_t variable);
  const Reading& background(size_t channel, size_t world);
  Reading read(size_t channel, size_t point);
  std::string picture(size_t channel, const Weighting& weighting, const Integers& coefficients) const;
  std::optional<std::string> cell_by_cell(size_t channel, const Weighting& weighting,
                                          const Integers& coefficients) const;

  Samples& samples_;
  std::deque<Channel> channels_;
  std::vector<size_t> boards_;
  std::map<std::string, std::optional<size_t>> terms_;
  std::map<std::pair<size_t, size_t>, Reading> backgrounds_;
  std::map<std::array<size_t, 3>, Reading> effects_;
};

model::Number dot(const Row& row, const Integers& coefficients);

}  // namespace pagoda::discover
