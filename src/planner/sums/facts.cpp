#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"
#include "tactics/sums/regroup.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_instances = 6;
constexpr size_t most_tuples = 400;
constexpr size_t most_compared_folds = 5;

bool is_rich(const Term& term) {
  return tactics::sums::is_series(term) || term.is(Op::converges) || term.is(Op::power);
}

bool hides_rich_term(const Term& quantifier) {
  const logic::Opened opened = inside(quantifier);
  const Terms rich = logic::collect({opened.body}, is_rich);
  return std::ranges::any_of(rich,
                             [&](const Term& term) { return logic::contains_any(term, opened.variables); });
}

std::vector<Point> tuples(const std::vector<Sort>& sorts, const Terms& values) {
  std::vector<Point> result = {{}};
  for (const Sort sort : sorts) {
    std::vector<Point> longer;
    for (const Point& start : result) {
      for (const Term& value : values) {
        if (value.sort() != sort || longer.size() == most_tuples) continue;
        longer.push_back(start);
        longer.back().push_back(value);
      }
    }
    result = std::move(longer);
  }
  return result;
}

// The instances that speak of a fold or a power in the goal; failing that, those at the cells it names.
std::vector<Point> useful_instances(const Term& quantifier, const Terms& formulas) {
  Terms indices;
  for (const Term& cell : logic::collect(formulas, Op::application)) {
    for (const Term& index : cell.arguments()) add_once(indices, index);
  }
  Terms values = logic::free_variables(formulas);
  for (const Term& index : indices) add_once(values, index);
  Terms present = logic::collect(formulas, is_rich);
  for (const Term& series : Terms(present)) present.push_back(tactics::sums::converges(series));
  const Terms fixed = logic::collect({quantifier}, is_rich);
  const auto is_match = [&](const Term& term) {
    return std::count(present.begin(), present.end(), term) > std::count(fixed.begin(), fixed.end(), term);
  };
  std::vector<Point> instances = tuples(logic::bound_sorts(quantifier), values);
  std::erase_if(instances, [&](const Point& point) {
    const Terms rich = logic::collect({logic::open(quantifier, point).body}, is_rich);
    return std::ranges::none_of(rich, is_match);
  });
  if (instances.empty()) {
    const auto is_constant = [](const Term& index) { return index.is_constant(); };
    if (!std::ranges::all_of(indices, is_constant)) std::erase_if(indices, is_constant);
    if (indices.empty()) indices = {logic::integer(0), logic::integer(1)};
    instances = tuples(logic::bound_sorts(quantifier), indices);
  }
  if (instances.size() > most_instances) instances.resize(most_instances);
  return instances;
}

void compare_pairs(Chain& chain, const Terms& folds, const Terms& moduli) {
  if (folds.size() > most_compared_folds) return;
  for (size_t i = 0; i < folds.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      for (const Term& modulus : moduli) {
        const Point witness = chain.fresh("at", logic::bound_sorts(folds[i]));
        chain.apply("fold_compare", Words().witness(witness).terms({folds[i], folds[j], modulus}));
      }
    }
  }
}

void witness_products(Chain& chain, const Terms& products) {
  for (const Term& product : products) {
    Words words;
    words.witness(chain.fresh("at", logic::bound_sorts(product)));
    words.witness(chain.fresh("at", logic::bound_sorts(product)));
    chain.apply("product_witness", words.term(product));
  }
}

}  // namespace

void instantiate_hypotheses(Chain& chain) {
  const Terms formulas = chain.formulas();
  const logic::Goal goal = chain.goal();
  for (const logic::Hypothesis& hypothesis : goal.hypotheses) {
    const Term& quantifier = hypothesis.formula;
    if (!quantifier.is(Op::forall) || !hides_rich_term(quantifier)) continue;
    for (const Point& point : useful_instances(quantifier, formulas)) {
      chain.apply("instantiate", Words().term(quantifier).terms(point));
    }
  }
}

void peel_products(Chain& chain, const Terms& context, bool with_signs) {
  std::map<std::vector<Sort>, Terms> groups;
  for (const Term& product : logic::collect(chain.formulas(), Op::product)) {
    groups[logic::bound_sorts(product)].push_back(product);
  }
  Terms moduli = {logic::integer(0)};
  for (const Term& remainder : logic::collect(chain.formulas(), Op::modulo)) {
    if (remainder[0].has(Op::product)) add_once(moduli, remainder[1]);
  }
  for (const auto& [sorts, products] : groups) {
    const std::vector<Point> points = named_points(products, context);
    Terms rests;
    for (const Term& product : products) {
      if (!points.empty()) chain.apply("fold_peel", Words().term(product).points(points));
      const Term rest = tactics::sums::without_points(product, points);
      if (rest.is(Op::product)) add_once(rests, rest);
    }
    compare_pairs(chain, rests, moduli);
    if (with_signs && !points.empty()) witness_products(chain, rests);
  }
}

void witness_products_and_xorsums(Chain& chain) {
  const Terms formulas = chain.formulas();
  witness_products(chain, logic::collect(formulas, Op::product));
  for (const Term& xorsum : logic::collect(formulas, Op::xorsum)) {
    chain.apply("xorsum_witness",
                Words().witness(chain.fresh("at", logic::bound_sorts(xorsum))).term(xorsum));
  }
}

Point witness_sums(Chain& chain, const Comparison& comparison, const std::vector<Point>& points) {
  Point witness = chain.fresh("at", tactics::sums::Combination::of(comparison.total).sorts());
  chain.apply("sum_witness",
              Words().witness(witness).terms({comparison.total, comparison.modulus}).points(points));
  return witness;
}

}  // namespace pagoda::planner::sums
