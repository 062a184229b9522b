#include "rules/order.hpp"

#include "logic/binder.hpp"
#include "logic/traverse.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

using logic::Term;
using logic::Terms;

struct Slot {
  Term is_live;
  Term item;
};

Slot slot_at(const Slots& slots, const Terms& place) {
  return {logic::substitute(slots.is_live, slots.slot, place),
          logic::substitute(slots.item, slots.slot, place)};
}

// `to` holds in this slot what `from` does not.
Term is_new_in(const Slot& to, const Slot& from) {
  return logic::logical_and(
      {to.is_live, logic::logical_not(logic::logical_and({from.is_live, logic::equal(from.item, to.item)}))});
}

// The multiset order: some item goes, and all that come are lower than it.
Change change_of_bag(const Order& order, const Slots& before, const Slots& after, const Terms& one,
                     const Terms& other) {
  const Slot gone = slot_at(before, one);
  const Slot come = slot_at(after, other);
  const Term comes = is_new_in(come, slot_at(before, other));
  const Term all_lower = logic::forall(other, logic::implies(comes, order.is_lower(come.item, gone.item)));
  const Term goes = is_new_in(gone, slot_at(after, one));
  return {logic::exists(one, logic::logical_and({goes, order.is_above_floor(gone.item), all_lower})),
          logic::forall(other, logic::logical_not(comes))};
}

// A smaller bag is lower. At one size, some item comes that is lower than all that go. So, with its items in
// ascending order, the bag falls as a sequence does.
Change change_of_least(const Order& order, const Slots& before, const Slots& after, const Terms& one,
                       const Terms& other) {
  if (!before.size) throw Unsupported("a bag gathered from a board is not compared by its least items");
  const Slot come = slot_at(after, one);
  const Slot gone = slot_at(before, other);
  const Term goes = is_new_in(gone, slot_at(after, other));
  const Term all_higher = logic::forall(other, logic::implies(goes, order.is_lower(come.item, gone.item)));
  const Term comes = is_new_in(come, slot_at(before, one));
  const Term lower_one =
      logic::exists(one, logic::logical_and({comes, order.is_above_floor(come.item), all_higher}));
  return {logic::logical_and({logic::less_equal(after.size, before.size),
                              logic::logical_or({logic::less(after.size, before.size), lower_one})}),
          logic::forall(one, logic::logical_not(comes))};
}

// A shorter sequence is lower. At one length, some item falls and none before it rises.
Change change_of_sequence(const Order& order, const Slots& before, const Slots& after, const Terms& one,
                          const Terms& other) {
  const Slot was = slot_at(before, other);
  const Term no_rise = logic::implies(was.is_live, logic::less_equal(slot_at(after, other).item, was.item));
  const Term counts_more = order.from_end ? logic::less(one[0], other[0]) : logic::less(other[0], one[0]);
  const Slot first = slot_at(before, one);
  const Term item_falls = logic::exists(
      one, logic::logical_and({first.is_live, change_of(order, first.item, slot_at(after, one).item).falls,
                               logic::forall(other, logic::implies(counts_more, no_rise))}));
  const Term same_size = logic::equal(after.size, before.size);
  const Term shrinks = logic::between(logic::integer(0), after.size, before.size - logic::integer(1));
  return {logic::logical_or({shrinks, logic::logical_and({same_size, item_falls})}),
          logic::logical_and({same_size, logic::forall(other, no_rise)})};
}

}  // namespace

Term Order::is_above_floor(const Term& number) const {
  if (is_finite) return logic::boolean(true);
  return logic::logical_or(
      mapped(floors, [&](const Term& floor) { return logic::less_equal(floor, number); }));
}

// The steps are finitely many, so one of those that are not 0 is the least.
Term Order::is_lower(const Term& after, const Term& before) const {
  if (is_finite || before.sort() == logic::Sort::integer) return logic::less(after, before);
  Terms ways;
  for (const Term& step : steps) {
    for (const Term& size : {step, -step}) {
      ways.push_back(
          logic::logical_and({logic::less(logic::integer(0), size),
                              logic::less_equal(size, logic::integer(kLeeway) * (before - after))}));
    }
  }
  return logic::logical_or(ways);
}

Change change_of(const Order& order, const Term& before, const Term& after) {
  return {logic::logical_and({order.is_lower(after, before), order.is_above_floor(before)}),
          logic::less_equal(after, before)};
}

Change change_of(const Order& order, const Slots& before, const Slots& after) {
  const logic::Placeholders one(mapped(before.slot, &Term::sort));
  const logic::Placeholders other(mapped(before.slot, &Term::sort));
  const auto compare = !before.is_bag      ? change_of_sequence
                       : order.least_first ? change_of_least
                                           : change_of_bag;
  return compare(order, before, after, one.variables(), other.variables());
}

}  // namespace pagoda::rules
