#include "planner/rings.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/chain.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner {
namespace {

constexpr long farthest_past_the_end = 4;

// The sizes of the circles that sums go round.
logic::Terms ring_sizes(const logic::Goal& goal) {
  logic::Terms sizes;
  logic::visit(logic::collect(goal.formulas(), logic::Op::sum), [&](const logic::Term& term) {
    if (term.is(logic::Op::modulo) && !term.is_closed() && term[1].is_closed()) add_once(sizes, term[1]);
    return true;
  });
  return sizes;
}

// The remainders by those in subscripts, the nearest first.
logic::Terms places_on_rings(const logic::Goal& goal, const logic::Terms& sizes) {
  logic::Terms places =
      logic::collect(logic::collect(goal.formulas(), logic::Op::application), logic::Op::modulo);
  std::erase_if(places, [&](const logic::Term& place) {
    return !is_in(place[1], sizes) || place[0].has(logic::Op::application) || place[0].has(logic::Op::modulo);
  });
  std::ranges::stable_sort(places, {}, [](const logic::Term& place) -> mpq_class {
    return abs(logic::Linear::of(place[0]).constant);
  });
  return places;
}

// Whether the term of some sum depends on its place, as it does after a move.
bool reads_a_store(const logic::Goal& goal) {
  return logic::any_subterm(logic::collect(goal.formulas(), logic::Op::sum), [](const logic::Term& term) {
    return term.is(logic::Op::conditional) && !term[0].has(logic::Op::application);
  });
}

// From the hypotheses that speak of plain numbers.
Outcome prove_of_places(const logic::Goal& goal, const Search& search) {
  sums::Chain chain(goal, search);
  sums::drop_hypotheses(chain, [](const logic::Term& known) {
    return known.has(logic::Op::application) || logic::has_fold(known) || logic::has_quantifier(known);
  });
  chain.apply("generalise");
  return chain.conclude(search.solve(chain.goal(), tuning::kLeastQuery));
}

// Gives the place its value, or else a condition that helps to settle it.
std::optional<logic::Term> unwind(sums::Chain& chain, const logic::Term& place) {
  const logic::Term& raw = place[0];
  const logic::Term& size = place[1];
  const auto prove = [&](const logic::Goal& goal) { return prove_of_places(goal, chain.search()); };
  const auto holds = [&](const logic::Term& fact) { return prove(chain.goal().concluding(fact)).proved(); };
  for (const logic::Term& value : {raw, raw - size, raw + size}) {
    if (chain.apply("have", sums::Words().term(logic::equal(place, value)), prove)) {
      chain.apply("rewrite", sums::Words().terms({place, value}));
      return std::nullopt;
    }
  }
  const logic::Term reach = logic::integer(farthest_past_the_end);
  if (!holds(logic::between(-reach, raw, size + reach - logic::integer(1)))) return std::nullopt;
  for (long past = 0; past < farthest_past_the_end; ++past) {
    for (const logic::Term& end : {size + logic::integer(past), logic::integer(-1 - past)}) {
      if (!holds(logic::not_equal(raw, end))) return logic::equal(raw, end);
    }
  }
  return std::nullopt;
}

Outcome prove_by_places(const logic::Goal& goal, const logic::Terms& sizes, const Strategy& strategy,
                        int splits_left) {
  sums::Chain chain(goal, strategy.search);
  for (const logic::Term& place : places_on_rings(chain.goal(), sizes)) {
    const std::optional<logic::Term> at_the_end = splits_left > 0 ? unwind(chain, place) : std::nullopt;
    if (!at_the_end) continue;
    return chain.conclude(strategy.search.by("cases", sums::Words().term(*at_the_end).text(), chain.goal(),
                                             [&](const logic::Goal& part, size_t /*index*/) {
                                               return prove_by_places(part, sizes, strategy, splits_left - 1);
                                             }));
  }
  return chain.conclude(strategy.prove(chain.goal()));
}

}  // namespace

std::optional<Outcome> prove_off_the_ring(const logic::Goal& goal, const Strategy& strategy) {
  const logic::Terms sizes = ring_sizes(goal);
  if (strategy.is_off_the_ring || !reads_a_store(goal) || places_on_rings(goal, sizes).empty())
    return std::nullopt;
  Strategy rest = strategy;
  rest.is_off_the_ring = true;
  sums::Chain chain(goal, strategy.search);
  chain.apply("sum_updates", sums::Words().number(1));
  // A move that changes a whole arc leaves sums that no case would mend.
  if (reads_a_store(chain.goal())) return std::nullopt;
  return chain.conclude(prove_by_places(chain.goal(), sizes, rest, 2 * farthest_past_the_end));
}

}  // namespace pagoda::planner
