// The maps to which the pigeonhole principle may apply.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/rows.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_maps = 2;

// What a quantifier over two places compares, as in "no two have the same remainder".
Terms compared_maps(const logic::Opened& opened) {
  Terms maps;
  const Terms& v = opened.variables;
  if (mapped(v, &Term::sort) != std::vector{Sort::integer, Sort::integer}) return maps;
  for (const Term& atom : atoms_of({opened.body})) {
    if (!logic::is_comparison(atom) || !atom[1].is_number(0) || atom[0].sort() != Sort::integer) continue;
    const bool is_residue = atom[0].is(Op::modulo);
    const Term difference = is_residue ? atom[0][0] : atom[0];
    logic::Linear first = logic::Linear::of(difference);
    std::erase_if(first.coefficients, [&](const auto& entry) { return logic::contains(entry.first, v[1]); });
    Term map = first.term(Sort::integer);
    if (map.is_constant() || difference != map - logic::substitute(map, {v[0]}, {v[1]})) continue;
    if (first.coefficients.begin()->second < 0) map = -map;
    if (map.is(Op::application) && map.arguments().size() == 1 && (map[0] - v[0]).is_constant() &&
        !is_residue)
      map = logic::function_of(map)({v[0]});
    add_once(maps, is_residue ? logic::modulo(map, atom[0][1]) : map);
  }
  return maps;
}

// The cells that are subscripts themselves, or the values that a further binder looks for.
Terms inner_maps(const Term& binder) {
  Terms maps;
  if (logic::bound_sorts(binder) != std::vector{Sort::integer}) return maps;
  const Terms x = stand_ins({Sort::integer});
  for (const Term& read : reads_of(inside(binder))) {
    for (const Term& index : read.arguments()) {
      if (index.is(Op::application) && index.arguments() == x && index.sort() == Sort::integer)
        add_once(maps, index);
    }
  }
  logic::visit({inside(binder).body}, [&](const Term& term) {
    if (!term.is(Op::equal) || term.is_closed() || !logic::contains(term, x[0])) return true;
    logic::visit({term}, [&](const Term& read) {
      if (read.is(Op::application) && read.sort() == Sort::integer && read.arguments().size() == 1 &&
          read[0].is(Op::bound) && read[0].sort() == Sort::integer)
        add_once(maps, logic::function_of(read)(x));
      return true;
    });
    return true;
  });
  return maps;
}

// From a hypothesis that bounds the map's values on a range.
std::optional<Pigeonholes> bounded_map(const Term& map, const Terms& known) {
  const Terms x = stand_ins({Sort::integer});
  const Term hole = logic::variable("?hole", Sort::integer);
  std::optional<Pigeonholes> found;
  Terms limits;
  if (map.is(Op::modulo))
    limits.push_back(logic::between(logic::integer(0), hole, map[1] - logic::integer(1)));
  for (const Term& fact : known) {
    if (!fact.is(Op::forall) || logic::bound_sorts(fact) != std::vector{Sort::integer}) continue;
    const logic::Opened opened = inside(fact);
    const Term range = range_of(opened);
    if (!logic::contains(opened.body, map) || range.is_true()) continue;
    if (!found) found = {{x, range}, {x, map}, {}, {}};
    Terms options = logic::disjuncts(opened.body);
    std::erase_if(options, [](const Term& option) { return !option.has(Op::application); });
    for (const Term& part : logic::conjuncts(logic::substitute(logic::logical_or(options), {map}, {hole}))) {
      if (!logic::contains(part, x[0]) && part.is(Op::less_equal)) limits.push_back(part);
    }
  }
  if (found) found->is_hole = {{hole}, logic::logical_and(limits)};
  return found;
}

}  // namespace

std::vector<Pigeonholes> choose_inverses(Chain& chain) {
  const Terms x = stand_ins({Sort::integer});
  const Terms known = chain.goal().denial();
  std::vector<Pigeonholes> found;
  Terms seen;
  for (const Term& binder : closed_binders(known)) {
    const logic::Opened opened = inside(binder);
    Terms maps = compared_maps(opened);
    append(maps, inner_maps(binder));
    for (const Term& map : maps) {
      if (found.size() == most_maps || !add_once(seen, map)) continue;
      std::optional<Pigeonholes> one = bounded_map(map, known);
      if (!one && map.is(Op::modulo)) {
        // The pigeons are the places that the binder compares.
        const logic::Bounds first = logic::bounds_of(opened.variables[0], range_of(opened));
        const logic::Bounds last = logic::bounds_of(opened.variables.back(), range_of(opened));
        const auto is_outer = [&](const Term& bound) {
          return !logic::contains_any(bound, opened.variables);
        };
        const auto low = std::ranges::find_if(first.lower, is_outer);
        const auto high = std::ranges::find_if(last.upper, is_outer);
        if (low == first.lower.end() || high == last.upper.end()) continue;
        one = {{x, logic::between(*low, x[0], *high)},
               {x, map},
               {x, logic::between(logic::integer(0), x[0], map[1] - logic::integer(1))},
               {}};
      }
      if (!one) continue;
      const Term name = chain.fresh("inverse", {Sort::integer})[0];
      one->pigeon_in = {x, logic::Function{name.name(), {Sort::integer}, Sort::integer}(x)};
      if (chain.apply("choose_inverse", Words().term(name).lambda(one->is_pigeon).lambda(one->hole_of)))
        found.push_back(*one);
    }
  }
  return found;
}

}  // namespace pagoda::planner::sums
