// Most often the sums before and after a move differ, term by term, as the conclusion says that they do in
// all, but at the few points that the goal names. That takes no search for a cut.
#include "logic/abstraction.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/ground.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_choices_at_once = 8;
constexpr int most_place_splits = 8;

// Sums that read different cells, such as two sides of a board, are compared apart if each has a partner.
// Those that read a row at different places have to be numbered anew instead.
Terms parts_of(const Term& total) {
  const auto combination = tactics::sums::Combination::of(total);
  std::map<Terms, Terms> groups;
  std::set<Terms> alignments;
  for (size_t i = 0; i < combination.sums.size(); ++i) {
    Terms reads = reads_of(inside(combination.sums[i]));
    sort_unique(reads);
    Terms places;
    for (const Term& read : reads) append(places, read.arguments());
    std::erase_if(places,
                  [&](const Term& place) { return is_fixed({place}, stand_ins(combination.sorts())); });
    sort_unique(places);
    alignments.insert(places);
    groups[reads].push_back(combination.factors[i] * combination.sums[i]);
  }
  if (std::ranges::any_of(groups, [](const auto& group) { return group.second.size() < 2; }))
    return combination.sums.size() == 2 && alignments.size() == 2 ? Terms() : Terms{total};
  return mapped(groups, [](const auto& group) { return logic::add(group.second); });
}

// A move that adds to each cell of a window changes the sums by what it would where all cells are 0.
std::optional<Term> gain_on_empty_board(const Term& total) {
  const auto combination = tactics::sums::Combination::of(total);
  const Point at = stand_ins(combination.sorts());
  const Term term = combination.term_at(at, total.sort());
  logic::Substitution cells;
  for (const Term& read : reads_of({Op::sum, at, logic::boolean(true), term}))
    cells[read] = logic::zero(read.sort());
  const Term gain =
      logic::fold(Op::sum, at, range_of(inside(combination.sums[0])), logic::substitute(term, cells));
  const bool has_value =
      gain.is(Op::sum) && !gain.has(Op::application) && tactics::sums::converges(gain).is_true();
  return has_value ? std::optional(gain) : std::nullopt;
}

// A solver is slow to add up many conditionals. Most of them cancel once it is known where the point lies.
Outcome prove_by_places(const logic::Goal& goal, const Point& at, const Search& search, int splits) {
  return search.by("simplify", {}, goal, [&](const logic::Goal& simple, size_t /*index*/) {
    const Terms choices = logic::collect(simple.formulas(), [&](const Term& term) {
      return term.is(Op::conditional) && logic::contains_any(term[0], at);
    });
    const Terms edges = logic::collect(choices, [&](const Term& term) {
      return term.is(Op::less_equal) && !term.has(Op::application) && !term.has(Op::conditional) &&
             logic::contains_any(term, at);
    });
    if (choices.size() <= most_choices_at_once || edges.empty() || splits == most_place_splits)
      return Ground(Chain(simple, search)).prove_linear();
    return search.by("cases", Words().term(edges[edges.size() / 2]).text(), simple,
                     [&](const logic::Goal& part, size_t /*index*/) {
                       return prove_by_places(part, at, search, splits + 1);
                     });
  });
}

// Adds that the terms outside the points come to 0, or to a multiple of the modulus.
bool cancel_terms(Chain& chain, const Comparison& comparison, const std::vector<Point>& points) {
  const Term rest = Column{comparison.total, comparison.total}.rest(points);
  const Term left = comparison.modulus.is_number(0) ? rest : logic::modulo(rest, comparison.modulus);
  return chain.apply(
      "have", Words().term(logic::equal(left, logic::integer(0))), [&](const logic::Goal& goal) {
        Chain side(goal, chain.search());
        drop_hypotheses(side, logic::has_fold);
        const auto combination = tactics::sums::Combination::of(comparison.total);
        const Point at = side.fresh("at", combination.sorts());
        const Term term = combination.term_at(at, comparison.total.sort());
        const Term there = comparison.modulus.is_number(0) ? term : logic::modulo(term, comparison.modulus);
        const Term cancels =
            logic::implies(tactics::sums::outside(at, points), logic::equal(there, logic::integer(0)));
        const Term everywhere = logic::forall(at, cancels);
        const auto prove_pointwise = [&](const logic::Goal& general) {
          Chain fixed(general, side.search());
          fixed.apply("fix", Words().terms(at));
          return fixed.conclude(prove_by_places(fixed.goal(), at, side.search(), 0));
        };
        if (!everywhere.is_true() && !side.apply("have", Words().term(everywhere), prove_pointwise))
          return open_because("the terms do not cancel");
        drop_hypotheses(side, [&](const Term& formula) { return formula != everywhere; });
        side.apply("sum_witness",
                   Words().witness(at).terms({comparison.total, comparison.modulus}).points(points));
        side.apply("instantiate", Words().term(everywhere).terms(at));
        drop_hypotheses(side, [&](const Term& formula) { return formula == everywhere; });
        return Ground(side).prove_linear();
      });
}

}  // namespace

// That a count is not negative takes no knowledge of the cells.
Outcome prove_by_sign(const logic::Goal& goal, const Search& search) {
  const Terms sums = folds_of_state({goal.conclusion});
  if (sums.size() != 1 || !sums[0].is(Op::sum) ||
      goal.conclusion != logic::less_equal(logic::integer(0), sums[0]))
    return {};
  Chain chain(goal, search);
  drop_hypotheses(chain, [](const Term& /*formula*/) { return true; });
  witness_sums(chain, {sums[0], logic::integer(0)});
  return chain.conclude(search.solve(chain.goal(), tuning::kLeastQuery));
}

Outcome prove_term_by_term(Chain chain) {
  if (stated_combinations({chain.goal().conclusion}).empty() || chain.goal().has(Op::converges)) return {};
  chain.set_search(chain.search().limited(std::min(tuning::kQuery, chain.search().work_left() / 2)));
  drop_hypotheses(chain, logic::has_fold);
  chain.apply("simplify");
  const Terms formulas = {chain.goal().conclusion};
  for (const auto& [total, modulus] : stated_combinations(formulas)) {
    const Terms parts = parts_of(total);
    if (parts.empty()) return {};
    for (const Term& part : parts) {
      const std::vector<Point> points = named_points(tactics::sums::Combination::of(part).sums, formulas);
      if (cancel_terms(chain, {part, logic::integer(0)}, points)) continue;
      const std::optional<Term> gain = gain_on_empty_board(part);
      if (gain && cancel_terms(chain, {part - *gain, logic::integer(0)}, points)) continue;
      if (modulus.is_number(0)) {
        witness_sums(chain, {part, modulus}, points);
      } else if (!cancel_terms(chain, {part, modulus}, points) &&
                 !(gain && cancel_terms(chain, {part - *gain, modulus}, points))) {
        return {};
      }
    }
  }
  evaluate_folds(chain);
  chain.apply("simplify");
  return Ground(chain).prove_linear();
}

// Two products are equal if their factors at the named points multiply to the same, and the others agree.
Outcome prove_factor_by_factor(const logic::Goal& goal, const Search& search) {
  const Terms products = logic::collect({goal.conclusion}, Op::product);
  if (products.size() != 2 || products != folds_of_state({goal.conclusion}) ||
      logic::bound_sorts(products[0]) != logic::bound_sorts(products[1]) ||
      goal.conclusion != logic::equal(products[0], products[1]))
    return {};
  const std::vector<Point> points = named_points(products, {goal.conclusion});
  const Terms rests =
      mapped(products, [&](const Term& product) { return tactics::sums::without_points(product, points); });
  const Terms peeled = mapped(products, [&](const Term& product) {
    return tactics::sums::over_distinct(Op::product, product.sort(), points, [&](const Point& point) {
      return tactics::sums::term_at(product, point);
    });
  });
  Chain chain(goal, search.limited(search.work_left() / 2));
  drop_hypotheses(chain, logic::has_fold);
  if (points.empty() || !rests[0].is(Op::product) ||
      !add_explained(chain, logic::equal(rests[0], rests[1]), has_no_fold,
                     [&](Chain& side) { compare_folds(side, rests[0], rests[1]); }))
    return {};
  const Term same_factors = logic::equal(peeled[0], peeled[1]);
  if (!same_factors.is_true() &&
      !chain.apply("have", Words().term(same_factors), [&](const logic::Goal& part) {
        Chain side(part, chain.search());
        drop_hypotheses(side, logic::has_fold);
        return side.conclude(side.search().prove(side.goal()));
      }))
    return {};
  drop_hypotheses(chain,
                  [&](const Term& formula) { return formula != same_factors && has_no_fold(formula); });
  for (const Term& product : products) chain.apply("fold_peel", Words().term(product).points(points));
  chain.apply("rewrite", Words().terms(rests));
  chain.apply("facts", Words().term(tactics::fact("zero", {peeled[0] - peeled[1], rests[1]})));
  for (const char* tactic : {"opaque", "expand", "generalise"}) chain.apply(tactic);
  return chain.conclude(search.solve(chain.goal(), tuning::kLeastQuery));
}

}  // namespace pagoda::planner::sums
