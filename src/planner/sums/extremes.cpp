// The quantities whose greatest or least value may be the element that a goal asks for.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/rows.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_extremes = 4;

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

}  // namespace pagoda::planner::sums
