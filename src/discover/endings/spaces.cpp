#include "discover/endings/spaces.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "model/inspect.hpp"

namespace pagoda::discover::endings {
namespace {

constexpr int kDearestMeasure = 400;
constexpr int kDearestPhases = 60;  // large weights let phases fit any samples
constexpr size_t kMostBarredTerms = 3;
constexpr size_t kMostRefits = 30;
constexpr Work kExactEntry = 0.25;
constexpr Work kNearEntry = 0.004;

// A power of a sampled number may have thousands of digits, which would swamp a linear program.
bool is_usable(const std::optional<model::Number>& value) {
  return value && (value->is_small() || std::abs(value->approximate()) < 1e30);
}

// Of two equal terms, the earlier is taken.
Rationals rising_costs(size_t count, const mpq_class& least) {
  Rationals costs;
  for (size_t i = 0; i < count; ++i) costs.emplace_back(least + mpq_class(i) / 128);
  return costs;
}

// Products are harder both to read and to prove.
int surcharge_of(const Term& term) {
  return term.contains([](const Term& part) {
    return part.is(Op::multiply) && !part.operand(0).is(Op::literal) && !part.operand(1).is(Op::literal);
  })
             ? 3
             : 0;
}

Space of_columns(Quantities& quantities, const Terms& terms) {
  Basis basis;
  for (const Term& term : terms) basis.blocks.push_back({&quantities.column(term)});
  return space_of(basis);
}

Space with_weights(Quantities& quantities, const Field& field, const Terms& weights) {
  Space space = of_columns(quantities, mapped(weights, [&](const Term& one) { return field.total(one); }));
  space.term = [=](const Integers& coefficients) {
    const Term weight = combination(coefficients, weights);
    return weight == 0 ? weight : field.total(weight);
  };
  return space;
}

Integers part_of(const Integers& weights, size_t from, size_t count) {
  const auto first = weights.begin() + static_cast<ptrdiff_t>(from);
  return {first, first + static_cast<ptrdiff_t>(count)};
}

// Adds the second term by term, so that a negative weight is written as a subtraction.
Term joined(const Term& first, const Term& second) {
  if (second.is(Op::add) || second.is(Op::subtract)) {
    const Term head = joined(first, second.operand(0));
    return second.is(Op::add) ? head + second.operand(1) : head - second.operand(1);
  }
  if (first == 0) return second;
  if (second.is(Op::negate)) return first - second.operand(0);
  if (second.is(Op::multiply) && second.operand(0).is(Op::literal) && second.operand(0)->value.number() < 0)
    return first - -second.operand(0) * second.operand(1);
  return first.is(Op::negate) && second != 0 ? second - first.operand(0) : first + second;
}

}  // namespace

Space space_of(const Basis& basis) {
  return {rising_costs(basis.width(), 1), [basis](size_t point) { return basis.values(point); },
          [basis](const Integers& weights) { return basis.term(weights); }};
}

Space space_of(Quantities& quantities, const Terms& terms, const std::vector<Edge>& moves) {
  Terms kept;
  std::set<Row> seen = {Row(2 * moves.size())};
  for (const Term& term : terms) {
    const Column& column = quantities.column(term);
    Row values;
    for (const Edge& move : moves) {
      if (!is_usable(column.at(move.from)) || !is_usable(column.at(move.to))) break;
      values.insert(values.end(), {*column.at(move.from), *column.at(move.to)});
    }
    spend(kExactEntry * static_cast<Work>(moves.size()));
    if (values.size() == 2 * moves.size() && seen.insert(std::move(values)).second) kept.push_back(term);
  }
  Space space = of_columns(quantities, kept);
  for (size_t i = 0; i < kept.size(); ++i) space.costs[i] += surcharge_of(kept[i]);
  return space;
}

Space polynomial_space(Quantities& quantities, const Field& field, size_t degree) {
  const bool is_bag = field.places.empty() && field.value.is_number();
  const Field weighed = is_bag ? Field{field.binders, {field.value}, 1} : field;
  Terms factors = weighed.places;
  std::erase_if(factors, [](const Term& place) { return !place.is_number(); });
  // A sequence is as long as it is, and an array as its parameters say.
  const model::Spec& spec = *quantities.samples().spec();
  for (const model::Binder& binder : field.binders) {
    const model::Reads reads = model::reads_of(spec, binder.domain->high);
    if (reads.state()) factors.push_back(Term(binder.domain->high) + 1);
    for (const size_t index : reads.parameters) factors.push_back(parameter(spec, index));
  }
  std::erase_if(factors, [](const Term& factor) { return !factor.is_number(); });
  return with_weights(quantities, weighed, merged({{1}, monomials(merged({factors}), degree)}));
}

Space geometric_space(Quantities& quantities, const Field& field, int64_t ratio) {
  if (field.places.empty() && field.value.is(Op::local))
    return with_weights(quantities, {field.binders, {}, 1}, merged({{1, raised(ratio, field.value)}}));
  Terms weights = {1};
  for (size_t axis = 0; axis < field.places.size(); ++axis) {
    const model::Domain& range = *field.binders[axis].domain;
    append(weights, Terms{raised(ratio, field.places[axis] - range.low),
                          raised(ratio, range.high - field.places[axis])});
  }
  return with_weights(quantities, field, merged({weights}));
}

Space offsets(Quantities& quantities, size_t degree) {
  const Terms parameters = parameter_terms(*quantities.samples().spec());
  Space space =
      of_columns(quantities, merged({monomials(parameters, parameters.size() <= 3 ? degree : 1), {1}}));
  space.costs = rising_costs(space.width(), 2);
  space.costs.back() = mpq_class(1, 2);
  return space;
}

Space operator+(const Space& first, const Space& second) {
  Space both{first.costs};
  append(both.costs, second.costs);
  both.values = [=](size_t point) {
    std::optional<Row> row = first.values(point);
    const std::optional<Row> rest = row ? second.values(point) : std::nullopt;
    if (rest) append(*row, *rest);
    return rest ? row : std::nullopt;
  };
  both.term = [=](const Integers& weights) {
    return joined(first.term(part_of(weights, 0, first.width())),
                  second.term(part_of(weights, first.width(), second.width())));
  };
  return both;
}

Space by_cases(Quantities& quantities, const Space& space, const Terms& conditions) {
  const Space tests = of_columns(quantities, mapped(conditions, indicator));
  const size_t width = space.width();
  Space cases;
  for (size_t i = 0; i <= conditions.size(); ++i) append(cases.costs, space.costs);
  cases.values = [=](size_t point) -> std::optional<Row> {
    const std::optional<Row> truths = tests.values(point);
    const std::optional<Row> own = space.values(point);
    if (!truths || !own) return std::nullopt;
    Row row(width * (truths->size() + 1));
    std::ranges::copy(*own,
                      row.begin() + (std::ranges::find(*truths, 1) - truths->begin()) * std::ssize(*own));
    return row;
  };
  cases.term = [=](const Integers& weights) {
    const Term otherwise = space.term(part_of(weights, conditions.size() * width, width));
    Term result = otherwise;
    for (size_t i = conditions.size(); i-- > 0;) {
      const Term own = space.term(part_of(weights, i * width, width));
      if (own != otherwise) result = choice(conditions[i], own, result);
    }
    return result;
  };
  return cases;
}

const std::optional<Fitter::Values>& Fitter::at(size_t point) {
  const auto [found, is_new] = values_.try_emplace(point);
  if (!is_new) return found->second;
  spend(kExactEntry * static_cast<Work>(space_.width()));
  if (const std::optional<Row> row = space_.values(point); row && std::ranges::all_of(*row, is_usable)) {
    found->second = Values{rational_part(*row), {}};
    found->second->near = mapped(found->second->exact, [](const mpq_class& value) { return value.get_d(); });
  }
  return found->second;
}

std::optional<Inequality> Fitter::inequality_of(const Demand& demand, size_t width) {
  if (!demand.bound.is_rational()) return std::nullopt;
  Inequality inequality{Rationals(width), demand.bound.rational()};
  for (const auto& [sum, point, sign] : demand.readings) {
    const std::optional<Values>& values = at(point);
    if (!values) return std::nullopt;
    spend(kExactEntry * static_cast<Work>(space_.width()));
    for (size_t i = 0; i < space_.width(); ++i) {
      if (values->near[i] != 0) inequality.row[sum * space_.width() + i] += sign * values->exact[i];
    }
  }
  return inequality;
}

// In floating point, which is only a screen.
std::vector<size_t> Fitter::unmet(const Demands& demands, const Rationals& weights) {
  const size_t width = space_.width();
  std::vector<std::vector<std::pair<size_t, double>>> used(weights.size() / width);
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) used[i / width].emplace_back(i % width, weights[i].get_d());
  }
  spend(kNearEntry * static_cast<Work>(demands.size() * (width + 20)));
  std::vector<size_t> failing;
  for (size_t index = 0; index < demands.size(); ++index) {
    double slack = -demands[index].bound.approximate();
    double size = 1;
    bool has_values = true;
    for (const auto& [sum, point, sign] : demands[index].readings) {
      const std::optional<Values>& values = at(point);
      has_values = has_values && values;
      for (size_t i = 0; has_values && i < used[sum].size(); ++i) {
        const double part = values->near[used[sum][i].first] * used[sum][i].second;
        slack += sign * part;
        size += std::abs(part);
      }
    }
    if (has_values && slack < -1e-12 * size) failing.push_back(index);
  }
  return failing;
}

// Few demands matter, so the exact program gets only some of those that its last answer failed.
std::optional<Rationals> Fitter::cheapest(const Demands& demands, const Rationals& costs,
                                          const mpq_class& budget) {
  std::vector<Inequality> active;
  std::optional<Rationals> weights = Rationals(costs.size());
  for (size_t refits = 0; weights && refits < kMostRefits; ++refits) {
    const std::vector<size_t> failing = unmet(demands, *weights);
    if (failing.empty()) return weights;
    for (const size_t index : spread(failing, 8 + costs.size())) {
      if (auto inequality = inequality_of(demands[index], costs.size()))
        active.push_back(std::move(*inequality));
    }
    spend(kExactEntry * static_cast<Work>(active.size() * costs.size()));
    weights = cheapest_solution(active, costs, budget, deadline_);
  }
  return std::nullopt;
}

std::optional<Rationals> Fitter::solve(const Demands& demands, size_t count, const mpq_class& budget) {
  Rationals costs;
  for (size_t i = 0; i < count; ++i) append(costs, space_.costs);
  return cheapest(demands, costs, budget);
}

// A small fraction of a term saves a little by fitting the samples closely, so such terms are barred in turn.
std::optional<Integers> Fitter::solve_in_ints(const Demands& demands, size_t count) {
  Rationals costs;
  for (size_t i = 0; i < count; ++i) append(costs, space_.costs);
  std::optional<Integers> best;
  mpq_class least = count == 1 ? kDearestMeasure : kDearestPhases;
  for (size_t round = 0; round <= kMostBarredTerms; ++round) {
    const std::optional<Rationals> solution = cheapest(demands, costs, least);
    if (!solution) break;
    Integers weights = mapped(*solution, [](const mpq_class& weight) -> mpz_class {
      return -sgn(weight) * algebra::round_down(-abs(weight));
    });
    if (!unmet(demands, Rationals(weights.begin(), weights.end())).empty())
      weights = clear_denominators(*solution);
    mpq_class cost = 0;
    std::optional<size_t> slightest;
    for (size_t i = 0; i < weights.size(); ++i) {
      cost += costs[i] * abs(weights[i]);
      if ((*solution)[i].get_den() != 1 && (!slightest || abs((*solution)[i]) < abs((*solution)[*slightest])))
        slightest = i;
    }
    if (cost <= least) {
      best = std::move(weights);
      least = cost;
    }
    if (!slightest) break;
    costs[*slightest] = kDearestMeasure * kDearestMeasure;
  }
  return best;
}

}  // namespace pagoda::discover::endings
