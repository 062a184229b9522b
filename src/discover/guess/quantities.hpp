#pragma once

#include <deque>

#include "discover/guess/board.hpp"
#include "discover/guess/grammar.hpp"
#include "discover/guess/guess.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A term with one coefficient; or a board, or a token at the place that some ints give, with a coefficient
// for each weight.
struct Block {
  const Column* column = nullptr;
  Board* board = nullptr;
  Weighting weighting = Weighting::uniform();
  std::vector<const Column*> token = {};

  bool is_integer() const;
};

// A space of weighted sums. It turns sampled states into vectors, so that invariants and measures become
// linear algebra.
struct Basis {
  std::vector<Block> blocks;
  int cost = 0;  // how hard they are to read, before their coefficients count

  size_t width() const;
  Basis integer_part() const;

  // None where a term has no value.
  std::optional<Row> values(size_t point) const { return row_of(std::nullopt, point); }
  std::optional<Row> change(size_t from, size_t to) const { return row_of(from, to); }
  // The distinct changes, but for no change at all unless `keep_zero`.
  std::vector<Row> changes(const std::vector<Edge>& edges, bool keep_zero = false) const;

  // One of its sums, as a guess of this form: named, priced and pictured.
  Guess guess(Form form, const Integers& coefficients) const;
  // With a modulus of 0 it is exact.
  Guess invariant(const Integers& weights, int64_t modulus, bool only_in_play) const;
  // False if each board could be weighed unevenly, and none is.
  bool needs_its_weights(const Integers& coefficients) const;
  Term term(const Integers& coefficients) const { return guess(Form::invariant, coefficients).subject; }

 private:
  std::optional<Row> row_of(std::optional<size_t> from, size_t to) const;
};

Basis operator+(Basis first, const Basis& second);

// What can be measured on some samples.
class Quantities {
 public:
  explicit Quantities(Samples& samples);

  Samples& samples() const { return samples_; }
  std::deque<Board>& boards() { return boards_; }
  const Column& column(const Term& term) { return columns_.try_emplace(term, samples_, term).first->second; }
  // Those of the terms that have a value in every state reached.
  Basis basis_of(const Terms& terms, int cost = 0);

  // Distinct moves of modest size, few enough to measure every feature on.
  struct Probes {
    std::vector<Edge> in_play;
    std::vector<Edge> stray;
  };
  const Probes& probes();
  // States drawn at random within the domains, on which different guesses differ.
  const std::vector<size_t>& witnesses();
  // The terms of the grammar over the scalars, and their folds over each site: the cheapest first, and no two
  // that agree on the samples.
  const PricedTerms& features();

 private:
  Samples& samples_;
  std::deque<Board> boards_;
  std::unordered_map<Term, Column, Term::Hash> columns_;
  std::optional<Probes> probes_;
  std::vector<size_t> witnesses_;
  std::optional<PricedTerms> features_;
};

}  // namespace pagoda::discover
