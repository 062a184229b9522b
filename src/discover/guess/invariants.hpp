#pragma once

#include "discover/guess/templates.hpp"

namespace pagoda::discover {

// Quantities that no sampled move changes, exactly or modulo a number. Each is new: no function of
// those found before it.
class InvariantFinder {
 public:
  explicit InvariantFinder(Quantities& quantities);

  // The weights that annul the moves' effects, over the integers and modulo each prime power that adds any.
  Guesses linear(const Basis& basis);
  // Those of the terms that stay as they are, exactly or modulo an expression in the parameters.
  Guesses among(const Terms& terms, int cost);
  Guesses modulo_parameters(const Terms& terms);

 private:
  // A quantity at each of the witnesses, and then at the start of each.
  using Signature = Rationals;
  struct Known {
    Signature signature;
    int64_t modulus = 0;
  };

  void solve(const Basis& basis, const std::vector<Row>& effects, bool in_play, Guesses& guesses);
  std::vector<Row> witness_rows(const Basis& basis);
  std::vector<Signature> signatures_of(const Terms& terms);
  Rationals drift(const Signature& signature) const;
  bool admit_exact(const Signature& signature);
  bool admit_modular(const Signature& signature, int64_t modulus);

  Quantities& quantities_;
  std::vector<size_t> witnesses_;   // stray points, on which different invariants differ
  std::vector<Signature> factors_;  // parameters and exact invariants, whose products are nothing new
  std::vector<Signature> numbers_;  // of the state
  Subspace exact_;
  std::vector<Known> known_;
  std::map<int64_t, std::pair<Lattice, size_t>> modular_;  // by modulus, with how much of `known_` is in it
};

}  // namespace pagoda::discover
