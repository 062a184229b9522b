#include "tile/weights.hpp"

#include <algorithm>
#include <numeric>

#include "algebra/lattice.hpp"
#include "algebra/simplex.hpp"
#include "support/errors.hpp"

namespace pagoda::tile {
namespace {

using algebra::Integers;
using algebra::Rationals;

constexpr int64_t largest_weight = 999;
constexpr Work kLinearProgram = 2e6;

// The board if it weighs 0 or more, or else the lightest placement if that weighs less than 0.
std::optional<algebra::Inequality> violated_by(const Census& census, const Rationals& x) {
  spend(kLookUp * static_cast<Work>(census.placements.size() * x.size()));
  const Integers weights = algebra::clear_denominators(x);
  const auto weight_of = [&](const Weights& counts) {
    mpz_class sum = 0;
    for (size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] != 0) sum += weights[i] * counts[i];
    }
    return sum;
  };
  if (weight_of(census.board) >= 0) {
    algebra::Inequality light{{}, 1};
    for (const int64_t count : census.board) light.row.emplace_back(-count);
    return light;
  }
  const Weights* lightest = nullptr;
  mpz_class least = 0;
  for (const Weights& placement : census.placements) {
    if (const mpz_class weight = weight_of(placement); weight < least) {
      least = weight;
      lightest = &placement;
    }
  }
  if (lightest == nullptr) return std::nullopt;
  return algebra::Inequality{{lightest->begin(), lightest->end()}, 0};
}

}  // namespace

int64_t weigh(const Weights& counts, const Weights& weights) {
  return std::inner_product(counts.begin(), counts.end(), weights.begin(), int64_t{0});
}

std::optional<Weights> lattice_weights(const Census& census) {
  algebra::Lattice sums(census.board.size());
  for (const Weights& placement : census.placements) sums.insert({placement.begin(), placement.end()});
  const auto obstruction = sums.obstruction({census.board.begin(), census.board.end()});
  if (!obstruction) return std::nullopt;
  const mpz_class& modulus = obstruction->modulus;
  Weights weights;
  for (mpz_class weight : obstruction->weights) {
    if (modulus != 0) weight = (weight % modulus + modulus) % modulus;
    if (abs(weight) > largest_weight) return std::nullopt;
    weights.push_back(weight.get_si());
  }
  return weights;
}

std::optional<Weights> farkas_weights(const Census& census) {
  const Deadline budget = Deadline().limited_to(kLinearProgram);
  const size_t count = census.board.size();
  std::optional<Rationals> exact;
  try {
    exact = algebra::cheapest_separated([&](const Rationals& x) { return violated_by(census, x); },
                                        Rationals(count, 1), largest_weight * count, budget);
  } catch (const OutOfTime&) {
    if (budget.work_left() > 0) throw;
  }
  if (!exact) return std::nullopt;
  // Rounding up keeps each placement at 0 or more, so the least scale that leaves the board below 0 will do.
  mpq_class largest = 0;
  for (const mpq_class& weight : *exact) largest = std::max<mpq_class>(largest, abs(weight));
  for (int64_t scale = 1; scale <= largest_weight; ++scale) {
    Weights weights;
    for (const mpq_class& weight : *exact)
      weights.push_back(-algebra::round_down(-weight * scale / largest).get_si());
    if (weigh(census.board, weights) < 0) return weights;
  }
  return std::nullopt;
}

}  // namespace pagoda::tile
