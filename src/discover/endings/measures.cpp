#include <set>

#include "discover/guess/templates.hpp"
#include "discover/term.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr int largest_cost = 400;
constexpr size_t most_components = 6;
constexpr size_t most_barred_terms = 3;

// How far each scalar is from the top of its domain, and each comparison in the rules from turning.
Terms distance_terms(const Samples& samples, const Subterms& subterms) {
  const model::Spec& spec = *samples.spec();
  Terms terms;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const model::Domain& domain = *spec.variables[index].domain;
    if (!domain.high || !model::reads_of(spec, domain).free_slots.empty()) continue;
    if (spec.variables[index].indices.empty()) {
      terms.push_back(domain.high - variable(spec, index));
    } else {
      const Cells cells(spec, index);
      terms.push_back(cells.over(Fold::sum, domain.high - cells.cell));
    }
  }
  return merged({terms, spread(subterms.gaps, 8)});
}

Terms size_terms(const Samples& samples) {
  const Terms numbers = spread(number_terms(samples, 4), 6);
  Terms sizes = numbers;
  std::ranges::transform(numbers, sizes.begin(), absolute);
  return merged(
      {sizes, for_pairs(numbers.size() <= 4 ? numbers : Terms{}, [](const Term& a, const Term& b) -> Terms {
         return {binary(Op::maximum, a, b), binary(Op::minimum, a, b), absolute(a - b)};
       })});
}

// None unless the rounded weights still meet the inequalities.
std::optional<Integers> rounded_outwards(const Rationals& solution,
                                         const std::vector<Inequality>& inequalities) {
  Integers weights;
  for (const mpq_class& weight : solution)
    weights.emplace_back(sgn(weight) * ((abs(weight.get_num()) + weight.get_den() - 1) / weight.get_den()));
  for (const Inequality& inequality : inequalities) {
    mpq_class total = 0;
    for (size_t i = 0; i < weights.size(); ++i) total += inequality.row[i] * weights[i];
    if (total < inequality.bound) return std::nullopt;
  }
  return weights;
}

// A small fraction of a term saves a little by fitting the samples closely, so such terms are barred in turn.
std::optional<Integers> cheapest_whole_weights(const std::vector<Inequality>& inequalities, Rationals costs,
                                               const Deadline& deadline) {
  std::optional<Integers> best;
  mpq_class least = largest_cost;
  for (size_t round = 0; round <= most_barred_terms; ++round) {
    const std::optional<Rationals> solution = cheapest_solution(inequalities, costs, least, deadline);
    if (!solution) break;
    Integers weights = rounded_outwards(*solution, inequalities).value_or(clear_denominators(*solution));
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
    costs[*slightest] = largest_cost * largest_cost;
  }
  return best;
}

class MeasureSearch {
 public:
  MeasureSearch(Quantities& quantities, const AcceptMeasure& accept)
      : quantities_(quantities),
        accept_(accept),
        offsets_(quantities.basis_of(merged({parameter_products(*quantities.samples().spec()), {1}}))
                     .integer_part()) {}

  // First one term or a list of them, then one weighted sum, then a list of weighted sums.
  bool run(const Basis& family, const std::vector<Edge>& steps, bool needs_lemmas, bool with_offset) {
    const Basis basis = family.integer_part();
    if (basis.blocks.empty() || steps.empty()) return false;
    needs_lemmas_ = needs_lemmas;
    const Terms terms = with_offset ? Terms{} : lexicographic(basis, steps, false);
    if (terms.size() == 1 && offer(terms)) return true;
    const Basis shifted = with_offset ? basis + offsets_ : basis;
    const std::optional<Integers> weights = fit(shifted, steps, steps);
    return (weights && offer({shifted.term(*weights)})) || offer(terms) ||
           (basis.width() <= 24 && offer(lexicographic(shifted, steps, true)));
  }

 private:
  bool offer(const Terms& measure) {
    if (measure.empty() || is_in(measure, offered_)) return false;
    offered_.push_back(measure);
    return accept_(measure, needs_lemmas_);
  }

  // Weights that fall on the `strict` steps, rise on none and are never negative.
  std::optional<Integers> fit(const Basis& basis, const std::vector<Edge>& steps,
                              const std::vector<Edge>& strict) {
    std::vector<Inequality> inequalities;
    const auto require_fall = [&](const std::vector<Edge>& edges, int least) {
      for (Row& effect : basis.changes(edges, least > 0)) {
        for (model::Number& entry : effect) entry = -entry;
        inequalities.push_back({rational_part(effect), least});
      }
    };
    require_fall(strict, 1);
    if (strict.size() < steps.size()) require_fall(steps, 0);
    Rationals costs(basis.width());
    for (size_t i = 0; i < costs.size(); ++i) costs[i] = mpq_class(1) + mpq_class(i) / (2 * costs.size());
    // A large multiple of a parameter would hide any fall that the samples happen to show.
    for (size_t i = 0;
         i < offsets_.blocks.size() && basis.blocks.back().column == offsets_.blocks.back().column; ++i) {
      costs[costs.size() - 1 - i] = i == 0 ? 4 : 40;
    }
    const Deadline& deadline = quantities_.samples().limits().deadline;
    // Most families fail before the floor matters, and reading whole boards is the dearer part.
    if (inequalities.empty() || !cheapest_solution(inequalities, costs, largest_cost, deadline))
      return std::nullopt;
    std::set<Row> floors;
    for (const Edge& edge : spread(steps, 1200)) {
      if (std::optional<Row> row = basis.values(edge.from)) floors.insert(std::move(*row));
    }
    for (const Row& row : floors) inequalities.push_back({rational_part(row), 0});
    return cheapest_whole_weights(inequalities, costs, deadline);
  }

  // The steps on which the quantity stays level; none if it rises or turns negative on any.
  std::optional<std::vector<Edge>> level_steps(const Basis& basis, const Integers& weights,
                                               const std::vector<Edge>& steps) {
    std::vector<Edge> level;
    for (const Edge& edge : steps) {
      const std::optional<Row> effect = basis.change(edge.from, edge.to);
      if (!effect || dot(*effect, weights) > 0) return std::nullopt;
      if (dot(*effect, weights) == 0) level.push_back(edge);
    }
    for (const Edge& edge : spread(steps, 600)) {
      const std::optional<Row> row = basis.values(edge.from);
      if (!row || dot(*row, weights) < 0) return std::nullopt;
    }
    return level;
  }

  Terms lexicographic(const Basis& basis, std::vector<Edge> steps, bool weighted) {
    Terms measure;
    while (!steps.empty()) {
      std::optional<std::pair<Term, std::vector<Edge>>> best;
      const auto consider = [&](const Basis& family, const Integers& weights) {
        std::optional<std::vector<Edge>> level = level_steps(family, weights, steps);
        if (level && level->size() < (best ? best->second : steps).size())
          best.emplace(family.term(weights), std::move(*level));
      };
      for (const auto& block : basis.blocks) {
        if (block.weighting.is_uniform() && !(best && best->second.empty())) consider({{block}}, {1});
      }
      for (size_t move = 0; weighted && !best && move < quantities_.samples().spec()->moves.size(); ++move) {
        std::vector<Edge> own = steps;
        std::erase_if(own, [&](const Edge& edge) { return edge.action.move != move; });
        if (const auto weights = own.empty() ? std::nullopt : fit(basis, steps, own))
          consider(basis, *weights);
      }
      if (!best || measure.size() == most_components) return {};
      measure.push_back(best->first);
      steps = std::move(best->second);
    }
    return measure;
  }

  Quantities& quantities_;
  const AcceptMeasure& accept_;
  Basis offsets_;
  std::vector<Terms> offered_;
  bool needs_lemmas_ = false;
};

}  // namespace

bool offer_measures(Quantities& quantities, const Subterms& subterms, bool strays,
                    const AcceptMeasure& accept) {
  const Samples& samples = quantities.samples();
  // Copies, since a failed proof adds to the samples.
  const std::vector<Edge> steps = samples.moves();
  const std::vector<Edge> all_steps = strays ? samples.all_moves() : steps;
  MeasureSearch search(quantities, accept);
  const auto try_all = [&](const std::vector<Basis>& bases, bool in_play, bool with_offset) {
    return std::ranges::any_of(bases, [&](const Basis& basis) {
      return search.run(basis, in_play ? steps : all_steps, in_play, with_offset);
    });
  };

  const Terms terms =
      merged({plain_terms(samples, 8), spread(subterms.numbers, 8), distance_terms(samples, subterms)});
  std::vector<Basis> bases = {quantities.basis_of(terms)};
  if (try_all(bases, false, false) || (quantities.boards().empty() && try_all(bases, false, true)))
    return true;
  bases.push_back(quantities.basis_of(merged({terms, size_terms(samples), terms_of(cheapest(quantities.features(), 30))})));
  if (try_all({bases.back()}, false, false) || try_all(bases, true, false)) return true;
  const auto families = [&](Family family) {
    std::vector<Basis> more = bases_of(quantities, family, subterms);
    // Long periods seldom make a measure. The last of these families is the quadratic one.
    if (more.size() > 8) more.erase(more.begin() + 7, more.end() - 1);
    if (family == Family::plain) more.insert(more.begin(), bases.begin(), bases.end());
    return more;
  };
  if (try_all(families(Family::periodic), false, false)) return true;
  for (const Family family : {Family::plain, Family::periodic, Family::shaped, Family::tabulated}) {
    const std::vector<Basis> more = families(family);
    if (try_all(more, false, true) || try_all(more, true, true)) return true;
  }
  return false;
}

}  // namespace pagoda::discover
