#pragma once

#include "algebra/dependences.hpp"
#include "discover/guess/quantities.hpp"

namespace pagoda::discover {

// Tells whether an invariant is new: no function of those admitted before it.
class Novelty {
 public:
  explicit Novelty(Quantities& quantities);

  // With a modulus of 0 it is exact.
  bool admit(const Term& quantity, int64_t modulus);

 private:
  // A quantity at each of the witnesses, and then at the start of each.
  using Signature = Row;

  Signature signature_of(const Term& term);
  bool follows_from_residues(const Signature& signature) const;
  bool admit_exact(const Signature& signature);
  bool admit_modular(const Signature& signature, int64_t modulus);

  Quantities& quantities_;
  const std::vector<size_t>& witnesses_;
  std::vector<Signature> factors_;  // parameters and exact invariants, whose products are nothing new
  std::vector<Signature> numbers_;  // of the state
  algebra::Dependences exact_;
  std::vector<std::pair<Signature, int64_t>> known_;
};

}  // namespace pagoda::discover
