#pragma once

#include "algebra/number.hpp"
#include "support/deadline.hpp"

// Exact linear algebra over Z, Z/m and Q, and linear programs.
namespace pagoda::algebra {

// The row itself if it is rational. Otherwise each entry becomes the mean of its conjugates, which keeps
// every rational relation among the entries.
Rationals rational_part(const std::vector<Number>& row);
mpz_class common_denominator(const Rationals& row);
// The least positive multiple that is whole.
Integers clear_denominators(const Rationals& row);

// The integer combinations of some vectors, in Hermite normal form, so nothing depends on their order.
class Lattice {
 public:
  // Given a modulus, it starts with that multiple of each unit vector, and so works modulo it.
  explicit Lattice(size_t width, const mpz_class& modulus = 0);

  // False if the vector was in the lattice already.
  bool insert(Integers vector);
  size_t rank() const;
  // The least positive entry with which a member starts at this column; 0 if none starts there.
  mpz_class pivot(size_t column) const { return rows_[column].empty() ? 0 : rows_[column][column]; }

  // Weights that show a vector to lie outside: each member weighs a multiple of `modulus`, which may be 0,
  // and the vector does not. None if it is a member.
  struct Obstruction {
    Integers weights;
    mpz_class modulus;
  };
  std::optional<Obstruction> obstruction(Integers vector) const;

  // A basis of the vectors orthogonal to the lattice: short, the shortest first.
  std::vector<Integers> kernel() const;
  // The primes, up to `largest`, modulo which more than the kernel may be orthogonal to it.
  std::vector<int64_t> torsion_primes(int64_t largest) const;
  // Short generators of the vectors orthogonal to the lattice modulo a small number.
  std::vector<Integers> kernel_modulo(int64_t modulus) const;

 private:
  friend class Subspace;
  void reduce(Integers& vector, size_t from) const;

  std::vector<Integers> rows_;  // row i is empty, or starts at column i
  bool may_scale_ = false;      // a vector stands for all its multiples
};

// The rational combinations of some vectors.
class Subspace {
 public:
  // False if the vector was in the subspace already.
  bool insert(const Rationals& vector);
  size_t rank() const { return span_.rank(); }
  // Independent vectors that span it.
  Lattice lattice(size_t width) const;

 private:
  friend std::optional<Rationals> solve_linear(const std::vector<Rationals>& rows, const Rationals& values);
  const Integers& row(size_t column) const { return span_.rows_[column]; }

  Lattice span_{0};  // each row is 0 at the others' pivots
};

// The x with rows · x = values that uses only the earliest columns it can; none if there is no such x.
// To fit a polynomial, give each sample's monomials as a row, the simplest first.
std::optional<Rationals> solve_linear(const std::vector<Rationals>& rows, const Rationals& values);

struct Entry {
  uint32_t row = 0;
  uint32_t column = 0;
  int32_t value = 0;
};

// Of the square matrix that has these entries, in distinct places, and 0 elsewhere. If all lie within b of
// the diagonal, it takes 16 b² bytes, and `size` b² steps for each word of the result.
mpz_class determinant(size_t size, std::vector<Entry> entries);

// row · x >= bound
struct Inequality {
  Rationals row;
  mpq_class bound;
};

// The x of any signs that meets the inequalities at the least sum of costs[i] * |x[i]|, where the costs
// are positive. None if there is no such x that costs at most `budget`.
std::optional<Rationals> cheapest_solution(const std::vector<Inequality>& inequalities,
                                           const Rationals& costs, const mpq_class& budget,
                                           const Deadline& deadline);

}  // namespace pagoda::algebra
