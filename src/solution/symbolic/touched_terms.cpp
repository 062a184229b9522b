// A total after some stores: its earlier value, with each term that they touch exchanged.
#include "elaborate/build.hpp"
#include "solution/symbolic/execution.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t longest_splice = 8;

// A sequence whose middle has been replaced by as many items is an array with some stores.
std::optional<std::vector<Store>> as_stores(Algebra& algebra, const ExprPtr& sequence, const ExprPtr& value) {
  const Exprs pieces = operands_of(Op::join, value);
  if (pieces.front()->op != Op::slice || pieces.back()->op != Op::slice || pieces.size() < 3)
    return std::nullopt;
  if (!same(algebra.simplified(apply(Op::size, {value})), apply(Op::size, {sequence}))) return std::nullopt;
  const ExprPtr last = pieces.back()->operands[1] - number(1);
  const auto places =
      algebra.values_of(*elaborate::range_domain(pieces.front()->operands[2], last, {}), longest_splice);
  if (!places) return std::nullopt;
  return mapped(*places, [](const ExprPtr& place) { return Store{{}, truth(true), {place}, nullptr}; });
}

class TouchedTerms {
 public:
  TouchedTerms(Algebra& algebra, const Position& position, const ExprPtr& total)
      : algebra_(algebra), position_(position), total_(total), result_(total) {}

  ExprPtr exchange() {
    const auto is_changed = [&](const ExprPtr& part) {
      return part->op == Op::variable &&
             (position_.stores.contains(part->index) || position_.values.contains(part->index));
    };
    const auto is_read = [&](const ExprPtr& part) {
      return is_changed(part) ||
             ((part->op == Op::item || part->op == Op::size) && is_changed(part->operands[0]));
    };
    Exprs cells;
    rewritten(total_, [&](const ExprPtr& part) {
      if (is_read(part)) add_new(cells, part);
      return is_read(part) ? part : nullptr;
    });
    for (const ExprPtr& cell : cells) {
      const bool is_array = cell->op == Op::variable;
      if (is_array && !position_.stores.contains(cell->index)) return nullptr;
      const ExprPtr& whole = is_array ? cell : cell->operands[0];
      if (!is_array && !position_.values.contains(whole->index)) return nullptr;
      const auto stores = is_array ? position_.stores.at(cell->index)
                                   : as_stores(algebra_, whole, position_.values.at(whole->index));
      if (!stores) return nullptr;
      for (const Store& store : cell->op == Op::size ? std::vector<Store>() : *stores) {
        if (!touch(cell, is_array ? cell->operands : Exprs{cell->operands[1]}, store)) return nullptr;
      }
    }
    return lines_.empty() || add_lines(cells) ? result_ : nullptr;
  }

 private:
  bool touch(const ExprPtr& cell, const Exprs& subscripts, const Store& store) {
    Substitution found;
    solve(subscripts, store.subscripts, total_->binders, found);
    if (found.size() < total_->binders.size()) {
      if (found.size() != 1 || total_->binders.size() != 2 || !store.over.empty() || !is_total(total_))
        return false;
      add_new(lines_, algebra_.simplified(found.begin()->second));
      return true;
    }
    const Exprs values =
        mapped(total_->binders, [&](const Binder& each) { return algebra_.simplified(found.at(each.slot)); });
    if (store.over.empty()) {
      add_term(values);
      return true;
    }
    const ExprPtr before = algebra_.term_at(total_, values);
    const ExprPtr after = replaced(
        before, algebra_.simplified(variable(algebra_.spec(), cell->index, store.subscripts)), store.value);
    const ExprPtr change = choice(algebra_.simplified(within(total_->binders, values)),
                                  apply(minus(), {after, before}), number(0));
    result_ = apply(
        plus(), {result_, fold(is_total(total_) ? Fold::sum : Fold::xorsum, store.over, store.when, change)});
    return true;
  }

  void add_term(const Exprs& values) {
    Exprs conditions{within(total_->binders, values)};
    for (const Exprs& earlier : touched_) conditions.push_back(negation(all_equal(values, earlier)));
    const ExprPtr counted = algebra_.simplified(all_of(conditions));
    if (is_false(counted)) return;
    touched_.push_back(values);
    const ExprPtr before = algebra_.term_at(total_, values);
    result_ = apply(minus(), {result_, choice(counted, before, number(0))});
    result_ = apply(plus(), {result_, choice(counted, new_term(values), number(0))});
  }

  // In a sum over pairs: the pairs of two touched places, and then those of one with any other.
  bool add_lines(const Exprs& cells) {
    if (!touched_.empty()) return false;
    const Binder other = algebra_.fresh("k", total_->binders[0].domain);
    if (reads(member(number(0), other.domain), total_->binders)) return false;
    Exprs is_other, changes;
    for (const ExprPtr& place : lines_) {
      for (const ExprPtr& second : lines_) add_term({place, second});
      is_other.push_back(negation(equal(local(other), place)));
      for (const Exprs& pair : {Exprs{place, local(other)}, Exprs{local(other), place}}) {
        const ExprPtr before = algebra_.term_at(total_, pair);
        ExprPtr after = new_term(pair);
        for (const ExprPtr& cell : cells) {  // one at the other place is as it was
          const ExprPtr old = algebra_.instance(cell, total_->binders, pair);
          if (!old->operands.empty() && same(old->operands.back(), local(other)))
            after = replaced(
                after, algebra_.instance(value_at(algebra_, position_, cell), total_->binders, pair), old);
        }
        changes.push_back(
            choice(algebra_.simplified(within(total_->binders, pair)), after - before, number(0)));
      }
    }
    result_ = result_ + fold(Fold::sum, {other}, all_of(is_other), sum_of(changes));
    return true;
  }

  // The values are in terms of the first state already, so they go in last.
  ExprPtr new_term(const Exprs& values) const {
    return algebra_.instance(value_at(algebra_, position_, term_of(total_)), total_->binders, values);
  }

  Op plus() const { return is_total(total_) ? Op::add : Op::bitwise_xor; }
  Op minus() const { return is_total(total_) ? Op::subtract : Op::bitwise_xor; }

  Algebra& algebra_;
  const Position& position_;
  ExprPtr total_;
  ExprPtr result_;
  std::vector<Exprs> touched_;
  Exprs lines_;
};

}  // namespace

ExprPtr total_at(Algebra& algebra, const Position& position, const ExprPtr& total) {
  return TouchedTerms(algebra, position, total).exchange();
}

}  // namespace pagoda::solution
