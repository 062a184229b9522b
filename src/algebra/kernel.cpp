// The vectors orthogonal to a lattice, made short enough to read as weights.
#include <algorithm>
#include <numeric>

#include "algebra/flint.hpp"
#include "algebra/linear.hpp"
#include "support/lists.hpp"

namespace pagoda::algebra {
namespace {

constexpr Work kKernelStep = 0.02;  // times the cube of the width
constexpr Work kResidueStep = 0.01;

// Few and small entries make a weight easy to read.
template <class Vector>
auto bulk_of(const Vector& vector) {
  using std::abs;
  typename Vector::value_type bulk = 0;
  for (const auto& entry : vector) {
    if (entry != 0) bulk += 2 + abs(entry);
  }
  return bulk;
}

template <class Vector>
bool starts_negative(const Vector& vector) {
  const auto first = std::ranges::find_if(vector, [](const auto& entry) { return entry != 0; });
  return first != vector.end() && *first < 0;
}

std::vector<Integers> sorted_by_bulk(std::vector<Integers> vectors) {
  std::ranges::stable_sort(vectors,
                           [](const Integers& a, const Integers& b) { return bulk_of(a) < bulk_of(b); });
  return vectors;
}

using Residues = std::vector<int64_t>;

// With each entry as near to 0 as it can be.
Residues plus_multiple(Residues vector, int64_t factor, const Residues& other, int64_t modulus) {
  spend(kResidueStep * static_cast<Work>(vector.size()));
  for (size_t i = 0; i < vector.size(); ++i) {
    vector[i] = ((vector[i] + factor * other[i]) % modulus + modulus) % modulus;
    if (2 * vector[i] > modulus) vector[i] -= modulus;
  }
  return vector;
}

Integers smallest_unit_multiple(const Residues& vector, int64_t modulus) {
  const auto rank = [](const Residues& each) { return std::pair(bulk_of(each), starts_negative(each)); };
  Residues best = vector;
  for (int64_t unit = 2; unit < modulus; ++unit) {
    if (std::gcd(unit, modulus) != 1) continue;
    Residues multiple = plus_multiple(Residues(vector.size()), unit, vector, modulus);
    if (rank(multiple) < rank(best)) best = std::move(multiple);
  }
  return Integers(best.begin(), best.end());
}

std::vector<Integers> shortened(std::vector<Residues> generators, int64_t modulus) {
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
  return sorted_by_bulk(
      mapped(generators, [&](const Residues& vector) { return smallest_unit_multiple(vector, modulus); }));
}

}  // namespace

std::vector<Integers> Lattice::kernel() const {
  const auto width = std::ssize(rows_);
  const auto height = static_cast<slong>(rank());
  if (height == width) return {};
  spend(kKernelStep * static_cast<Work>(width * width * width));
  const auto matrix = [&](slong rows) { return Flint(fmpz_mat_init, fmpz_mat_clear, rows, width); };
  const auto transposed = matrix(width);
  for (slong row = 0; row < width; ++row) {
    slong column = 0;
    for (const mpz_class& entry : rows_[static_cast<size_t>(row)])
      fmpz_set_mpz(fmpz_mat_entry(transposed, column++, row), entry.get_mpz_t());
  }
  // The rows of the transform that give the zero rows of the Hermite form are a basis of the kernel.
  const auto transform = matrix(width);
  fmpz_mat_hnf_transform(matrix(width), transform, transposed);
  const auto basis = matrix(width - height);
  for (slong row = height; row < width; ++row) {
    for (slong i = 0; i < width; ++i)
      fmpz_set(fmpz_mat_entry(basis, row - height, i), fmpz_mat_entry(transform, row, i));
  }
  fmpz_lll_t settings;
  fmpz_lll_context_init_default(settings);
  fmpz_lll(basis, nullptr, settings);

  std::vector<Integers> result;
  for (slong row = 0; row < width - height; ++row) {
    Integers& vector = result.emplace_back();
    for (slong i = 0; i < width; ++i) vector.push_back(integer_of(fmpz_mat_entry(basis, row, i)));
    if (starts_negative(vector)) std::transform(vector.begin(), vector.end(), vector.begin(), std::negate());
  }
  return sorted_by_bulk(std::move(result));
}

std::vector<int64_t> Lattice::torsion_primes(int64_t largest) const {
  mpz_class product = 1;
  for (size_t column = 0; column < rows_.size(); ++column) {
    if (!rows_[column].empty()) product *= pivot(column);
  }
  std::vector<int64_t> primes;
  for (int64_t prime = 2; prime <= largest && product > 1; ++prime) {
    if (product % prime != 0) continue;
    primes.push_back(prime);
    while (product % prime == 0) product /= prime;
  }
  return primes;
}

// Each unit vector is set after its products with the rows. Combinations whose products vanish start late.
std::vector<Integers> Lattice::kernel_modulo(int64_t modulus) const {
  const size_t width = rows_.size();
  Lattice pairs(2 * width, modulus);
  for (size_t i = 0; i < width; ++i) {
    Integers pair(2 * width);
    for (size_t row = 0; row <= i; ++row) pair[row] = rows_[row].empty() ? 0 : rows_[row][i];
    pair[width + i] = 1;
    pairs.insert(std::move(pair));
  }
  std::vector<Residues> generators;
  for (size_t row = width; row < 2 * width; ++row) {
    if (pairs.pivot(row) == modulus) continue;
    Residues vector;
    for (size_t i = width; i < 2 * width; ++i) vector.push_back(pairs.rows_[row][i].get_si());
    generators.push_back(plus_multiple(Residues(width), 1, vector, modulus));
  }
  return shortened(std::move(generators), modulus);
}

}  // namespace pagoda::algebra
