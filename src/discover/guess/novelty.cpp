#include "discover/guess/novelty.hpp"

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
  if (const Terms numbers = number_terms(samples, 6); numbers.size() <= 8) numbers_ = mapped(numbers, signature);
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
  if (!(modulus == 0 ? admit_exact(signature) : admit_modular(signature, modulus))) return false;
  known_.emplace_back(signature, modulus);
  return true;
}

bool Novelty::admit_exact(const Signature& signature) {
  if (exact_.add(drift(signature))) return false;
  // In play the drift is 0, and so is any number of the state times it.
  for (size_t i = 0; i < numbers_.size() && known_.size() < 4; ++i) exact_.add(product_of(drift(signature), numbers_[i]));
  if (factors_.size() >= 5) return true;
  factors_.push_back(signature);
  // Nor is a product of it with a few factors new: the fewer there are, the higher the degree.
  const std::function<void(const Signature&, size_t, int)> multiply = [&](const Signature& product, size_t first, int left) {
    if (2 * exact_.rank() < witnesses_.size()) exact_.add(drift(product));
    for (size_t i = first; i < factors_.size() && left > 0; ++i) multiply(product_of(product, factors_[i]), i, left - 1);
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
