// Lowers the operations on bags and sequences.
#include "native/lower/lowerer.hpp"

namespace pagoda::native {
namespace {

constexpr int64_t most_unrolled_places = 16;

}  // namespace

Id Lowerer::lower_collection(const model::Expr& expr) {
  using model::Op;
  const bool is_bag = expr.type.kind == model::Type::Kind::bag;
  const size_t nesting = nesting_of(expr.type);
  if (expr.op == Op::fold) return circuit.joined({collect(expr, 0)}, is_bag, nesting);
  const std::vector<Id> parts = values(expr.operands);
  if (expr.op == Op::collection) return circuit.joined({list_of(parts)}, is_bag, nesting);
  if (expr.op == Op::join) return circuit.joined(parts, is_bag, nesting);
  const Id size = circuit.size(parts[0]);
  if (expr.op == Op::size) return size;
  if (expr.op == Op::item) {
    fault_unless(circuit.all({circuit.at_most(Circuit::no, parts[1]), circuit.at_most(parts[1], size, 1)}));
    return circuit.item(parts[0], parts[1]);
  }
  if (expr.op == Op::slice) {
    fault_unless(circuit.all({circuit.at_most(Circuit::no, parts[1]), circuit.at_most(parts[1], parts[2]),
                              circuit.at_most(parts[2], size)}));
    return circuit.slice(parts[0], parts[1], parts[2]);
  }
  const Id rest = circuit.without(parts[0], parts[1]);
  fault_unless(circuit.equal(circuit.length(rest), circuit.difference(size, circuit.size(parts[1]))));
  return rest;
}

// The terms in the binders' order.
Id Lowerer::collect(const model::Expr& expr, size_t binder) {
  const Choices options = choices(*expr.binders[binder].domain);
  if (counters(options).empty()) return circuit.list({});
  const size_t own = level++;
  const Id counter = circuit.local(own, counters(options));
  const Id present = options.filter ? gather([&] { return admitted(options, counter); }).value : Circuit::yes;
  bind(expr.binders[binder], chosen(options, counter));
  Id counted = Circuit::yes;
  const Term part = gather([&] {
    if (binder + 1 < expr.binders.size()) return collect(expr, binder + 1);
    if (expr.operands[0]) counted = value(*expr.operands[0]);
    return list_of({when(counted, *expr.operands[1])});
  });
  --level;
  troubles_.push_back(
      circuit.fold(Reduction::any, own, options.low, options.high, circuit.all({present, part.trouble})));
  return circuit.gathered(own, options.low, options.high, circuit.all({present, counted}), part.value);
}

Id Lowerer::filtered(Id list, const std::function<Id(Id place)>& kept) {
  const Choices places = items_of(list);
  if (counters(places).empty()) return circuit.list({});
  const size_t own = level++;
  const Id place = circuit.local(own, counters(places));
  const Id wanted = kept(place);
  --level;
  return circuit.gathered(own, places.low, places.high, wanted, circuit.list({circuit.item(list, place)}));
}

Id Lowerer::some_place(Id list, const std::function<Id(Id place)>& holds) {
  const Choices places = items_of(list);
  const Range range = counters(places);
  if (range.empty() || (circuit.known(places.high) && range.high < most_unrolled_places)) {
    std::vector<Id> found;
    for (int64_t place = 0; place <= range.high; ++place) found.push_back(holds(circuit.constant(place)));
    return circuit.any(found);
  }
  const size_t own = level++;
  const Term found = gather([&] { return holds(circuit.local(own, range)); });
  --level;
  troubles_.push_back(circuit.fold(Reduction::any, own, places.low, places.high, found.trouble));
  return circuit.fold(Reduction::any, own, places.low, places.high, found.value);
}

// Part by part, so that the old items of a variable, whose range settles it, cost no loop.
Id Lowerer::every_item(Id list, const std::function<Id(Id item)>& holds) {
  spend(1);
  if (circuit[list].kind != Kind::joined) {
    return circuit.negation(
        some_place(list, [&](Id place) { return circuit.negation(holds(circuit.item(list, place))); }));
  }
  std::vector<Id> parts = circuit[list].operands;
  for (Id& part : parts) part = every_item(part, holds);
  return circuit.all(parts);
}

Id Lowerer::distinct(Id sorted, const std::function<Id(Id item)>& kept) {
  return filtered(sorted, [&](Id place) {
    const Id item = circuit.item(sorted, place);
    const Id repeats = circuit.all({circuit.at_most(Circuit::yes, place),
                                    circuit.equal(item, circuit.item(sorted, circuit.offset(place, -1)))});
    return circuit.all({circuit.negation(repeats), kept(item)});
  });
}

Id Lowerer::opened(const model::Type& type, Id value) {
  return type.is_collection() && !circuit.is_list(value) ? circuit.unboxed(value, nesting_of(type)) : value;
}

// The circuit's ranges count on the limit, so it must show in the trouble even if no code makes the list.
Id Lowerer::boxed(Id value) {
  if (circuit.is_list(value) && circuit.most_items(value) > most_boxed_items)
    fault_unless(circuit.at_most(circuit.size(value), circuit.constant(most_boxed_items)));
  return circuit.box(value);
}

Id Lowerer::list_of(std::vector<Id> items) {
  for (Id& item : items) item = boxed(item);
  return circuit.list(std::move(items));
}

Id Lowerer::same(Id a, Id b) {
  const auto is_boxed = [&](Id id) { return circuit[id].kind == Kind::unboxed; };
  if (!circuit.is_list(a) || !circuit.is_list(b) || (is_boxed(a) && is_boxed(b)))
    return circuit.equal(circuit.box(a), circuit.box(b));
  if (circuit.known(circuit.size(b))) std::swap(a, b);
  const auto differs = [&](Id place) {
    return circuit.negation(circuit.equal(circuit.item(a, place), circuit.item(b, place)));
  };
  return circuit.all(
      {circuit.equal(circuit.size(a), circuit.size(b)), circuit.negation(some_place(a, differs))});
}

}  // namespace pagoda::native
