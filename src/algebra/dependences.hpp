#pragma once

#include "algebra/number.hpp"

namespace pagoda::algebra {

// Takes vectors one by one, and tells of each how it follows from those before. It works modulo a prime, so
// entries never grow; with the large prime, what it tells is only very likely to hold over the rationals.
class Dependences {
 public:
  static constexpr uint64_t kLargePrime = (uint64_t{1} << 61) - 1;

  explicit Dependences(uint64_t prime = kLargePrime) : prime_(prime) {}

  // None if the vector is independent, and then it is kept. Otherwise small weights under which the kept
  // vectors, and last this one, add up to 0; no weights at all if there are no small ones.
  std::optional<Integers> add(const std::vector<Number>& vector);
  size_t rank() const { return rows_.size(); }

 private:
  using Residues = std::vector<unsigned long>;
  struct Row {
    Residues entries;  // and then its weights
    size_t pivot = 0;
  };

  Integers small_weights(const Residues& weights) const;

  uint64_t prime_;
  std::vector<Row> rows_;
};

}  // namespace pagoda::algebra
