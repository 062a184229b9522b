#include <set>

#include "discover/guess/templates.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kScannedValue = 0.1;

// A term, or a small combination of a few, with its value at each point reached.
struct Sum {
  Term term;
  Row values;
  int cost = 0;
  bool is_single = true;
  bool is_simple = true;  // any bound on it is worth a try

  Sum plus(int64_t factor, const Sum& other) const {
    Sum sum{combination({1, factor}, {term, other.term}), values,
            cost + other.cost + 1 + static_cast<int>(std::abs(factor)), false};
    sum.is_simple = sum.cost <= 2 && !other.term.is(Op::multiply);
    for (size_t i = 0; i < values.size(); ++i) sum.values[i] = values[i] + other.values[i] * factor;
    return sum;
  }
};

std::vector<Sum> sums_of(Quantities& quantities, const Terms& terms) {
  std::vector<Sum> sums;
  std::set<Row> seen;
  for (const Block& block : quantities.basis_of(terms).blocks) {
    Sum sum{block.column->term(), {}, block.column->term().contains(Op::fold) ? 2 : 0};
    for (const size_t point : quantities.samples().reached())
      sum.values.push_back(block.column->at(point).value_or(0));
    const bool rational = std::ranges::all_of(sum.values, &model::Number::is_rational);
    if (rational && !sum.values.empty() && (seen.insert(sum.values).second || sum.cost == 0))
      sums.push_back(std::move(sum));
  }
  return sums;
}

// A bound that only the smallest instances come near says nothing of the others.
bool is_met_widely(const Samples& samples, const Sum& sum, const model::Number& value) {
  std::set<size_t> meeting;
  for (size_t i = 0; i < sum.values.size(); ++i) {
    if (sum.values[i] == value) meeting.insert(samples.point(samples.reached()[i]).instance);
  }
  return 2 * meeting.size() >= samples.played().size();
}

// On side * sum, from above. The true bound is small, or near a numeral of the spec.
void add_bound(const Samples& samples, const Sum& sum, int side, Guesses& guesses) {
  spend(kScannedValue * static_cast<Work>(sum.values.size()));
  const model::Number extreme = side > 0 ? std::ranges::max(sum.values) : -std::ranges::min(sum.values);
  const auto emit = [&](int64_t bound, bool strict, int cost) {
    const Relation relation = side > 0 ? (strict ? Relation::less : Relation::at_most)
                                       : (strict ? Relation::greater : Relation::at_least);
    guesses.push_back({Guess::Kind::bound, balanced(sum.term - side * bound, relation), sum.cost + cost});
    guesses.back().is_loose = sum.term.is_int() && extreme < bound - (strict ? 1 : 0);
  };
  const std::vector<int64_t>& numerals = samples.numerals();
  if (!sum.is_simple && !is_met_widely(samples, sum, extreme * side)) return;
  if (extreme < 0 && (!sum.term.is_int() || extreme < -1)) emit(0, true, 3);
  if (extreme < 0) emit(0, false, 2);
  const model::Number ceiling = -floor(-extreme);
  if (!ceiling.is_small()) return;
  const int64_t tight = ceiling.small();
  const auto near = [&](int64_t numeral) { return std::abs(std::abs(tight) - numeral) <= 1; };
  if (std::abs(tight) <= 2 || std::ranges::any_of(numerals, near)) {
    emit(tight, false, tight == 0 ? 1 : std::abs(tight) <= 2 ? 3 : 5);
  } else if (samples.spec()->parameters.empty() && std::abs(tight) <= 30 &&
             std::count(sum.values.begin(), sum.values.end(), extreme * side) > 5) {
    emit(tight, false, 8);
  }
  if (!sum.is_single) return;
  // Walks seldom get as far as a distant threshold, which a last move may overshoot.
  auto numeral = std::ranges::upper_bound(numerals, tight);
  for (int count = 0; count < 2 && numeral != numerals.end(); ++count, ++numeral) {
    for (const int64_t overshoot : {0, 1, 2, 4, 9})
      emit(*numeral + overshoot, false, 6 + std::min<int>(static_cast<int>(overshoot), 3));
  }
}

void add_residues(const Sum& sum, Guesses& guesses) {
  if (!sum.term.is_int()) return;
  spend(kScannedValue * static_cast<Work>(sum.values.size()));
  std::set<int64_t> values;
  for (const model::Number& value : sum.values) {
    if (value.is_small()) values.insert(value.small());
  }
  if (sum.is_single && values.size() <= 4 && values.size() > 1) {
    guesses.push_back(
        {Guess::Kind::values, membership(sum.term, {values.begin(), values.end()}), sum.cost + 4});
  }
  std::map<int64_t, size_t> classes{{1, 1}};  // how many each modulus leaves
  for (int64_t modulus = 2; modulus <= (sum.is_single ? 16 : 5) && values.size() > 2; ++modulus) {
    std::set<int64_t> residues;
    for (const int64_t value : values) residues.insert(remainder_of(value, modulus));
    const auto implies = [&](const auto& known) {
      return modulus % known.first == 0 &&
             known.second * static_cast<size_t>(modulus / known.first) == residues.size();
    };
    const bool is_new = std::ranges::none_of(classes, implies);
    classes[modulus] = residues.size();
    if (!is_new || values.size() < (residues.size() == 1 ? 3 : 3 * residues.size())) continue;
    guesses.push_back({Guess::Kind::residues,
                       residue_test(sum.term, modulus, {residues.begin(), residues.end()}),
                       sum.cost + 5 + static_cast<int>(modulus / 4)});
  }
}

// The equations with small coefficients that the terms, the parameters' products and 1 satisfy at the points.
Terms equations_at(Quantities& quantities, const Terms& terms, const std::vector<size_t>& points) {
  const Basis basis =
      quantities.basis_of(merged({terms, parameter_products(*quantities.samples().spec()), {1}}));
  Subspace span;
  for (const size_t point : spread(points, 250)) {
    spend(kScannedValue * static_cast<Work>(basis.width() * (span.rank() + 1)));
    const std::optional<Row> row = basis.values(point);
    if (row && span.rank() < basis.width()) span.insert(rational_part(*row));
  }
  Terms equations;
  for (const Integers& coefficients : span.lattice(basis.width()).kernel()) {
    const Term sum = basis.term(coefficients);
    if (std::ssize(coefficients) - std::ranges::count(coefficients, 0) <= 8 &&
        model::reads_of(*quantities.samples().spec(), sum.expr()).state())
      equations.push_back(balanced(sum, Relation::equal));
  }
  return equations;
}

// A factor for each class of the parameters' residues but one.
Terms residue_factors(const Terms& parameters, int modulus) {
  Terms factors = {1};
  for (const Term& parameter : parameters) {
    for (size_t i = 0, end = factors.size(); i < end && parameter.is_int(); ++i) {
      for (int residue = 1; residue < modulus; ++residue)
        factors.push_back(factors[i] *
                          (modulus == 2 ? parameter % 2 : indicator(equal(parameter % modulus, residue))));
    }
  }
  return factors;
}

}  // namespace

Guesses bounds_and_residues(Quantities& quantities, const Terms& terms) {
  const model::Spec& spec = *quantities.samples().spec();
  Guesses guesses;
  const std::vector<Sum> sums = sums_of(quantities, terms);
  const std::vector<Sum> parameters = sums_of(quantities, parameter_products(spec));
  const auto add_bounds = [&](const Sum& sum) {
    for (const int side : {1, -1}) add_bound(quantities.samples(), sum, side, guesses);
  };
  const auto add_both = [&](const Sum& sum) {
    add_bounds(sum);
    add_residues(sum, guesses);
  };
  for (size_t i = 0; i < sums.size(); ++i) {
    add_both(sums[i]);
    for (const Sum& parameter : parameters) add_both(sums[i].plus(-1, parameter));
    for (size_t j = i + 1; j < std::min<size_t>(sums.size(), 10); ++j) {
      for (const int64_t factor : {-1, 1}) {
        const Sum pair = sums[i].plus(factor, sums[j]);
        add_both(pair);
        for (size_t k = 0; k < parameters.size() && sums.size() <= 5; ++k)
          add_bounds(pair.plus(-1, parameters[k]));
      }
      if (sums.size() > 4) continue;
      add_bounds(sums[i].plus(-2, sums[j]));
      add_bounds(sums[j].plus(-2, sums[i]));
    }
  }
  for (const Term& equation : equations_at(quantities, terms, quantities.samples().reached()))
    guesses.push_back({Guess::Kind::equation, equation, 4});
  return guesses;
}

Guesses ending_conditions(Quantities& quantities, const Terms& terms) {
  const Samples& samples = quantities.samples();
  Guesses guesses;
  if (samples.ends().size() < 3) return guesses;
  for (const Term& equation : equations_at(quantities, terms, samples.ends())) {
    const auto holds = [&](const Edge& edge) { return samples.value(equation, edge.from) == 1; };
    if (samples.holds_at_all(equation, samples.ends()) && std::ranges::none_of(samples.moves(), holds))
      guesses.push_back({Guess::Kind::ending, equivalence(stuck(), equation), 6});
  }
  return guesses;
}

Term starting_value(Quantities& quantities, const Term& quantity) {
  const Samples& samples = quantities.samples();
  std::vector<size_t> starts;
  Rationals values;
  for (const SampledInstance& instance : samples.instances()) {
    for (const size_t start : spread(instance.starts, 4)) {
      const std::optional<model::Number>& value = quantities.column(quantity).at(start);
      if (!value || !value->is_rational()) return {};
      starts.push_back(start);
      values.push_back(value->rational());
    }
  }
  const Terms parameters = parameter_terms(*samples.spec());
  for (const auto& [modulus, degree] :
       {std::pair<int, size_t>{1, 3}, {2, 0}, {3, 0}, {2, 2}, {4, 0}, {3, 2}, {4, 2}, {6, 1}}) {
    if (modulus > 1 && parameters.size() > (modulus > 3 ? 2 : 3)) continue;
    Terms terms;
    for (const Term& factor : residue_factors(parameters, modulus)) {
      terms.push_back(factor);
      for (const Term& power : monomials(parameters, degree)) terms.push_back(power * factor);
    }
    if (terms.size() > 60) continue;
    spend(kScannedValue * static_cast<Work>(starts.size() * terms.size() * terms.size()));
    std::vector<Rationals> rows(starts.size());
    for (size_t i = 0; i < starts.size(); ++i) {
      for (const Term& term : terms)
        rows[i].push_back(rational_part({samples.value(term, starts[i]).value_or(0)})[0]);
    }
    std::optional<Rationals> solution = solve_linear(rows, values);
    if (!solution) continue;
    const auto used = std::ssize(*solution) - std::ranges::count(*solution, 0);
    if (used > 1 && 3 * used > 2 * std::ssize(samples.instances())) continue;
    solution->emplace_back(1);
    Integers whole = clear_denominators(*solution);
    const Term left = combination({whole.back()}, {quantity});
    whole.pop_back();
    return equal(left, combination(whole, terms));
  }
  return {};
}

}  // namespace pagoda::discover
