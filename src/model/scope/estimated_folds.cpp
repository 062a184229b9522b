// Estimates of binders.
#include <algorithm>

#include "model/scope/estimator.hpp"

namespace pagoda::model::scope {
namespace {

constexpr int64_t kMostSingleVisits = 256;

}  // namespace

// Each value that the binder takes is counted in one of them.
std::vector<Estimator::Visit> Estimator::visits(const Domain& domain) {
  const Interval once = Interval::point(1);
  std::vector<Visit> found;
  if (domain.kind == Domain::Kind::set) {
    // A member that may repeat an earlier one may not be visited.
    for (const ExprPtr& member : domain.members) {
      Estimate value = estimate(member);
      const auto may_equal = [&](const Visit& earlier) { return earlier.value.range.meets(value.range); };
      const Interval times = std::ranges::any_of(found, may_equal) ? Interval{0, 1} : once;
      found.push_back({std::move(value), times});
    }
    return found;
  }
  if (domain.kind == Domain::Kind::items) {
    const Estimate all = estimate(domain.collection);
    const Interval times = all.is_listed           ? once
                           : all.items.size() == 1 ? all.range
                                                   : Interval{0, all.range.high};
    return mapped(all.items, [&](const Estimate& item) { return Visit{item, times}; });
  }
  if (domain.kind == Domain::Kind::collections) return {{within(domain), {0, {}}}};
  Interval low;
  Interval high;
  if (domain.kind == Domain::Kind::range) {
    if (domain.low) low = estimate(domain.low).range;
    if (domain.high) high = estimate(domain.high).range;
  } else if (const Interval all = anything(domain.type).range; all.is_finite()) {
    low = Interval::point(*all.low);
    high = Interval::point(*all.high);
  }
  // The first values that are surely there come one by one, and the others together.
  while (low.is_point() && low.is_at_most(high) && std::ssize(found) < kMostSingleVisits) {
    found.push_back({{low}, once});
    low = low + once;
  }
  if (!high.is_below(low))
    found.push_back({{{low.low, high.high}}, greatest(high + -low + once, Interval::point(0))});
  return found;
}

void Estimator::gather(const Expr& fold, size_t binder, const Interval& times, std::vector<Visit>& terms) {
  if (may_fault_) return;
  if (binder == fold.binders.size()) {
    const Interval counts = fold.operands[0] ? estimate(fold.operands[0]).range : Interval::point(1);
    if (counts != Interval::point(0)) terms.push_back({estimate(fold.operands[1]), times * counts});
    return;
  }
  for (const Visit& visit : visits(*fold.binders[binder].domain)) {
    locals_[fold.binders[binder].slot] = visit.value;
    gather(fold, binder + 1, times * visit.times, terms);
  }
}

Estimate Estimator::fold(const Expr& expr) {
  const bool is_quantifier = expr.fold == Fold::forall || expr.fold == Fold::exists;
  const auto is_infinite = [](const Binder& binder) { return !is_finite(*binder.domain); };
  if (!is_quantifier && std::ranges::any_of(expr.binders, is_infinite)) return faulty(expr.type);
  std::vector<Visit> terms;
  gather(expr, 0, Interval::point(1), terms);
  if (may_fault_) return faulty(expr.type);

  if (is_quantifier)
    terms.push_back({{Interval::point(expr.fold == Fold::forall ? 1 : 0)}, Interval::point(1)});
  if (is_quantifier || expr.fold == Fold::minimum || expr.fold == Fold::maximum) {
    const auto best = expr.fold == Fold::forall || expr.fold == Fold::minimum ? least : greatest;
    const auto sure =
        std::ranges::find_if(terms, [](const Visit& term) { return term.times.is_at_least(1); });
    if (sure == terms.end()) return faulty(expr.type);
    Interval result = sure->value.range;
    for (const Visit& term : terms) {
      const Interval with_it = best(result, term.value.range);
      result = term.times.is_at_least(1) ? with_it : hull(result, with_it);
    }
    return {result};
  }

  Estimate total{Interval::point(expr.fold == Fold::product ? 1 : 0)};
  if (expr.fold == Fold::collect) total.collection = expr.type.kind;
  for (const auto& [term, times] : terms) {
    if (expr.fold == Fold::sum || expr.fold == Fold::count) {
      total = total + term * Estimate{times};
    } else if (expr.fold == Fold::product) {
      // Factors from one interval need not be equal, so their signs must be known.
      const bool is_plain = term.range.is_at_least(0) || times == Interval::point(1);
      total.range = total.range * (is_plain ? raised(term.range, times) : Interval{});
    } else if (expr.fold == Fold::collect) {
      total.range = total.range + times;
      total.items.push_back(term);
    } else if (expr.fold == Fold::mex || term.range.is_at_least(0)) {
      total.range = {0, {}};
    } else {
      return faulty(expr.type);
    }
  }
  return total;
}

}  // namespace pagoda::model::scope
