#include "algebra/dependences.hpp"

#include <algorithm>

#include "algebra/flint.hpp"
#include "algebra/linear.hpp"

namespace pagoda::algebra {
namespace {

constexpr Work kRowStep = 0.003;
constexpr Work kReducedEntry = 0.03;
constexpr long kLargestWeight = 1000000;

unsigned long residue_of(const Number& number, nmod_t field) {
  if (number.is_small()) {
    const int64_t rest = number.small() % static_cast<int64_t>(field.n);
    return static_cast<unsigned long>(rest < 0 ? rest + static_cast<int64_t>(field.n) : rest);
  }
  spend(10 * kReducedEntry);
  const mpq_class value = rational_part({number}).front();
  const unsigned long below = mpz_fdiv_ui(value.get_den_mpz_t(), field.n);
  return below == 0 ? 0 : nmod_div(mpz_fdiv_ui(value.get_num_mpz_t(), field.n), below, field);
}

}  // namespace

std::optional<Integers> Dependences::add(const std::vector<Number>& vector) {
  nmod_t field;
  nmod_init(&field, prime_);
  const size_t width = vector.size();
  spend(kReducedEntry * static_cast<Work>(width) + kRowStep * static_cast<Work>(rank() * (width + rank())));
  Residues entries(width + rank() + 1);
  std::ranges::transform(vector, entries.begin(), [&](const Number& one) { return residue_of(one, field); });
  entries.back() = 1;
  for (const Row& row : rows_) {
    if (entries[row.pivot] == 0) continue;
    _nmod_vec_scalar_addmul_nmod(entries.data(), row.entries.data(), std::ssize(row.entries),
                                 nmod_neg(entries[row.pivot], field), field);
  }
  const auto weights = entries.begin() + static_cast<ptrdiff_t>(width);
  const auto pivot = std::find_if(entries.begin(), weights, [](unsigned long entry) { return entry != 0; });
  if (pivot == weights) return small_weights({weights, entries.end()});
  _nmod_vec_scalar_mul_nmod(entries.data(), entries.data(), std::ssize(entries), nmod_inv(*pivot, field),
                            field);
  const auto place = static_cast<size_t>(pivot - entries.begin());
  rows_.push_back({std::move(entries), place});
  return std::nullopt;
}

Integers Dependences::small_weights(const Residues& weights) const {
  Rationals fractions;
  const Flint<fmpq> fraction(fmpq_init, fmpq_clear);
  const Flint<fmpz> residue(fmpz_init, fmpz_clear);
  const Flint<fmpz> prime(fmpz_init, fmpz_clear);
  fmpz_set_ui(prime, prime_);
  for (const unsigned long weight : weights) {
    if (weight == 0 || prime_ != kLargePrime) {
      fractions.emplace_back(static_cast<long>(weight) -
                             (2 * weight > prime_ ? static_cast<long>(prime_) : 0));
      continue;
    }
    fmpz_set_ui(residue, weight);
    if (fmpq_reconstruct_fmpz(fraction, residue, prime) == 0) return {};
    const mpq_class& found = fractions.emplace_back(integer_of(&fraction->num), integer_of(&fraction->den));
    if (abs(found.get_num()) > kLargestWeight || found.get_den() > kLargestWeight) return {};
  }
  return clear_denominators(fractions);
}

}  // namespace pagoda::algebra
