#include "discover/guess/novelty.hpp"

#include <map>
#include <numeric>

#include "discover/guess/vocabulary.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kWitnessStep = 0.05;

Row product_of(Row a, const Row& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] * b[i];
  return a;
}

// How far it is from its value at the start.
Row drift(const Row& signature) {
  spend(kWitnessStep * static_cast<Work>(signature.size()));
  Row result(signature.size() / 2);
  for (size_t i = 0; i < result.size(); ++i) result[i] = signature[i] - signature[result.size() + i];
  return result;
}

}  // namespace

Novelty::Novelty(Quantities& quantities) : quantities_(quantities), witnesses_(quantities.witnesses()) {
  const Samples& samples = quantities.samples();
  const auto signature = [&](const Term& term) { return signature_of(term); };
  factors_ = mapped(parameter_terms(*samples.spec()), signature);
  if (const Terms numbers = number_terms(samples, 6); numbers.size() <= 8)
    numbers_ = mapped(numbers, signature);
}

Novelty::Signature Novelty::signature_of(const Term& term) {
  const Column& column = quantities_.column(term);
  Signature signature(2 * witnesses_.size());
  for (size_t i = 0; i < witnesses_.size(); ++i) {
    const std::optional<model::Number>& here = column.at(witnesses_[i]);
    const std::optional<model::Number>& start = column.at(quantities_.samples().point(witnesses_[i]).start);
    if (here && start) std::tie(signature[i], signature[witnesses_.size() + i]) = std::tie(*here, *start);
  }
  return signature;
}

bool Novelty::admit(const Term& quantity, int64_t modulus) {
  const Signature signature = signature_of(quantity);
  if (follows_from_residues(signature) ||
      !(modulus == 0 ? admit_exact(signature) : admit_modular(signature, modulus)))
    return false;
  known_.emplace_back(signature, modulus);
  return true;
}

// Whether it is a table of the known invariants, taken modulo one of their moduli.
bool Novelty::follows_from_residues(const Signature& signature) const {
  return std::ranges::any_of(known_, [&](const auto& residue) {
    const int64_t modulus = residue.second;
    std::map<Row, model::Number> table;
    for (size_t i = 0; i < witnesses_.size() && modulus > 0; ++i) {
      spend(kWitnessStep * static_cast<Work>(known_.size() + 10));
      const Row key = mapped(known_, [&](const auto& one) {
        return one.first[i].is_integer() ? modulo(one.first[i], one.second == 0 ? modulus : one.second) : 0;
      });
      if (table.try_emplace(key, signature[i]).first->second != signature[i]) return false;
    }
    return modulus > 0 && 2 * table.size() < witnesses_.size();
  });
}

bool Novelty::admit_exact(const Signature& signature) {
  if (exact_.add(drift(signature))) return false;
  // In play the drift is 0, and so is any number of the state times it.
  for (size_t i = 0; i < numbers_.size() && known_.size() < 4; ++i)
    exact_.add(product_of(drift(signature), numbers_[i]));
  if (factors_.size() >= 5) return true;
  factors_.push_back(signature);
  // Nor is a product of it with a few factors new: the fewer there are, the higher the degree.
  const std::function<void(const Signature&, size_t, int)> multiply = [&](const Signature& product,
                                                                          size_t first, int left) {
    if (2 * exact_.rank() < witnesses_.size()) exact_.add(drift(product));
    for (size_t i = first; i < factors_.size() && left > 0; ++i)
      multiply(product_of(product, factors_[i]), i, left - 1);
  };
  multiply(signature, 0, factors_.size() <= 2 ? 3 : factors_.size() <= 4 ? 2 : 1);
  return true;
}

bool Novelty::admit_modular(const Signature& signature, int64_t modulus) {
  spend(kWitnessStep * static_cast<Work>(witnesses_.size() * witnesses_.size() * (known_.size() + 1)) / 4);
  Lattice implied(witnesses_.size(), modulus);
  for (const auto& [other, its_modulus] : known_) {
    Integers vector = clear_denominators(rational_part(drift(other)));
    for (mpz_class& value : vector) value = value * (modulus / std::gcd(modulus, its_modulus)) % modulus;
    implied.insert(std::move(vector));
  }
  return implied.insert(clear_denominators(rational_part(drift(signature))));
}

}  // namespace pagoda::discover
