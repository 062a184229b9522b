#include "discover/guess/templates.hpp"

namespace pagoda::discover {

Guesses separating_weights(const Samples& samples, const Basis& basis, const std::vector<size_t>& goals) {
  std::vector<Inequality> never_rises;
  for (Row& effect : basis.changes(samples.all_moves())) {
    for (model::Number& entry : effect) entry = -entry;
    never_rises.push_back({rational_part(effect), 0});
  }
  std::vector<Inequality> heavier;
  for (const size_t goal : goals) {
    if (const auto gain = basis.change(samples.point(goal).start, goal))
      heavier.push_back({rational_part(*gain), 1});
  }
  const auto separate = [&](const std::vector<Inequality>& wanted) {
    std::vector<Inequality> all = never_rises;
    append(all, wanted);
    return cheapest_solution(all, Rationals(basis.width(), 1), 1000 * basis.width(),
                             samples.limits().deadline);
  };
  if (heavier.empty()) return {};
  std::optional<Rationals> weights = separate(heavier);
  if (!weights && heavier.size() > 1) weights = separate({heavier.back()});
  if (!weights) return {};
  Integers whole = clear_denominators(*weights);
  mpz_class common = 0;
  for (const mpz_class& weight : whole) common = gcd(common, weight);
  const bool rises = std::ranges::none_of(whole, [](const mpz_class& weight) { return weight > 0; });
  for (mpz_class& weight : whole) weight /= rises ? mpz_class(-common) : common;
  return {basis.guess(rises ? Form::nondecreasing : Form::nonincreasing, whole)};
}

Guesses monotone_terms(Quantities& quantities, const Terms& terms, int cost) {
  const Samples& samples = quantities.samples();
  Guesses guesses;
  for (const Term& term : terms) {
    const Column& column = quantities.column(term);
    const bool rises = column.is_obeyed(Form::nondecreasing, samples.moves());
    if (rises == column.is_obeyed(Form::nonincreasing, samples.moves())) continue;
    const Form form = rises ? Form::nondecreasing : Form::nonincreasing;
    guesses.push_back({Guess::Kind::monovariant, term, cost, form, term});
    guesses.back().needs_lemmas = column.is_broken(form, samples.stray_moves());
  }
  return guesses;
}

}  // namespace pagoda::discover
