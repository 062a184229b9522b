#include "discover/algebra/lattice.hpp"

#include <flint/fmpz.h>
#include <flint/fmpz_lll.h>
#include <flint/fmpz_mat.h>

#include <algorithm>
#include <numeric>

namespace pagoda::discover {
namespace {

class FlintMatrix {
 public:
  FlintMatrix(size_t rows, size_t columns) {
    fmpz_mat_init(matrix_, static_cast<slong>(rows), static_cast<slong>(columns));
  }
  FlintMatrix(const FlintMatrix&) = delete;
  FlintMatrix& operator=(const FlintMatrix&) = delete;
  ~FlintMatrix() { fmpz_mat_clear(matrix_); }

  fmpz_mat_struct* get() { return matrix_; }
  fmpz* at(size_t row, size_t column) {
    return fmpz_mat_entry(matrix_, static_cast<slong>(row), static_cast<slong>(column));
  }

 private:
  fmpz_mat_t matrix_;
};

// Few and small entries make a weight easy to read.
template <class Vector>
typename Vector::value_type bulk_of(const Vector& vector) {
  using std::abs;
  typename Vector::value_type bulk = 0;
  for (const auto& entry : vector) {
    if (entry != 0) bulk += 2 + abs(entry);
  }
  return bulk;
}

template <class Vector>
void sort_by_bulk(std::vector<Vector>& vectors) {
  std::stable_sort(vectors.begin(), vectors.end(),
                   [](const Vector& a, const Vector& b) { return bulk_of(a) < bulk_of(b); });
}

void make_leading_entry_positive(Integers& vector) {
  const auto leading = std::find_if(vector.begin(), vector.end(), [](const mpz_class& x) { return x != 0; });
  if (leading == vector.end() || *leading > 0) return;
  for (mpz_class& entry : vector) entry = -entry;
}

using Residues = std::vector<int64_t>;

int64_t centred(int64_t value, int64_t modulus) {
  const int64_t residue = (value % modulus + modulus) % modulus;
  return 2 * residue > modulus ? residue - modulus : residue;
}

Residues plus_multiple(Residues vector, int64_t factor, const Residues& other, int64_t modulus) {
  for (size_t i = 0; i < vector.size(); ++i) vector[i] = centred(vector[i] + factor * other[i], modulus);
  return vector;
}

// Leaves generators of just those combinations that are orthogonal to `row`.
void restrict_generators(std::vector<Residues>& generators, const Integers& row, int64_t modulus) {
  Residues products(generators.size());
  for (size_t column = 0; column < row.size(); ++column) {
    const int64_t entry = mpz_class(row[column] % modulus).get_si();
    for (size_t i = 0; i < generators.size(); ++i) {
      products[i] = (products[i] + entry * generators[i][column]) % modulus;
    }
  }
  // Modulo a prime power, the product with the fewest factors of the prime divides all the others.
  size_t pivot = 0;
  for (size_t i = 0; i < products.size(); ++i) {
    if (std::gcd(products[i], modulus) <= std::gcd(products[pivot], modulus)) pivot = i;
  }
  if (products[pivot] == 0) return;
  for (size_t i = 0; i < products.size(); ++i) {
    if (i == pivot || products[i] == 0) continue;
    int64_t factor = 1;
    while ((products[i] + factor * products[pivot]) % modulus != 0) ++factor;
    generators[i] = plus_multiple(generators[i], factor, generators[pivot], modulus);
  }
  const int64_t order = modulus / std::gcd(products[pivot], modulus);
  generators[pivot] = plus_multiple(Residues(row.size()), order, generators[pivot], modulus);
}

Residues smallest_unit_multiple(const Residues& vector, int64_t modulus) {
  const auto rank = [](const Residues& candidate) {
    const auto leading = std::find_if(candidate.begin(), candidate.end(), [](int64_t x) { return x != 0; });
    return std::pair(bulk_of(candidate), *leading < 0);
  };
  Residues best = vector;
  for (int64_t unit = 2; unit < modulus; ++unit) {
    if (std::gcd(unit, modulus) != 1) continue;
    Residues multiple = plus_multiple(Residues(vector.size()), unit, vector, modulus);
    if (rank(multiple) < rank(best)) best = std::move(multiple);
  }
  return best;
}

void shorten_generators(std::vector<Residues>& generators, int64_t modulus) {
  const int64_t reach = std::min<int64_t>(modulus / 2, 4);
  for (int pass = 0; pass < 3; ++pass) {
    for (Residues& vector : generators) {
      for (const Residues& other : generators) {
        for (int64_t factor = -reach; factor <= reach && &other != &vector; ++factor) {
          Residues sum = plus_multiple(vector, factor, other, modulus);
          if (bulk_of(sum) < bulk_of(vector)) vector = std::move(sum);
        }
      }
    }
    std::erase_if(generators, [](const Residues& vector) { return bulk_of(vector) == 0; });
  }
  for (Residues& vector : generators) vector = smallest_unit_multiple(vector, modulus);
}

void subtract_multiple(Rationals& vector, const mpq_class& factor, const Rationals& other) {
  for (size_t i = 0; i < vector.size(); ++i) {
    if (other[i] != 0) vector[i] -= factor * other[i];
  }
}

}  // namespace

Rationals rational_part(const Row& row) {
  Rationals result;
  result.reserve(row.size());
  for (const model::Number& entry : row) {
    if (entry.is_rational()) {
      result.push_back(entry.rational());
      continue;
    }
    const Integers polynomial = entry.minimal_polynomial();
    const size_t degree = polynomial.size() - 1;
    result.emplace_back(mpq_class(-polynomial[degree - 1]) / (polynomial[degree] * degree));
  }
  return result;
}

Integers clear_denominators(const Rationals& row) {
  mpz_class scale = 1;
  for (const mpq_class& entry : row) scale = lcm(scale, entry.get_den());
  Integers result;
  result.reserve(row.size());
  for (const mpq_class& entry : row) result.emplace_back(entry.get_num() * (scale / entry.get_den()));
  return result;
}

void Lattice::reduce_tail(Integers& vector, size_t pivot) const {
  for (size_t column = pivot + 1; column < rows_.size(); ++column) {
    if (rows_[column].empty()) continue;
    const mpz_class quotient = vector[column] / rows_[column][column];
    if (quotient == 0) continue;
    for (size_t i = column; i < vector.size(); ++i) vector[i] -= quotient * rows_[column][i];
  }
}

bool Lattice::insert(Integers vector) {
  bool grew = false;
  for (size_t column = 0; column < rows_.size(); ++column) {
    Integers& row = rows_[column];
    while (vector[column] != 0) {
      if (row.empty()) {
        reduce_tail(vector, column);
        row = std::move(vector);
        return true;
      }
      const mpz_class quotient = vector[column] / row[column];
      for (size_t i = column; i < vector.size(); ++i) {
        if (row[i] != 0) vector[i] -= quotient * row[i];
      }
      if (vector[column] == 0) break;
      reduce_tail(vector, column);
      std::swap(vector, row);
      grew = true;
    }
  }
  return grew;
}

size_t Lattice::rank() const {
  return static_cast<size_t>(
      std::count_if(rows_.begin(), rows_.end(), [](const Integers& row) { return !row.empty(); }));
}

std::vector<Integers> Lattice::kernel() const {
  const size_t width = rows_.size();
  const size_t height = rank();
  if (height == width) return {};
  FlintMatrix transposed(width, width);
  for (size_t row = 0; row < width; ++row) {
    for (size_t i = 0; i < rows_[row].size(); ++i)
      fmpz_set_mpz(transposed.at(i, row), rows_[row][i].get_mpz_t());
  }
  // The rows of the transform that give the zero rows of the Hermite form are a basis of the kernel.
  FlintMatrix hermite(width, width);
  FlintMatrix transform(width, width);
  fmpz_mat_hnf_transform(hermite.get(), transform.get(), transposed.get());
  FlintMatrix basis(width - height, width);
  for (size_t row = height; row < width; ++row) {
    for (size_t i = 0; i < width; ++i) fmpz_set(basis.at(row - height, i), transform.at(row, i));
  }
  fmpz_lll_t settings;
  fmpz_lll_context_init_default(settings);
  fmpz_lll(basis.get(), nullptr, settings);

  std::vector<Integers> result(width - height, Integers(width));
  for (size_t row = 0; row < result.size(); ++row) {
    for (size_t i = 0; i < width; ++i) fmpz_get_mpz(result[row][i].get_mpz_t(), basis.at(row, i));
    make_leading_entry_positive(result[row]);
  }
  sort_by_bulk(result);
  return result;
}

std::vector<int64_t> Lattice::torsion_primes(int64_t largest) const {
  mpz_class product = 1;
  for (size_t column = 0; column < rows_.size(); ++column) {
    if (!rows_[column].empty()) product *= rows_[column][column];
  }
  std::vector<int64_t> primes;
  for (int64_t prime = 2; prime <= largest && abs(product) > 1; ++prime) {
    if (product % prime != 0) continue;
    primes.push_back(prime);
    while (product % prime == 0) product /= prime;
  }
  return primes;
}

std::vector<Integers> Lattice::kernel_modulo(int64_t modulus) const {
  std::vector<Residues> generators(rows_.size(), Residues(rows_.size()));
  for (size_t i = 0; i < rows_.size(); ++i) generators[i][i] = 1;
  for (const Integers& row : rows_) {
    if (!row.empty()) restrict_generators(generators, row, modulus);
  }
  std::erase_if(generators, [](const Residues& vector) { return bulk_of(vector) == 0; });
  shorten_generators(generators, modulus);
  sort_by_bulk(generators);
  std::vector<Integers> result;
  result.reserve(generators.size());
  for (const Residues& vector : generators) result.emplace_back(vector.begin(), vector.end());
  return result;
}

bool Subspace::insert(Rationals vector) {
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (vector[pivots_[i]] != 0) subtract_multiple(vector, mpq_class(vector[pivots_[i]]), rows_[i]);
  }
  const auto leading = std::find_if(vector.begin(), vector.end(), [](const mpq_class& x) { return x != 0; });
  if (leading == vector.end()) return false;
  const auto pivot = static_cast<size_t>(leading - vector.begin());
  const mpq_class scale = *leading;
  for (mpq_class& entry : vector) entry /= scale;
  for (Rationals& row : rows_) {
    if (row[pivot] != 0) subtract_multiple(row, mpq_class(row[pivot]), vector);
  }
  rows_.push_back(std::move(vector));
  pivots_.push_back(pivot);
  return true;
}

Lattice Subspace::lattice(size_t width) const {
  Lattice result(width);
  for (const Rationals& row : rows_) result.insert(clear_denominators(row));
  return result;
}

std::optional<Rationals> solve_linear(const std::vector<Rationals>& rows, const Rationals& values) {
  if (rows.empty()) return std::nullopt;
  const size_t width = rows.front().size();
  Subspace equations;
  for (size_t i = 0; i < rows.size(); ++i) {
    Rationals equation = rows[i];
    equation.push_back(values[i]);
    if (equations.insert(std::move(equation)) && equations.pivots_.back() == width) return std::nullopt;
  }
  Rationals solution(width);
  for (size_t i = 0; i < equations.rank(); ++i) solution[equations.pivots_[i]] = equations.rows_[i][width];
  return solution;
}

}  // namespace pagoda::discover
