#include <algorithm>
#include <cmath>
#include <deque>

#include "algebra/flint.hpp"
#include "algebra/linear.hpp"

namespace pagoda::algebra {
namespace {

constexpr Work kBandStep = 0.002;

// Gaussian elimination. Only the next `band` rows and 2 `band` columns take part, so the columns go round.
ulong determinant_modulo(ulong prime, size_t size, size_t band, const std::vector<Entry>& entries) {
  nmod_t field;
  nmod_init(&field, prime);
  const size_t span = 2 * band + 1;
  std::deque<std::vector<ulong>> rows;
  auto entry = entries.begin();
  ulong product = 1;
  for (size_t column = 0; column < size; ++column, rows.pop_front()) {
    for (size_t next = column + rows.size(); next <= column + band && next < size; ++next) {
      for (rows.emplace_back(span); entry != entries.end() && entry->row == next; ++entry) {
        rows.back()[entry->column % span] = (prime + static_cast<ulong>(entry->value)) % prime;
      }
    }
    const size_t at = column % span;
    const auto pivot = std::ranges::find_if(rows, [&](const auto& row) { return row[at] != 0; });
    if (pivot == rows.end()) return 0;
    if (pivot != rows.begin()) product = nmod_neg(product, field);
    std::iter_swap(pivot, rows.begin());
    product = nmod_mul(product, rows[0][at], field);
    const ulong scale = nmod_neg(nmod_inv(rows[0][at], field), field);
    for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
      if ((*row)[at] == 0) continue;
      _nmod_vec_scalar_addmul_nmod(row->data(), rows[0].data(), static_cast<slong>(span),
                                   nmod_mul((*row)[at], scale, field), field);
    }
    spend(kBandStep * static_cast<Work>(rows.size() * span));
  }
  return product;
}

}  // namespace

// The Chinese remainder theorem, with primes enough for Hadamard's bound: the product of the rows' lengths.
mpz_class determinant(size_t size, std::vector<Entry> entries) {
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.row < b.row; });
  size_t band = 0;
  std::vector<double> squares(size);
  for (const Entry& entry : entries) {
    band = std::max<size_t>(band, std::max(entry.row, entry.column) - std::min(entry.row, entry.column));
    squares[entry.row] += std::pow(entry.value, 2);
  }
  double bits = 8;  // for the sign, and for rounding
  for (const double square : squares) bits += std::log2(std::max(square, 1.0)) / 2;

  mpz_class value = 0;
  mpz_class modulus = 1;
  for (ulong prime = ulong{1} << 62; static_cast<double>(mpz_sizeinbase(modulus.get_mpz_t(), 2)) < bits;) {
    prime = n_nextprime(prime, 1);
    const ulong residue = determinant_modulo(prime, size, band, entries);
    value += modulus * ((residue - value) * n_invmod(mpz_fdiv_ui(modulus.get_mpz_t(), prime), prime) % prime);
    modulus *= prime;
  }
  return value - modulus * round_down(mpq_class(2 * value + modulus) / (2 * modulus));
}

}  // namespace pagoda::algebra
