// Lowers folds and paths.
#include <utility>

#include "native/lower/lowerer.hpp"

namespace pagoda::native {
namespace {

using model::Fold;

constexpr uint64_t most_unrolled_terms = 1024;
constexpr uint64_t most_unrolled_size = 2400;
constexpr uint64_t most_unrolled_factors = 128;
constexpr size_t most_path_places = 4096;
constexpr Range mex_bits = {0, 59};

}  // namespace

// Part of a fold. `forall` is worked out as whether some term fails, and `mex` as a set of bits.
struct Lowerer::Folded {
  Id value = Circuit::no;  // neutral where there is no term, but for a minimum or maximum
  Id any_term = Circuit::no;
  Id trouble = Circuit::no;
};

Id Lowerer::fold(const model::Expr& expr) {
  const Folded result = fold_from(expr, 0);
  troubles_.push_back(result.trouble);
  if (expr.fold == Fold::minimum || expr.fold == Fold::maximum) fault_unless(result.any_term);
  if (expr.fold == Fold::forall) return circuit.negation(result.value);
  if (expr.fold != Fold::mex) return result.value;
  // Adding 1 carries through the bits that are set, up to the first that is not.
  const Id carried = circuit.binary(Kind::exclusive_or, result.value, circuit.offset(result.value, 1));
  std::vector<Id> bits;
  for (int64_t bit = 1; bit <= mex_bits.high + 1; ++bit)
    bits.push_back(circuit.inside(carried, {int64_t{1} << bit, saturation}));
  return circuit.total(bits);
}

Lowerer::Folded Lowerer::fold_term(const model::Expr& expr) {
  Id counted = Circuit::yes;
  const Term body = gather([&] {
    if (expr.operands[0]) counted = value(*expr.operands[0]);
    Id item = when(counted, *expr.operands[1]);
    const auto require = [&](Range range) {
      fault_unless(circuit.any({circuit.negation(counted), circuit.inside(item, range)}));
    };
    switch (expr.fold) {
      case Fold::minimum:
      case Fold::maximum: return item;
      case Fold::product: return circuit.choose(counted, item, Circuit::yes);
      case Fold::forall: item = circuit.negation(item); break;
      case Fold::xorsum:
        require({0, saturation});
        item = circuit.clamp(item, {0, saturation - 1});
        break;
      case Fold::mex:
        require({-saturation, mex_bits.high});
        item = circuit.choose(circuit.inside(item, mex_bits),
                              circuit.binary(Kind::power, circuit.constant(2), circuit.clamp(item, mex_bits)),
                              Circuit::no);
        break;
      case Fold::exists:
      case Fold::sum:
      case Fold::count:
      case Fold::collect: break;
    }
    return circuit.choose(counted, item, Circuit::no);
  });
  return {body.value, counted, body.trouble};
}

Lowerer::Folded Lowerer::fold_from(const model::Expr& expr, size_t binder) {
  if (binder == expr.binders.size()) return fold_term(expr);
  if (expr.binders[binder].is_let) {
    const Term given = term(*expr.binders[binder].domain->members[0]);
    bind(expr.binders[binder], given.value);
    Folded rest = fold_from(expr, binder + 1);
    rest.trouble = circuit.any({rest.trouble, given.trouble});
    return rest;
  }
  Choices options;
  const Term bounds = gather([&] {
    options = choices(*expr.binders[binder].domain);
    return Circuit::no;
  });
  std::optional<Folded> result = fold_unrolled(expr, binder, options);
  if (!result) result = fold_looped(expr, binder, options);
  result->trouble = circuit.any({result->trouble, bounds.trouble});
  return *result;
}

std::optional<Lowerer::Folded> Lowerer::fold_unrolled(const model::Expr& expr, size_t index,
                                                      const Choices& options) {
  const model::Binder& binder = expr.binders[index];
  const Range range = counters(options);
  const bool fixed = circuit.known(options.low) && circuit.known(options.high) && !options.filter;
  // A loop knows nothing of its product's range.
  const bool must = range.empty() || (expr.fold == Fold::product && range.size() <= most_unrolled_factors);
  if (range.size() > most_unrolled_terms) return std::nullopt;
  if (!must && (!fixed || !tuning.binders || expr.fold == Fold::mex || too_large_.contains(&binder)))
    return std::nullopt;
  std::vector<Folded> parts;
  uint64_t size = 0;
  const uint64_t graphs_before = circuit.graphs_size();
  for (int64_t i = range.low; i <= range.high; ++i) {
    const Id counter = circuit.constant(i);
    const Id present = fixed ? Circuit::yes : gather([&] { return admitted(options, counter); }).value;
    bind(binder, chosen(options, counter));
    Folded part = fold_from(expr, index + 1);
    if (!fixed)
      part = {circuit.choose(present, part.value, Circuit::yes), present,
              circuit.all({present, part.trouble})};
    size += circuit[part.value].size + circuit[part.trouble].size;
    if (!must && size + circuit.graphs_size() - graphs_before > most_unrolled_size) {
      too_large_.insert(&binder);
      return std::nullopt;
    }
    parts.push_back(part);
  }
  return fold_together(expr.fold, parts);
}

Lowerer::Folded Lowerer::fold_together(Fold fold, const std::vector<Folded>& parts) {
  std::vector<Id> items;
  std::vector<Id> present;
  Range all_items;
  uint64_t magnitude = 0;
  for (const Folded& part : parts) {
    if (part.any_term == Circuit::no) continue;
    items.push_back(part.value);
    present.push_back(part.any_term);
    all_items = all_items.join(circuit.range(part.value));
    magnitude = capped_sum(magnitude, static_cast<uint64_t>(circuit.range(part.value).magnitude()));
  }
  const bool extreme = fold == Fold::minimum || fold == Fold::maximum;
  const Term whole = gather([&] {
    for (const Folded& part : parts) troubles_.push_back(part.trouble);
    if (items.empty()) return fold == Fold::product ? Circuit::yes : Circuit::no;
    if (fold == Fold::forall || fold == Fold::exists) return circuit.any(items);
    const bool adds = fold == Fold::sum || fold == Fold::count;
    if (adds && magnitude < saturation) return circuit.total(items);
    const Id neutral = circuit.constant(fold == Fold::minimum ? all_items.high : all_items.low);
    for (size_t i = 0; extreme && i < items.size(); ++i)
      items[i] = circuit.choose(present[i], items[i], neutral);
    std::sort(items.begin(), items.end());
    const Kind kind = adds                    ? Kind::sum
                      : fold == Fold::product ? Kind::product
                      : fold == Fold::xorsum  ? Kind::exclusive_or
                      : fold == Fold::minimum ? Kind::minimum
                                              : Kind::maximum;
    Id result = items[0];
    for (size_t i = 1; i < items.size(); ++i) result = checked(kind, result, items[i]);
    return result;
  });
  return {whole.value,
          extreme         ? circuit.any(present)
          : items.empty() ? Circuit::no
                          : Circuit::yes,
          whole.trouble};
}

Lowerer::Folded Lowerer::fold_looped(const model::Expr& expr, size_t binder, const Choices& options) {
  const size_t own = level++;
  const Id counter = circuit.local(own, counters(options));
  const Id present = options.filter ? gather([&] { return admitted(options, counter); }).value : Circuit::yes;
  bind(expr.binders[binder], chosen(options, counter));
  const Folded part = fold_from(expr, binder + 1);
  --level;
  const auto loop = [&](Reduction reduction, Id body) {
    return circuit.fold(reduction, own, options.low, options.high, body);
  };
  Folded result = {Circuit::no, Circuit::yes, loop(Reduction::any, circuit.all({present, part.trouble}))};
  if (expr.fold == Fold::minimum || expr.fold == Fold::maximum) {
    const bool least = expr.fold == Fold::minimum;
    const Id counted = circuit.all({present, part.any_term});
    const Id neutral =
        circuit.constant(least ? circuit.range(part.value).high : circuit.range(part.value).low);
    result.value =
        loop(least ? Reduction::minimum : Reduction::maximum, circuit.choose(counted, part.value, neutral));
    result.any_term =
        counted == Circuit::yes ? circuit.at_most(options.low, options.high) : loop(Reduction::any, counted);
    return result;
  }
  Reduction reduction =
      expr.fold == Fold::forall || expr.fold == Fold::exists ? Reduction::any : Reduction::sum;
  if (expr.fold == Fold::xorsum) reduction = Reduction::exclusive_or;
  if (expr.fold == Fold::mex) reduction = Reduction::inclusive_or;
  if (expr.fold == Fold::product) reduction = Reduction::product;
  const Id term =
      circuit.choose(present, part.value, expr.fold == Fold::product ? Circuit::yes : Circuit::no);
  const auto magnitude = static_cast<uint64_t>(circuit.range(term).magnitude());
  if (reduction == Reduction::sum && capped_product(magnitude, counters(options).size()) == saturation)
    reduction = Reduction::long_sum;
  result.value = loop(reduction, term);
  result.trouble =
      circuit.any({result.trouble, circuit.negation(circuit.inside(result.value, Range::any()))});
  return result;
}

model::Extent Lowerer::possible_values(const model::Domain& domain) {
  const Choices options = choices(domain);
  const Range range = options.list ? circuit.range(*options.list) : counters(options);
  return model::Extent::range(range.low, range.high);
}

// A place is numbered with its last part running fastest.
Id Lowerer::path(const model::Expr& expr) {
  const size_t rank = expr.binders.size() / 2;
  std::vector<Choices> sides;
  std::vector<size_t> varying;
  Id source = Circuit::no;
  Id target = Circuit::no;
  int64_t places = 1;
  for (size_t i = 0; i < rank; ++i) {
    const model::Domain& domain = *expr.binders[i].domain;
    if (!is_machine_type(domain.type)) throw Unsupported("the places of a path are not ints");
    // Where the places depend on the state, all that it may have are numbered, and a hop needs both its ends.
    const bool fixed = settle(domain);
    if (!fixed) varying.push_back(i);
    const model::Extent extent = fixed ? interpreter.extent(domain) : possible_values(domain);
    const Choices& side = sides.emplace_back(choices(extent));
    const Range range = counters(side);
    if (range.empty()) {
      fault_unless(Circuit::no);  // its ends are no places
      return Circuit::no;
    }
    if (range.size() > most_path_places / static_cast<size_t>(places))
      throw Unsupported("a path has too many places to compile");
    const auto length = static_cast<int64_t>(range.size());
    const auto position_of = [&](const model::Expr& end) {
      const Id place = value(end);
      fault_unless(fixed ? contains(extent, place) : contains(domain, place));
      if (side.values.empty()) return circuit.offset(circuit.clamp(place, range), -range.low);
      std::vector<Id> passed(side.values.size());
      for (size_t k = 0; k < passed.size(); ++k)
        passed[k] = circuit.at_most(circuit.constant(machine_integer(side.values[k])), place, 1);
      return circuit.total(passed);
    };
    source = circuit.total({circuit.scale(source, length), position_of(*expr.operands[1 + i])});
    target = circuit.total({circuit.scale(target, length), position_of(*expr.operands[1 + rank + i])});
    places *= length;
  }
  const Range positions = {0, places - 1};
  const size_t own = level;
  for (const size_t first : {size_t{0}, rank}) {
    const Id place = circuit.local(level++, positions);
    int64_t stride = places;
    for (size_t i = 0; i < rank; ++i) {
      const Range range = counters(sides[i]);
      const auto length = static_cast<int64_t>(range.size());
      stride /= length;
      std::vector<int64_t> parts;
      for (int64_t k = 0; k < places; ++k) parts.push_back(k / stride % length);
      const Id part = rank == 1 ? place : circuit.table(parts, place);
      bind(expr.binders[first + i], chosen(sides[i], circuit.offset(part, range.low)));
    }
  }
  const bool was_in_hop = std::exchange(in_hop_, true);
  const uint64_t before = lowered;
  std::vector<Id> ends;
  for (const size_t i : varying) {
    for (const size_t end : {i, rank + i})
      ends.push_back(
          gather([&] { return contains(*expr.binders[i].domain, slots_[expr.binders[end].slot]); }).value);
  }
  const Id has_ends = circuit.all(ends);
  const Term hop = gather([&] { return circuit.all({has_ends, when(has_ends, *expr.operands[0])}); });
  // The interpreter tries many of the pairs.
  lowered = capped_sum(lowered, capped_product(lowered - before, static_cast<uint64_t>(places * places / 8)));
  in_hop_ = was_in_hop;
  level = own;
  troubles_.push_back(circuit.some_pair(own, places, hop.trouble));
  return circuit.path(own, positions.high + 1, hop.value, source, target);
}

}  // namespace pagoda::native
