// The tactic `paths`: all that a path means, as ranks or a cut. It suits boards that can be written out.
#include <algorithm>

#include "logic/traverse.hpp"
#include "tactics/paths.hpp"

namespace pagoda::tactics {
namespace {

// Whether the goal, denied, can rest on `atom` being true (or, if not `truth`, false).
bool can_need(const Term& formula, const Term& atom, bool truth, std::set<std::pair<Term, bool>>& seen) {
  if (formula == atom) return truth;
  if (!formula.has(Op::path) || !seen.insert({formula, truth}).second) return false;
  if (formula.is(Op::logical_not)) return can_need(formula[0], atom, !truth, seen);
  if (!formula.is(Op::logical_and) && !formula.is(Op::logical_or)) return logic::contains(formula, atom);
  return std::ranges::any_of(formula.arguments(),
                             [&](const Term& part) { return can_need(part, atom, truth, seen); });
}

bool can_need(const Goal& goal, const Term& atom, bool truth) {
  std::set<std::pair<Term, bool>> seen;
  return can_need(logic::logical_and(goal.denial()), atom, truth, seen);
}

Term is_closed_under_hops(const logic::Function& set, const logic::Opened& path) {
  const Term leaves = logic::logical_and({set(first_place(path.variables)), path.body});
  return logic::forall(path.variables, logic::implies(leaves, set(second_place(path.variables))));
}

// If there is a path, this holds with `on` the places that some hops lead to, and `rank` how few.
Term ranked_walk(const logic::Opened& path, logic::Names& names) {
  const Terms from = first_place(path.variables);
  const Terms to = second_place(path.variables);
  const Terms source = first_place(path.ends);
  const Terms target = second_place(path.ends);
  const logic::Function on{names.fresh_name("on"), mapped(from, &Term::sort), Sort::boolean};
  const logic::Function rank{names.fresh_name("rank"), on.domain, Sort::integer};
  Terms place = logic::conjuncts(path.body);  // what a hop says of its end alone, so that `to` has bounds
  std::erase_if(place, [&](const Term& part) { return logic::contains_any(part, from); });
  place.push_back(on(to));
  const Term reached = logic::logical_and(place);
  const auto at = [&](const Terms& value) { return logic::substitute(reached, to, value); };
  const Term nearer = logic::between(logic::integer(0), rank(from), rank(to) - logic::integer(1));
  const Term earlier = logic::logical_or({same_place(from, source), logic::logical_and({at(from), nearer})});
  return logic::logical_and(
      {logic::logical_or({same_place(source, target), at(target)}),
       logic::forall(
           to, logic::implies(reached, logic::exists(from, logic::logical_and({path.body, earlier}))))});
}

}  // namespace

Goals encode_paths(const Goal& goal, const Arguments& /*arguments*/) {
  logic::Names names(goal.formulas());
  Goal result = goal;
  logic::Substitution flags;
  std::vector<logic::Function> cuts;
  std::vector<std::pair<Term, logic::Opened>> walks;
  for (const Term& path : logic::collect(goal.formulas(), Op::path)) {
    const Term flag = flags[path] = names.fresh("connected", Sort::boolean);
    const logic::Opened inside = names.open(path);
    if (can_need(goal, path, true)) {
      result.assume(logic::implies(flag, ranked_walk(inside, names)));
      walks.emplace_back(flag, inside);
    }
    if (can_need(goal, path, false)) {
      // If there is no path, this holds of the places that can be reached.
      const Terms source = first_place(inside.ends);
      const auto& cut = cuts.emplace_back(
          logic::Function{names.fresh_name("cut"), mapped(source, &Term::sort), Sort::boolean});
      const Term separates =
          logic::logical_and({cut(source), logic::logical_not(cut(second_place(inside.ends))),
                              is_closed_under_hops(cut, inside)});
      result.assume(logic::logical_or({flag, separates}));
    }
  }
  // No path leaves a set that is closed under its hops. A solver cannot get that from the ranks.
  for (const auto& [flag, walk] : walks) {
    const Terms source = first_place(walk.ends);
    for (const logic::Function& cut : cuts) {
      if (cut.domain != mapped(source, &Term::sort)) continue;
      const Term trapped = logic::logical_and({flag, cut(source), is_closed_under_hops(cut, walk)});
      result.assume(logic::implies(trapped, cut(second_place(walk.ends))));
    }
  }
  return {result.substituted(flags)};
}

}  // namespace pagoda::tactics
