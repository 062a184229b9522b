#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "model/number.hpp"

// Exact linear algebra over the integers, and modulo an integer.
namespace pagoda::discover {

using Integers = std::vector<mpz_class>;
using Rationals = std::vector<mpq_class>;
using Row = std::vector<model::Number>;

// The row itself if it is rational. Otherwise each entry becomes the mean of its conjugates, which keeps
// every rational relation among the entries.
Rationals rational_part(const Row& row);
// The least positive multiple that is whole.
Integers clear_denominators(const Rationals& row);

// The integer combinations of some vectors.
class Lattice {
 public:
  explicit Lattice(size_t width) : rows_(width) {}

  // False if the vector was in the lattice already.
  bool insert(Integers vector);
  size_t rank() const;

  // A basis of the vectors orthogonal to the lattice: short, the shortest first.
  std::vector<Integers> kernel() const;
  // The primes, up to `largest`, modulo which more than the kernel may be orthogonal to it.
  std::vector<int64_t> torsion_primes(int64_t largest) const;
  // Short generators of the vectors orthogonal to the lattice modulo a prime power.
  std::vector<Integers> kernel_modulo(int64_t modulus) const;

 private:
  void reduce_tail(Integers& vector, size_t pivot) const;

  std::vector<Integers> rows_;  // in echelon form: row i is empty, or starts at column i
};

// The rational combinations of some vectors.
class Subspace {
 public:
  // False if the vector was in the subspace already.
  bool insert(Rationals vector);
  // Independent vectors that span it.
  Lattice lattice(size_t width) const;
  size_t rank() const { return rows_.size(); }

 private:
  friend std::optional<Rationals> solve_linear(const std::vector<Rationals>& rows, const Rationals& values);

  std::vector<Rationals> rows_;  // reduced: each is 1 at its pivot, where the others are 0
  std::vector<size_t> pivots_;
};

// The x with rows · x = values that uses only the earliest columns it can; none if there is no such x.
std::optional<Rationals> solve_linear(const std::vector<Rationals>& rows, const Rationals& values);

}  // namespace pagoda::discover
