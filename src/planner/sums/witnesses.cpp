// Names the terms that show what a fold comes to.
#include "planner/sums/survey.hpp"
#include "tactics/sums/regroup.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_compared_folds = 5;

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
