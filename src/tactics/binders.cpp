// Tactics that say what paths and extrema mean, in quantifiers.
#include <algorithm>

#include "logic/traverse.hpp"
#include "tactics/general.hpp"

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
  const Terms& ends = path.variables;
  return logic::forall(ends, logic::implies(logic::logical_and({set({ends[0]}), path.body}), set({ends[1]})));
}

// If there is a path, this holds with `on` the places that some hops lead to, and `rank` how few.
Term ranked_walk(const logic::Opened& path, logic::Names& names) {
  const Term& from = path.variables[0];
  const Term& to = path.variables[1];
  const logic::Function on{names.fresh_name("on"), {from.sort()}, Sort::boolean};
  const logic::Function rank{names.fresh_name("rank"), {from.sort()}, Sort::integer};
  Terms place = logic::conjuncts(path.body);  // what a hop says of its end alone, so that `to` has bounds
  std::erase_if(place, [&](const Term& part) { return logic::contains(part, from); });
  place.push_back(on({to}));
  const Term reached = logic::logical_and(place);
  const auto at = [&](const Term& value) { return logic::substitute(reached, {{to, value}}); };
  const Term nearer = logic::between(logic::integer(0), rank({from}), rank({to}) - logic::integer(1));
  const Term earlier =
      logic::logical_or({logic::equal(from, path.ends[0]), logic::logical_and({at(from), nearer})});
  return logic::logical_and(
      {logic::logical_or({logic::equal(path.ends[0], path.ends[1]), at(path.ends[1])}),
       logic::forall(
           {to}, logic::implies(reached, logic::exists({from}, logic::logical_and({path.body, earlier}))))});
}

// Each variable is a bool, or an int with bounds that read only the variables before it.
bool has_finite_range(const logic::Opened& fold) {
  for (auto variable = fold.variables.begin(); variable != fold.variables.end(); ++variable) {
    if (variable->sort() == Sort::boolean) continue;
    if (variable->sort() == Sort::real) return false;
    const auto is_earlier = [&](const Term& bound) {
      return !logic::contains_any(bound, {variable, fold.variables.end()});
    };
    const logic::Bounds bounds = logic::bounds_of(*variable, fold.condition);
    if (std::ranges::none_of(bounds.lower, is_earlier) || std::ranges::none_of(bounds.upper, is_earlier)) {
      return false;
    }
  }
  return true;
}

Term meaning_of_extremum(const Term& extremum, const Term& value, logic::Names& names) {
  const logic::Opened fold = names.open(extremum);
  const auto bounds_all = [&](const Term& bound) {
    const Term beyond =
        extremum.is(Op::least) ? logic::less_equal(bound, fold.body) : logic::less_equal(fold.body, bound);
    return logic::forall(fold.variables, logic::implies(fold.condition, beyond));
  };
  const auto is_taken = [&](const Term& bound) {
    return logic::exists(fold.variables,
                         logic::logical_and({fold.condition, logic::equal(fold.body, bound)}));
  };
  Terms premises = {logic::exists(fold.variables, fold.condition)};
  if (!has_finite_range(fold)) {
    const Term bound = names.fresh("bound", extremum.sort());
    const Term attained = extremum.sort() == Sort::integer ? logic::boolean(true) : is_taken(bound);
    premises.push_back(logic::exists({bound}, logic::logical_and({bounds_all(bound), attained})));
  }
  return logic::implies(logic::logical_and(premises),
                        logic::logical_and({bounds_all(value), is_taken(value)}));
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
      const auto& cut =
          cuts.emplace_back(logic::Function{names.fresh_name("cut"), {inside.ends[0].sort()}, Sort::boolean});
      const Term separates =
          logic::logical_and({cut({inside.ends[0]}), logic::logical_not(cut({inside.ends[1]})),
                              is_closed_under_hops(cut, inside)});
      result.assume(logic::logical_or({flag, separates}));
    }
  }
  // No path leaves a set that is closed under its hops. A solver cannot get that from the ranks.
  for (const auto& [flag, walk] : walks) {
    for (const logic::Function& cut : cuts) {
      if (cut.domain[0] != walk.ends[0].sort()) continue;
      const Term trapped = logic::logical_and({flag, cut({walk.ends[0]}), is_closed_under_hops(cut, walk)});
      result.assume(logic::implies(trapped, cut({walk.ends[1]})));
    }
  }
  return {result.substituted(flags)};
}

Goals describe_extrema(const Goal& goal, const Arguments& /*arguments*/) {
  logic::Names names(goal.formulas());
  Goal result = goal;
  logic::Substitution values;
  const auto is_extremum = [](const Term& term) { return term.is(Op::least) || term.is(Op::greatest); };
  for (const Term& extremum : logic::collect(goal.formulas(), is_extremum)) {
    values[extremum] = names.fresh("extreme", extremum.sort());
    result.assume(meaning_of_extremum(extremum, values[extremum], names));
  }
  return {result.substituted(values)};
}

}  // namespace pagoda::tactics
