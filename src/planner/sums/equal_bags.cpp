// Two bags are equal if they have one size, and each item of one is in both equally often. Then a fold over
// the items of one is the same fold over the other's.
#include "logic/polynomial.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

// The slots that a bag fills, and its item at each.
struct Bag {
  logic::Lambda fills;
  logic::Lambda item;
};

// The bag in which `count` counts the items that equal `value`, which is what `slot` holds.
std::optional<Bag> counted_bag(const Term& count, const Term& slot, const Term& value) {
  if (logic::bound_sorts(count) != std::vector{Sort::integer}) return std::nullopt;
  const logic::Opened opened = logic::open(count, stand_ins({Sort::integer}, "?to"));
  const Term& body = opened.body;
  if (!body.is(Op::conditional) || !body[0].is(Op::equal) || !logic::is_comparison(body[0]))
    return std::nullopt;
  const Term difference = body[0][0] - body[0][1];
  logic::Linear own = logic::Linear::of(difference);
  const logic::Linear sought = logic::Linear::of(value);
  const auto reads_slot = [&](const auto& entry) { return logic::contains(entry.first, slot); };
  const auto lead = std::ranges::find_if(sought.coefficients, reads_slot);
  if (lead == sought.coefficients.end() || !own.coefficients.contains(lead->first)) return std::nullopt;
  const mpq_class scale = -lead->second / own.coefficients.at(lead->first);
  if (value.sort() == Sort::integer && scale.get_den() != 1) return std::nullopt;
  const Term item = logic::number(scale, value.sort()) * difference + value;
  if (logic::contains(item, slot) || item.sort() != value.sort()) return std::nullopt;
  return Bag{{opened.variables, opened.condition}, {opened.variables, item}};
}

// What the slot holds, if `count` counts the same items as it does. A constant in it cancels, so is a guess.
std::optional<Term> counted_item(const Term& count, const Term& slot, const Term& other) {
  const Terms y = stand_ins({Sort::integer}, "?to");
  if (logic::bound_sorts(count) != std::vector{Sort::integer}) return std::nullopt;
  if (!logic::open(count, {slot}).body.is_number(1)) return std::nullopt;
  const Term body = logic::open(other, y).body;
  if (!body.is(Op::conditional) || !logic::is_comparison(body[0])) return std::nullopt;
  // The other bag's item is a plain cell, or else this one's is.
  const Term difference = body[0][0] - body[0][1];
  const Terms here = reads_of({Op::sum, {slot}, logic::boolean(true), difference});
  const Terms there = reads_of({Op::sum, y, logic::boolean(true), difference});
  if (here.size() == 1) return here[0];
  if (there.size() != 1) return std::nullopt;
  const Term unknown = logic::variable("?cell", there[0].sort());
  return logic::solve_for(unknown, logic::substitute(body[0], there, {unknown}));
}

std::optional<std::pair<Bag, Bag>> equal_bags(const Term& fact) {
  if (!fact.is(Op::forall) || logic::bound_sorts(fact) != std::vector{Sort::integer}) return std::nullopt;
  const logic::Opened all = inside(fact);
  const Term& slot = all.variables[0];
  const Terms counts = logic::collect({all.body}, Op::sum);
  if (counts.size() != 2) return std::nullopt;
  for (const size_t own : {0U, 1U}) {
    if (logic::bound_sorts(counts[1 - own]) != std::vector{Sort::integer}) continue;
    const auto value = counted_item(counts[own], slot, counts[1 - own]);
    if (!value) continue;
    const auto first = counted_bag(counts[own], slot, *value);
    const auto second = counted_bag(counts[1 - own], slot, *value);
    if (first && second) return std::pair(*first, *second);
  }
  return std::nullopt;
}

// The fold's term as a function of the item, if it is a fold over this bag.
std::optional<logic::Lambda> term_of_item(const Term& fold, const Bag& bag) {
  if (logic::bound_sorts(fold) != std::vector{Sort::integer}) return std::nullopt;
  const logic::Opened opened = inside(fold);
  const Term item = bag.item(opened.variables);
  Terms asks = logic::conjuncts(opened.condition);
  for (const Term& part : logic::conjuncts(bag.fills(opened.variables))) {
    if (std::erase(asks, part) == 0) return std::nullopt;
  }
  const Term unknown = logic::variable("?item", item.sort());
  const Term unit = tactics::sums::identity(fold.op(), fold.sort());
  const Term term =
      logic::substitute(logic::conditional(logic::logical_and(asks), opened.body, unit), {item}, {unknown});
  if (!item.is(Op::application) || !is_fixed({term}, opened.variables)) return std::nullopt;
  return logic::Lambda{{unknown}, term};
}

Term fold_over(Op op, const Bag& bag, const logic::Lambda& term) {
  const Terms slot = stand_ins({Sort::integer});
  return logic::fold(op, slot, bag.fills(slot), term({bag.item(slot)}));
}

bool exchange(Chain& chain, const Term& fact, const Bag& a, const Bag& b, bool from_first) {
  bool has_changed = false;
  for (const Term& fold : folds_of_state(chain.formulas())) {
    const auto term = term_of_item(fold, from_first ? a : b);
    if (!term) continue;
    const Term value = fold_over(fold.op(), from_first ? b : a, *term);
    const auto explain = [&](Chain& side) {
      const Point slot = side.fresh("slot", {Sort::integer});
      Words words;
      words.witness(slot).term(fold).lambda(a.fills).lambda(a.item).lambda(b.fills).lambda(b.item).lambda(
          *term);
      side.apply("fold_same_items", words);
      side.apply("instantiate", Words().term(fact).terms(slot));
      drop_hypotheses(side, [&](const Term& formula) { return formula == fact; });
      if (const Term same = fold_over(fold.op(), from_first ? a : b, *term); same != fold)
        compare_folds(side, fold, same);
      for (const Bag* bag : {&a, &b}) {
        const Term size = logic::fold(Op::sum, slot, bag->fills(slot), logic::integer(1));
        side.apply("sum_closed_form", Words().witness(side.fresh("total", {Sort::integer})).term(size));
      }
    };
    const auto is_needed = [&](const Term& formula) { return formula == fact || has_no_fold(formula); };
    deny_conclusion(chain);
    if (add_explained(chain, logic::equal(fold, value), is_needed, explain))
      has_changed = chain.apply("rewrite", Words().terms({fold, value})) || has_changed;
  }
  return has_changed;
}

}  // namespace

// Folds go to the bag whose items are the better known.
bool exchange_bags(Chain& chain) {
  for (const Term& fact : chain.goal().denial()) {
    const auto bags = equal_bags(fact);
    if (!bags) continue;
    const auto& [a, b] = *bags;
    if (exchange(chain, fact, a, b, a.item.body.is(Op::application))) return true;
  }
  return false;
}

}  // namespace pagoda::planner::sums
