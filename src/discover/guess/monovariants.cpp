#include "discover/guess/monovariants.hpp"

#include <algorithm>

#include "discover/algebra.hpp"
#include "discover/guess/invariants.hpp"

namespace pagoda::discover {

Guesses separating_weights(Quantities& quantities, const Basis& basis, const std::vector<size_t>& goals) {
  const Samples& samples = quantities.samples();
  std::vector<Edge> edges = samples.moves();
  edges.insert(edges.end(), samples.stray_moves().begin(), samples.stray_moves().end());
  std::vector<Inequality> never_rises;
  for (Row& effect : quantities.changes(basis, edges)) {
    for (model::Number& entry : effect) entry = -entry;
    never_rises.push_back({rational_part(effect), 0});
  }
  std::vector<Inequality> heavier;
  for (const size_t goal : goals) {
    if (const auto gain = quantities.change(basis, samples.point(goal).start, goal))
      heavier.push_back({rational_part(*gain), 1});
  }
  const auto separate = [&](const std::vector<Inequality>& wanted) {
    std::vector<Inequality> all = never_rises;
    all.insert(all.end(), wanted.begin(), wanted.end());
    return cheapest_solution(all, Rationals(basis.width(), 1), 1000 * basis.width(), samples.deadline());
  };
  if (heavier.empty()) return {};
  std::optional<Rationals> weights = separate(heavier);
  if (!weights && heavier.size() > 1) weights = separate({heavier.back()});
  if (!weights) return {};
  Integers whole = clear_denominators(*weights);
  mpz_class common = 0;
  for (const mpz_class& weight : whole) common = gcd(common, weight);
  const bool rises =
      std::none_of(whole.begin(), whole.end(), [](const mpz_class& weight) { return weight > 0; });
  for (mpz_class& weight : whole) weight /= rises ? mpz_class(-common) : common;
  return {weighted_guess(quantities, rises ? Guess::Kind::nondecreasing : Guess::Kind::nonincreasing, basis,
                         whole)};
}

Guesses monotone_terms(Quantities& quantities, const Texts& terms, int cost) {
  const Samples& samples = quantities.samples();
  const std::vector<Probe> probes = Probe::numbers(samples, as_phrases(terms));
  Guesses guesses;
  for (size_t i = 0; i < terms.size(); ++i) {
    bool rises = false;
    bool falls = false;
    for (const Edge& edge : samples.moves()) {
      const auto& before = probes[i].at(edge.from);
      const auto& after = probes[i].at(edge.to);
      rises = rises || !before || !after || *after > *before;
      falls = falls || !before || !after || *after < *before;
      if (rises && falls) break;
    }
    if (rises == falls) continue;
    guesses.push_back(
        {rises ? Guess::Kind::nondecreasing : Guess::Kind::nonincreasing, "monovariant", {terms[i]}, cost});
    guesses.back().needs_lemmas =
        std::any_of(samples.stray_moves().begin(), samples.stray_moves().end(), [&](const Edge& edge) {
          const auto& before = probes[i].at(edge.from);
          const auto& after = probes[i].at(edge.to);
          return before && after && (rises ? *after < *before : *after > *before);
        });
    if (mentions(terms[i], "in")) guesses.back().sum = terms[i];
  }
  return guesses;
}

}  // namespace pagoda::discover
