#include "discover/guess/templates.hpp"

namespace pagoda::discover {

namespace {

constexpr int heaviest_bound = 16;
constexpr int heaviest_weight = 5000;
constexpr int plainest_weight = 2;
constexpr size_t most_levellings = 5;
constexpr int fastest_rate = 8;

// The least positive multiple that is whole.
Integers primitive(const Rationals& weights) {
  Integers whole = clear_denominators(weights);
  mpz_class common = 0;
  for (const mpz_class& weight : whole) common = gcd(common, weight);
  for (mpz_class& weight : whole) weight /= common;
  return whole;
}

}  // namespace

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
  // Goals that are sampled leave some slack, which the cheapest weights take up with odd fractions. So they
  // are drawn towards the true ones by making all that they can the same.
  Integers whole = primitive(*weights);
  std::vector<Inequality> all = never_rises;
  append(all, heavier);
  const auto size_of = [](const Integers& some) {
    return std::ranges::max(mapped(some, [](const mpz_class& one) { return mpz_class(abs(one)); }));
  };
  for (size_t i = 0, tries = 0; i < whole.size() && size_of(whole) > plainest_weight; ++i) {
    for (size_t j = 0; j < i && tries < most_levellings; ++j) {
      if (whole[i] * whole[j] <= 0 || whole[i] == whole[j]) continue;
      ++tries;
      std::vector<Inequality> level = all;
      for (const int sign : {1, -1}) {
        Rationals& row = level.emplace_back(Inequality{Rationals(whole.size()), 0}).row;
        row[i] = sign;
        row[j] = -sign;
      }
      const auto other = cheapest_solution(level, Rationals(whole.size(), 1), 1000 * whole.size(),
                                           samples.limits().deadline);
      if (!other) continue;
      whole = primitive(*other);
      all = std::move(level);
    }
  }
  if (std::ranges::any_of(whole, [](const mpz_class& weight) { return abs(weight) > heaviest_weight; }))
    return {};
  const bool rises = std::ranges::none_of(whole, [](const mpz_class& weight) { return weight > 0; });
  for (mpz_class& weight : whole) weight *= rises ? -1 : 1;
  return {basis.guess(rises ? Form::nondecreasing : Form::nonincreasing, whole)};
}

Guesses separating_bound(Quantities& quantities, const Terms& terms, size_t point) {
  const Samples& samples = quantities.samples();
  const Basis basis = quantities.basis_of(merged({terms, {1}}));
  std::optional<Row> outside = basis.values(point);
  if (!outside) return {};
  for (model::Number& entry : *outside) entry = -entry;
  std::vector<Inequality> inequalities = {{rational_part(*outside), 1}};
  std::set<Row> rows;
  for (const size_t reached : samples.reached())
    rows.insert(basis.values(reached).value_or(Row(basis.width())));
  for (const Row& row : rows) inequalities.push_back({rational_part(row), 0});
  Rationals costs(basis.width(), 1);
  costs.back() = mpq_class(1, 16);
  const auto weights = cheapest_solution(inequalities, costs, 100, samples.limits().deadline);
  if (!weights) return {};
  Guesses guesses;
  const auto offer = [&](const Rationals& some) {
    if (std::ranges::count(some, 0) + 1 >= std::ssize(some)) return;
    const Integers whole = primitive(some);
    mpz_class size = 0;
    for (size_t i = 0; i + 1 < whole.size(); ++i) size += abs(whole[i]);
    const model::Number least =
        std::ranges::min(mapped(rows, [&](const Row& row) { return dot(row, whole); }));
    // Large weights only follow the edge of the samples.
    if (size > heaviest_bound || least < 0 || dot(*outside, whole) < 0) return;
    const int summands = static_cast<int>(std::ssize(whole) - std::ranges::count(whole, 0));
    guesses.push_back({Guess::Kind::bound,
                       balanced(basis.term(whole), least > 0 ? Relation::greater : Relation::at_least),
                       3 + summands + static_cast<int>(size.get_si() / 4)});
  };
  offer(*weights);
  // So may a small term, where the true bound is approached and never met.
  for (size_t i = 0; i < weights->size(); ++i) {
    Rationals fewer = *weights;
    if (std::exchange(fewer[i], 0) != 0) offer(fewer);
  }
  return guesses;
}

Guesses steady_rates(Quantities& quantities, const PricedTerms& terms) {
  const auto& [in_play, stray] = quantities.probes();
  // The least and the greatest.
  const auto changes = [&](const Term& term, const std::vector<Edge>& moves) {
    const std::vector<Row> rows = Basis{{{&quantities.column(term)}}}.changes(moves, true);
    return rows.empty() ? std::pair(model::Number(), model::Number())
                        : std::pair(std::ranges::min(rows)[0], std::ranges::max(rows)[0]);
  };
  Guesses guesses;
  for (const Term& clock : plain_terms(quantities.samples(), 0)) {
    const auto [tick, longest_tick] = changes(clock, in_play);
    if (tick != longest_tick || abs(tick) != 1) continue;
    for (const auto& [term, cost] : terms) {
      const auto [least, most] = changes(term, in_play);
      const auto [stray_least, stray_most] = changes(term, stray);
      const auto offer = [&, &term = term, cost = cost, &tick = tick](Form form, const model::Number& rate) {
        if (rate == 0 || !rate.is_integer() || abs(rate) > fastest_rate) return;
        const Term sum = combination({1, (-rate * tick).integer()}, {term, clock});
        guesses.push_back({Guess::Kind::monovariant, sum, 5 + cost, form, sum});
      };
      if (least == most) continue;
      offer(Form::nonincreasing, std::max(most, stray_most));
      offer(Form::nondecreasing, std::min(least, stray_least));
    }
    break;
  }
  return guesses;
}

Guesses monotone_terms(Quantities& quantities, const PricedTerms& terms) {
  const auto& [in_play, stray] = quantities.probes();
  Guesses guesses;
  for (const auto& [term, cost] : terms) {
    const Column& column = quantities.column(term);
    const bool rises = column.is_obeyed(Form::nondecreasing, in_play);
    if (rises == column.is_obeyed(Form::nonincreasing, in_play)) continue;
    const Form form = rises ? Form::nondecreasing : Form::nonincreasing;
    guesses.push_back({Guess::Kind::monovariant, term, 6 + cost, form, term});
    guesses.back().needs_lemmas = !column.is_obeyed(form, stray);
  }
  return guesses;
}

}  // namespace pagoda::discover
