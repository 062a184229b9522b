// The part of Algebra that simplifies binders, bags and sequences.
#include "elaborate/build.hpp"
#include "solution/symbolic/algebra.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_terms_written_out = 9;

// Null if the fold's terms cannot be put together so.
ExprPtr combined(Fold kind, const ExprPtr& a, const ExprPtr& b) {
  switch (kind) {
    case Fold::forall: return all_of({a, b});
    case Fold::exists: return any_of({a, b});
    case Fold::sum:
    case Fold::count: return a + b;
    case Fold::product: return a * b;
    case Fold::xorsum: return apply(Op::bitwise_xor, {a, b});
    default: return nullptr;
  }
}

ExprPtr over_nothing(Fold kind) {
  if (kind == Fold::forall || kind == Fold::exists) return truth(kind == Fold::forall);
  return number(kind == Fold::product ? 1 : 0);
}

bool combines(Fold kind) { return combined(kind, over_nothing(kind), over_nothing(kind)) != nullptr; }

ExprPtr one_term(const ExprPtr& expr) {
  if (is_total(expr)) return term_of(expr);
  return choice(expr->operands[0], expr->operands[1], over_nothing(expr->fold));
}

ExprPtr with_binders(const ExprPtr& expr, Binders binders) {
  Expr copy = *expr;
  copy.binders = std::move(binders);
  return copy.binders.empty() ? one_term(expr) : elaborate::share(std::move(copy));
}

ExprPtr slice_of(const ExprPtr& sequence, const ExprPtr& from, const ExprPtr& to) {
  return elaborate::make(Op::slice, sequence->type, {sequence, from, to}, {});
}

// A join or a removal of two collections that are written out.
ExprPtr with_items_merged(const ExprPtr& expr) {
  Exprs items = expr->operands[0]->operands;
  for (const ExprPtr& item : expr->operands[1]->operands) {
    const auto twin = std::ranges::find_if(items, [&](const ExprPtr& each) { return same(each, item); });
    if (expr->op == Op::join) {
      items.push_back(item);
    } else if (twin != items.end()) {
      items.erase(twin);
    } else {
      return expr;
    }
  }
  return elaborate::make(Op::collection, expr->type, items, {});
}

// The sum of i^k for i from 1 to n, times 12.
ExprPtr twelve_power_sums(size_t k, const ExprPtr& n) {
  const ExprPtr pair = n * (n + number(1));
  return k == 0   ? number(12) * n
         : k == 1 ? number(6) * pair
         : k == 2 ? number(2) * pair * (number(2) * n + number(1))
                  : number(3) * pair * pair;
}

}  // namespace

ExprPtr Algebra::simplify_fold(const ExprPtr& whole, bool opens) {
  for (size_t i = 0; i < whole->binders.size(); ++i) {
    const Binder& binder = whole->binders[i];
    const bool is_let = binder.domain->kind == Domain::Kind::set && binder.domain->members.size() == 1;
    if (!is_let || (whole->binders.size() == 1 && !combines(whole->fold) && !is_true(whole->operands[0])))
      continue;
    Binders others = whole->binders;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    if (others.empty() && whole->fold == Fold::collect) continue;
    const ExprPtr rest =
        others.empty() && !combines(whole->fold) ? whole->operands[1] : with_binders(whole, others);
    return simplify(substituted(rest, {{binder.slot, binder.domain->members[0]}}), opens);
  }
  const ExprPtr expr = with_children(whole, [&](const ExprPtr& child) { return simplify(child, opens); });
  if (expr->fold == Fold::collect && opens && expr->binders.size() == 1 && is_true(expr->operands[0])) {
    const auto values = values_of(*expr->binders[0].domain, most_terms_written_out);
    const auto item = [&](const ExprPtr& value) {
      return instance(expr->operands[1], expr->binders, {value});
    };
    if (values && expr->type.kind == Type::Kind::sequence)
      return elaborate::make(Op::collection, expr->type, mapped(*values, item), {});
  }
  if (!combines(expr->fold)) return expr;
  const ExprPtr term = simplify(one_term(expr), opens);
  if (same(term, over_nothing(expr->fold))) return term;
  if (!opens) return expr;
  if (expr->fold == Fold::forall && same(expr->operands[0], expr->operands[1])) return truth(true);
  if (const ExprPtr terms = written_out(expr)) return terms;
  const Binder& last = expr->binders.back();
  if (expr->binders.size() == 1 && last.domain->collection) {
    if (const ExprPtr spread = over_collection(expr, last.domain->collection)) return simplified(spread);
  }
  if (is_total(expr)) return closed_form(expr);
  if (expr->fold == Fold::forall && is_false(expr->operands[1]) && !is_true(expr->operands[0]))
    return fold(Fold::forall, expr->binders, nullptr, negation(expr->operands[0]));
  // A last binder that nothing reads says only that its range is not empty.
  const Domain& range = *last.domain;
  if (expr->type == elaborate::bool_type && (range.high || range.collection) && !reads(term, {last})) {
    const ExprPtr where =
        all_of({expr->operands[0], range.high ? at_most(range.low, range.high)
                                              : less(number(0), apply(Op::size, {range.collection}))});
    return simplified(with_binders(fold(expr->fold, expr->binders, where, expr->operands[1]),
                                   {expr->binders.begin(), expr->binders.end() - 1}));
  }
  return expr;
}

ExprPtr Algebra::written_out(const ExprPtr& expr) {
  std::vector<Exprs> tuples{{}};
  for (const Binder& binder : expr->binders) {
    std::vector<Exprs> longer;
    for (const Exprs& tuple : tuples) {
      const auto values =
          values_of(*substituted(binder.domain, binding(expr->binders, tuple)), most_terms_written_out);
      if (!values || longer.size() + values->size() > most_terms_written_out) return nullptr;
      for (const ExprPtr& value : *values) longer.emplace_back(tuple).push_back(value);
    }
    tuples = std::move(longer);
  }
  ExprPtr result = over_nothing(expr->fold);
  for (const Exprs& tuple : tuples)
    result = combined(expr->fold, result, instance(one_term(expr), expr->binders, tuple));
  return simplified(result);
}

// Null if the collection has no parts to go over.
ExprPtr Algebra::over_collection(const ExprPtr& expr, const ExprPtr& collection) {
  const Exprs& parts = collection->operands;
  const auto over = [&](const ExprPtr& part) {
    Binder binder = expr->binders[0];
    binder.domain = elaborate::items_domain(part);
    return with_binders(expr, {binder});
  };
  const auto without = [&](const ExprPtr& all, const ExprPtr& some) -> ExprPtr {
    if (is_total(expr)) return over(all) - over(some);
    return expr->fold == Fold::xorsum ? combined(expr->fold, over(all), over(some)) : nullptr;
  };
  if (collection->op == Op::conditional) return choice(parts[0], over(parts[1]), over(parts[2]));
  if (collection->op == Op::remove) return without(parts[0], parts[1]);
  if (is_fold(collection, Fold::collect)) {
    const Substitution item{{expr->binders[0].slot, parts[1]}};
    return fold(expr->fold, collection->binders, all_of({parts[0], substituted(expr->operands[0], item)}),
                substituted(expr->operands[1], item));
  }
  if (collection->op != Op::join) return nullptr;
  // What is left of a sequence whose middle is replaced is all of it but that middle.
  Exprs pieces = operands_of(Op::join, collection);
  const ExprPtr front = pieces.front(), back = pieces.back();
  ExprPtr result = over_nothing(expr->fold);
  if (is_total(expr) && front->op == Op::slice && back->op == Op::slice &&
      value_of(front->operands[1]) == Number(0) &&
      same(back->operands[2], apply(Op::size, {front->operands[0]}))) {
    result = without(front->operands[0], slice_of(front->operands[0], front->operands[2], back->operands[1]));
    pieces = {pieces.begin() + 1, pieces.end() - 1};
  }
  for (const ExprPtr& piece : pieces) result = combined(expr->fold, result, over(piece));
  return result;
}

// Of a polynomial over a range that is taken not to run backwards. Any other total stays as it is.
ExprPtr Algebra::closed_form(const ExprPtr& total) {
  const Binder& binder = total->binders.back();
  const Domain& domain = *binder.domain;
  const ExprPtr term = simplified(term_of(total));
  const Binders outer(total->binders.begin(), total->binders.end() - 1);
  if (domain.collection && outer.empty() && !reads(term, {binder}))
    return term * apply(Op::size, {domain.collection});
  for (const Binder& twin : outer) {
    // Only the diagonal counts.
    const auto is_tie = [&](const ExprPtr& part) {
      return same(part, equal(local(twin), local(binder))) || same(part, equal(local(binder), local(twin)));
    };
    if (!same(member(number(0), twin.domain), member(number(0), binder.domain)) || !contains(term, is_tie))
      continue;
    if (value_of(simplified(
            rewritten(term, [&](auto& part) { return is_tie(part) ? truth(false) : nullptr; }))) != Number(0))
      continue;
    return simplified(fold(Fold::sum, outer, nullptr, substituted(term, {{binder.slot, local(twin)}})));
  }
  if (!outer.empty() && contains(term, Op::modulo)) return total;
  if (!domain.low || !domain.high || reads(domain.low, outer) || reads(domain.high, outer)) return total;
  const auto powers = Expansion::of(term).in_powers_of(binder);
  if (!powers || powers->size() > 4 || (powers->size() > 1 && reads_state(term))) return total;
  ExprPtr twelvefold = number(0);
  for (size_t k = 0; k < powers->size(); ++k) {
    twelvefold = twelvefold + (*powers)[k].expr() * (twelve_power_sums(k, domain.high) -
                                                     twelve_power_sums(k, domain.low - number(1)));
  }
  const Expansion sum = Expansion::of(twelvefold) * Expansion(Number(1) / 12);
  Number denominator = 1;
  for (const auto& each : sum.monomials())
    denominator = denominator * Number(mpz_class((each.second * denominator).rational().get_den()));
  const bool divides = denominator != 1 && total->type == elaborate::int_type;
  const ExprPtr value =
      divides ? apply(Op::floor_divide, {(sum * Expansion(denominator)).expr(), number(denominator)})
              : sum.expr();
  return simplified(outer.empty() ? value : fold(Fold::sum, outer, nullptr, value));
}

ExprPtr Algebra::simplify_collection(const ExprPtr& expr) {
  const Exprs& parts = expr->operands;
  const ExprPtr& first = parts[0];
  if (expr->op == Op::conditional) return choice(parts[0], parts[1], parts[2]);
  if (expr->op == Op::size && !first->operands.empty() && first->op != Op::variable) {
    if (first->op == Op::slice) return expanded(first->operands[2] - first->operands[1]);
    const bool has_parts = first->op == Op::collection || first->op == Op::join || first->op == Op::remove ||
                           first->op == Op::conditional || is_fold(first, Fold::collect);
    if (!has_parts) return expr;
    return shortest(
        simplified(fold(Fold::count, {fresh("x", elaborate::items_domain(first))}, nullptr, truth(true))));
  }
  if (expr->op == Op::size && first->op == Op::collection) return number(0);
  if (expr->op == Op::slice) {
    const auto places =
        values_of(*elaborate::range_domain(parts[1], parts[2] - number(1), {}), most_terms_written_out);
    if (!places || value_of(parts[1]) == Number(0)) return expr;
    const auto item_at = [&](const ExprPtr& place) { return apply(Op::item, {first, place}); };
    return elaborate::make(Op::collection, expr->type, mapped(*places, item_at), {});
  }
  if (expr->op == Op::item && first->op == Op::collection && value_of(parts[1]) >= Number(0) &&
      value_of(parts[1]) < Number(static_cast<int64_t>(first->operands.size()))) {
    return first->operands[static_cast<size_t>(value_of(parts[1])->small())];
  }
  if (expr->op == Op::item && is_fold(first, Fold::collect) && first->binders.size() == 1 &&
      first->binders[0].domain->low && is_true(first->operands[0])) {
    return instance(first->operands[1], first->binders, {expanded(first->binders[0].domain->low + parts[1])});
  }
  if (expr->op == Op::item && first->op == Op::slice)
    return simplified(apply(Op::item, {first->operands[0], first->operands[1] + parts[1]}));
  if (expr->op == Op::item && first->op == Op::join) {
    const ExprPtr length = apply(Op::size, {first->operands[0]});
    return simplified(choice(less(parts[1], length), apply(Op::item, {first->operands[0], parts[1]}),
                             apply(Op::item, {first->operands[1], parts[1] - length})));
  }
  if (expr->op == Op::item && first->op == Op::collection && !first->operands.empty() &&
      !value_of(parts[1])) {
    ExprPtr item = first->operands.back();
    for (size_t i = first->operands.size() - 1; i-- > 0;)
      item = choice(equal(parts[1], number(static_cast<int64_t>(i))), first->operands[i], item);
    return simplified(item);
  }
  const bool are_written_out =
      parts.size() == 2 && first->op == Op::collection && parts[1]->op == Op::collection;
  if (are_written_out && (expr->op == Op::join || expr->op == Op::remove)) return with_items_merged(expr);
  if (expr->op != Op::equal) return expr;
  if (same(first, parts[1])) return truth(true);
  if (!are_written_out) return expr;
  if (first->operands.size() != parts[1]->operands.size()) return truth(false);
  if (first->type.kind != Type::Kind::sequence && first->operands.size() > 1) return expr;
  return simplified(all_equal(first->operands, parts[1]->operands));
}

}  // namespace pagoda::solution
