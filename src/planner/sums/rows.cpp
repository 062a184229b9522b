#include "planner/sums/rows.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_maps = 2;
constexpr size_t most_extremes = 4;

Terms closed_binders(const Terms& formulas) {
  return logic::collect(formulas, [](const Term& term) { return term.is_binder() && !term.is(Op::path); });
}

// An array along one of its subscripts.
struct Row {
  logic::Function array;
  size_t axis = 0;
  Term low;
  Term high;

  friend bool operator==(const Row&, const Row&) = default;
};

void add_rows(const logic::Opened& opened, std::vector<Row>& rows) {
  const Terms reads = reads_of(opened);
  for (const Term& x : opened.variables) {
    if (x.sort() != Sort::integer) continue;
    logic::Bounds bounds = logic::bounds_of(x, range_of(opened));
    for (Terms* side : {&bounds.lower, &bounds.upper})
      std::erase_if(*side, [&](const Term& bound) { return logic::contains_any(bound, opened.variables); });
    if (bounds.lower.empty() || bounds.upper.empty()) continue;
    for (const Term& read : reads) {
      for (size_t axis = 0; axis < read.arguments().size(); ++axis) {
        const Term& place = read[axis];
        if (place.sort() != Sort::integer || !(place - x).is_constant()) continue;
        const auto is_next = [&](const Term& other) {
          if (logic::function_of(other) != logic::function_of(read)) return false;
          return ((other[axis].is(Op::modulo) ? other[axis][0] : other[axis]) - place).is_number(1);
        };
        const auto is_before = [&](const Term& other) {
          return logic::function_of(other) == logic::function_of(read) && other[axis].is(Op::modulo) &&
                 (place - other[axis][0]).is_number(1);
        };
        const auto next = std::ranges::find_if(reads, is_next);
        if (next == reads.end() && std::ranges::none_of(reads, is_before)) continue;
        const bool goes_past = next != reads.end() && !(*next)[axis].is(Op::modulo);
        add_once(rows, {logic::function_of(read), axis, bounds.lower[0] + place - x,
                        bounds.upper[0] + place - x + logic::integer(goes_past ? 1 : 0)});
      }
    }
  }
}

Terms atoms_of(const Terms& formulas) {
  return logic::collect(formulas, [](const Term& term) {
    const bool is_atom =
        logic::is_comparison(term) || (term.is(Op::application) && term.sort() == Sort::boolean);
    return is_atom && term.has(Op::application) && !logic::has_quantifier(term);
  });
}

class Changes {
 public:
  void add(const Term& condition, const Term& low, const Term& high) {
    if (!logic::contains(condition, place_)) return;
    std::set<Terms> cells;
    for (const Term& read : reads_of({Op::sum, {place_}, logic::boolean(true), condition}))
      cells.insert(read.arguments());
    for (const Term& holds : {condition, logic::logical_not(condition)}) {
      if (seen_.insert({holds, low, high}).second)
        found.push_back({{{place_}, holds}, low, high, cells.size()});
    }
  }

  // The atom, said of any place in the row instead of one that it names.
  void add_moved(const Term& atom, const Row& row, const Terms& bound = {}) {
    for (const Term& read : logic::collect({atom}, Op::application)) {
      if (logic::function_of(read) != row.array) continue;
      Terms subscripts = read.arguments();
      subscripts[row.axis] = place_;
      const Terms named = logic::free_variables({read[row.axis]});
      const auto value =
          named.size() == 1 ? logic::solve_for(named[0], logic::equal(read[row.axis], place_)) : std::nullopt;
      const Term moved = value ? logic::substitute(atom, named, {*value})
                               : logic::substitute(atom, {read}, {row.array(subscripts)});
      if (!logic::contains_any(moved, bound) && !logic::has_fold(moved)) add(moved, row.low, row.high);
    }
  }

  // A sum's term may itself be a row, whose neighbours another sum compares.
  void add_term(const Term& sum, const Terms& sums) {
    if (logic::bound_sorts(sum) != std::vector{Sort::integer}) return;
    const logic::Opened opened = logic::open(sum, {place_});
    const logic::Bounds bounds = logic::bounds_of(place_, range_of(opened));
    const auto reads_it = [&](const Term& other) {
      if (other == sum || logic::bound_sorts(other) != logic::bound_sorts(sum)) return false;
      return logic::contains(logic::open(other, {place_}).body, opened.body);
    };
    if (bounds.lower.empty() || bounds.upper.empty() || opened.body.is(Op::application) ||
        std::ranges::none_of(sums, reads_it))
      return;
    const size_t before = found.size();
    add(logic::less(logic::integer(0), opened.body), bounds.lower[0], bounds.upper[0]);
    for (size_t i = before; i < found.size(); ++i) found[i].width = 0;
  }

  std::vector<Change> found;

 private:
  Term place_ = logic::variable("?place", Sort::integer);
  std::set<Terms> seen_;
};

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

// `outer` is opened on one variable, and the quantifiers in it are opened here.
void add_extremes(const logic::Opened& outer, Terms& extremes) {
  const Term& x = outer.variables[0];
  for (const Term& inner : closed_binders({outer.body})) {
    if (!logic::has_quantifier(inner) || logic::bound_sorts(inner) != std::vector{x.sort()} ||
        inner.op() > Op::exists)
      continue;
    const logic::Opened opened = logic::open(inner, stand_ins({x.sort()}, "?to"));
    for (const Term& atom : logic::collect({opened.body}, logic::is_comparison)) {
      logic::Linear own = logic::Linear::of(atom[0]);
      std::erase_if(own.coefficients,
                    [&](const auto& entry) { return logic::contains(entry.first, opened.variables[0]); });
      const Term value = own.term(atom[0].sort());
      if (atom.is(Op::equal) || !value.has(Op::application) ||
          atom[0] != value - logic::substitute(value, {x}, opened.variables))
        continue;
      for (const Term& signed_value : {value, -value})
        add_once(extremes, logic::fold(Op::greatest, {x}, range_of(outer), signed_value));
    }
  }
}

}  // namespace

Terms extremes_of(const Terms& formulas) {
  Terms extremes;
  for (const Term& binder : closed_binders(formulas)) {
    if (binder.op() <= Op::exists && logic::bound_sorts(binder).size() == 1)
      add_extremes(inside(binder), extremes);
  }
  extremes.resize(std::min(extremes.size(), most_extremes));
  return extremes;
}

std::vector<Change> changes_of(const Terms& formulas) {
  std::vector<Row> rows;
  const Terms binders = closed_binders(formulas);
  for (const Term& binder : binders) add_rows(inside(binder), rows);
  Changes changes;
  const Terms sums = logic::collect(formulas, Op::sum);
  for (const Term& sum : rows.empty() ? Terms() : sums) changes.add_term(sum, sums);
  for (const Row& row : rows) {
    for (const Term& sum : sums) {
      const logic::Opened opened = inside(sum);
      for (const Term& atom : atoms_of({opened.condition, opened.body}))
        changes.add_moved(atom, row, opened.variables);
    }
  }
  // The last formulas are the claim's own.
  const Terms atoms = atoms_of({formulas.rbegin(), formulas.rend()});
  for (const Row& row : rows) {
    for (const Term& atom : atoms) changes.add_moved(atom, row);
  }
  std::stable_sort(changes.found.begin(), changes.found.end(),
                   [](const Change& a, const Change& b) { return a.width < b.width; });
  return changes.found;
}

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
