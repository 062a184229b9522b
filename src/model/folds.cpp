#include <fmt/core.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/faults.hpp"
#include "model/machine.hpp"
#include "model/unbounded/fold.hpp"

namespace pagoda::model {
namespace {

constexpr size_t kMostGatheredTerms = size_t{1} << 20;

void require_room_for(size_t terms) {
  if (terms > kMostGatheredTerms)
    throw Unsupported("a bag, a sequence or a mex passes the limit of 1,048,576 items");
}

class Accumulator {
 public:
  explicit Accumulator(const Expr& fold) : fold_(fold) {
    if (fold.fold == Fold::forall || fold.fold == Fold::product) total_ = 1;
  }

  void add(Value term) {
    if (fold_.fold == Fold::mex || fold_.fold == Fold::collect) {
      require_room_for(terms_.size() + 1);
      terms_.push_back(std::move(term));
      return;
    }
    const Number& number = term.number();
    switch (fold_.fold) {
      case Fold::forall:
      case Fold::product: total_ = total_ * number; break;
      case Fold::exists: total_ = std::max(total_, number); break;
      case Fold::count:
      case Fold::sum: total_ = total_ + number; break;
      case Fold::minimum: total_ = empty_ ? number : std::min(total_, number); break;
      case Fold::maximum: total_ = empty_ ? number : std::max(total_, number); break;
      case Fold::xorsum: total_ = checked_xor(total_, number, fold_); break;
      case Fold::mex:
      case Fold::collect: break;
    }
    empty_ = false;
  }

  Value result() && {
    if (empty_ && (fold_.fold == Fold::minimum || fold_.fold == Fold::maximum)) {
      throw Fault(fold_.fold == Fold::minimum ? "min over nothing" : "max over nothing", fold_.span);
    }
    if (fold_.fold == Fold::collect) {
      return (fold_.type.kind == Type::Kind::bag ? Value::bag : Value::sequence)(std::move(terms_));
    }
    if (fold_.fold == Fold::mex) {
      const Extent taken = Extent::set(std::move(terms_));
      while (taken.contains(total_)) total_ = total_ + 1;
    }
    return total_;
  }

 private:
  const Expr& fold_;
  Number total_;
  Values terms_;
  bool empty_ = true;
};

bool is_long_range(Machine& machine, const Domain& domain, const Moment& moment) {
  constexpr int64_t kLongRange = 1000000;
  if (domain.kind != Domain::Kind::range) return false;
  const Extent range = machine.extent(domain, moment);
  return range.finite() && *range.high() - *range.low() > kLongRange;
}

}  // namespace

Value Machine::fold(const Expr& expr, const Moment& moment) {
  const auto is_infinite = [](const Binder& binder) { return !is_finite(*binder.domain); };
  if (std::ranges::any_of(expr.binders, is_infinite)) {
    return unbounded::evaluate_fold(*this, expr, moment);
  }
  if (is_long_range(*this, *expr.binders[0].domain, moment)) {
    const ExprPtr& where = expr.operands[0];
    const bool takes_all = !where || (where->op == Op::literal && where->value.truth());
    if (expr.fold == Fold::collect && expr.binders.size() == 1 && takes_all)
      require_room_for(extent(*expr.binders[0].domain, moment).size());
    try {
      return unbounded::evaluate_fold(*this, expr, moment);
    } catch (const Unsupported&) {
      deadline_.enforce();  // it has no closed form, but there may be time to add it up
    }
  }
  // No term is skipped once the value is known, since a fault in any term counts.
  Accumulator accumulator(expr);
  const auto add_term = [&] {
    if (!expr.operands[0] || test(*expr.operands[0], moment))
      accumulator.add(evaluate(*expr.operands[1], moment));
    return true;
  };
  for_each_binding(expr.binders, 0, moment, std::cref(add_term));
  return std::move(accumulator).result();
}

bool Machine::path(const Expr& expr, const Moment& moment) {
  constexpr size_t kMostNodes = size_t{1} << 16;
  // A place has `rank` parts, and is numbered with the last running fastest.
  const size_t rank = expr.binders.size() / 2;
  std::vector<Extent> sides;
  size_t places = 1;
  for (size_t i = 0; i < rank; ++i) {
    sides.push_back(extent(*expr.binders[i].domain, moment));
    if (sides[i].size() > kMostNodes || (places *= sides[i].size()) > kMostNodes)
      throw Unsupported("a path passes the limit of 65,536 places");
  }
  const auto locate = [&](size_t first) {
    size_t place = 0;
    for (size_t i = 0; i < rank; ++i) {
      const Domain& domain = *expr.binders[i].domain;
      const Value value = evaluate(*expr.operands[first + i], moment);
      const auto position = sides[i].position_of(value);
      if (!position) {
        throw Fault(fmt::format("the path's end {} is outside {}", describe(spec_, domain.type, value),
                                describe_domain(domain, moment)),
                    expr.operands[first + i]->span);
      }
      place = place * sides[i].size() + *position;
    }
    return place;
  };
  const size_t source = locate(1);
  const size_t target = locate(1 + rank);
  Values ends(2 * rank);
  const auto hop = [&](size_t from, size_t to) {
    tick();
    for (size_t i = rank; i-- > 0; from /= sides[i].size(), to /= sides[i].size()) {
      ends[i] = sides[i].at(from % sides[i].size());
      ends[rank + i] = sides[i].at(to % sides[i].size());
    }
    bind(expr.binders, ends);
    return test(*expr.operands[0], moment);
  };
  // A fault in any hop counts, reached or not.
  if (may_fault(spec_, expr.operands[0])) {
    for (size_t pair = 0; pair < places * places; ++pair) hop(pair / places, pair % places);
  }
  std::vector<bool> reached(places);
  std::vector<size_t> pending{source};
  reached[source] = true;
  while (!pending.empty() && !reached[target]) {
    const size_t from = pending.back();
    pending.pop_back();
    for (size_t to = 0; to < places; ++to) {
      if (reached[to] || !hop(from, to)) continue;
      reached[to] = true;
      pending.push_back(to);
    }
  }
  return reached[target];
}

}  // namespace pagoda::model
