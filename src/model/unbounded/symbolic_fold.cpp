#include <algorithm>
#include <numeric>

#include "model/describe.hpp"
#include "model/unbounded/symbolic.hpp"

namespace pagoda::model::unbounded {
namespace {

constexpr size_t kMostLeaves = 50000;
constexpr int64_t kMostResidueClasses = 1024;

bool needs_constant_terms(Fold fold) {
  return fold == Fold::product || fold == Fold::xorsum || fold == Fold::mex;
}

[[noreturn]] void refuse_fold(const Expr& fold) {
  throw Unsupported("search cannot show that `" + quote(fold.span) + "` has a value");
}

Region eliminate(Region region, const std::vector<Unknown>& unknowns) {
  for (auto unknown = unknowns.rbegin(); unknown != unknowns.rend(); ++unknown)
    region = region.without(*unknown);
  return region;
}

}  // namespace

Number Symbolic::choose_from(const Number& low, const Number& high) {
  if (low == high) return low;
  const Number middle = floor_divide(low + high, 2);
  return choose() ? choose_from(low, middle) : choose_from(middle + 1, high);
}

// A binder over ints is stride · unknown + residue; any other takes each of its values on a branch of its
// own.
void Symbolic::evaluate_leaf(const Expr& fold, const Moment& moment, Unknown first,
                             const std::vector<Number>& strides, Leaf& leaf) {
  for (size_t i = 0; i < fold.binders.size(); ++i) {
    const Domain& domain = *fold.binders[i].domain;
    if (fold.binders[i].is_let) {
      bind(fold.binders[i], value(domain.members[0], moment));
      continue;
    }
    if (domain.type.kind == Type::Kind::integer && domain.kind != Domain::Kind::items) {
      const Series point(Linear{{{first + i, strides[i]}}, choose_from(0, strides[i] - 1)});
      leaf.unknowns.push_back(first + i);
      if (!contains(domain, point, moment)) return;
      bind(fold.binders[i], point);
      continue;
    }
    bool is_listable = is_finite(domain) && !domain.type.is_collection();
    for_each_child(domain, [&](const ExprPtr& part) { is_listable &= !varies(part); });
    if (!is_listable) refuse_fold(fold);
    const Visits values = machine_.visits(domain, moment);
    if (values.size() == 0) return;
    const Number place = choose_from(0, static_cast<int64_t>(values.size()) - 1);
    bind(fold.binders[i], Series(values.at(static_cast<size_t>(place.small())).number()));
  }
  if (fold.operands[0] && !holds(fold.operands[0], moment)) return;
  leaf.value = value(fold.operands[1], moment);
  if (needs_constant_terms(fold.fold)) leaf.value = Series(pin_down(*leaf.value));
}

// Runs the body once for each sequence of choices. The leaves' regions cut the current one into parts.
std::vector<Symbolic::Leaf> Symbolic::explore(const Expr& fold, const Moment& moment, Unknown first,
                                              const std::vector<Number>& strides) {
  std::vector<Leaf> leaves;
  Symbolic branch = *this;
  branch.choices_ = {};
  do {
    if (++branch.leaves_ > kMostLeaves) refuse_fold(fold);
    branch.slots_ = slots_;
    branch.region_ = region_;
    branch.next_unknown_ = first + fold.binders.size();
    branch.choices_.used = 0;
    Leaf leaf;
    try {
      branch.evaluate_leaf(fold, moment, first, strides, leaf);
    } catch (const Fault&) {
      leaf.failure = std::current_exception();
    } catch (const InputError&) {
      leaf.failure = std::current_exception();
    }
    leaf.region = branch.region_;
    if (leaf.value || leaf.failure) leaves.push_back(std::move(leaf));
    std::vector<bool>& taken = branch.choices_.taken;
    while (!taken.empty() && !taken.back()) taken.pop_back();
    if (!taken.empty()) taken.back() = false;
  } while (!branch.choices_.taken.empty());
  leaves_ = branch.leaves_;
  return leaves;
}

bool Symbolic::is_met(const Leaf& leaf) { return is_within(eliminate(leaf.region, leaf.unknowns)); }

Series Symbolic::total(const Expr& fold, const Leaf& leaf, const Series& series) {
  Series sum;
  if (series.is_zero()) return sum;
  for (const Piece& piece : sum_over(leaf.region, series, leaf.unknowns)) {
    if (!is_within(piece.region)) continue;
    if (piece.kind == Piece::Kind::diverges && !needs_constant_terms(fold.fold)) {
      throw InputError(
          {fold.span, "this sum diverges: infinitely many of its terms do not die away",
           "a sum over an infinite domain must converge absolutely, or have finitely many terms but 0"});
    }
    if (piece.kind != Piece::Kind::value) refuse_fold(fold);
    sum = sum + piece.value;
  }
  return sum;
}

// The least z that some point's value does not exceed, sought in each residue class of z.
Linear Symbolic::least_value(const Expr& fold, const Leaf& leaf, const Linear& form, const Number& modulus) {
  const Unknown quotient = next_unknown_ + fold.binders.size();
  std::optional<Linear> least;
  for (Number residue; residue < modulus; residue = residue + 1) {
    std::vector<Linear> lows;
    try {
      const Linear z{{{quotient, modulus}}, residue};
      lows = eliminate(leaf.region.with(z.plus(form, -1)), leaf.unknowns).slice(quotient).lows;
    } catch (const NeedResidues& need) {
      if (need.unknown != quotient || modulus > kMostResidueClasses) throw;
      return least_value(fold, leaf, form, modulus * need.modulus);
    }
    if (lows.empty()) refuse_fold(fold);
    Linear first = lows[0];
    for (const Linear& low : lows) first = is_nonnegative(low.plus(first, -1)) ? low : first;
    const Linear z = Linear{{}, residue}.plus(first, modulus);
    if (!least || is_nonnegative(least->plus(z, -1))) least = z;
  }
  return *least;
}

std::optional<Series> Symbolic::extreme(const Expr& fold, const Leaf& leaf) {
  if (!is_met(leaf)) return std::nullopt;
  if (leaf.value->constant()) return leaf.value;
  const Number sign = fold.fold == Fold::minimum ? 1 : -1;
  const auto linear = (*leaf.value * Series(sign)).scaled_linear();
  if (!linear) refuse_fold(fold);
  return Series(least_value(fold, leaf, linear->first, 1)) * Series(sign / linear->second);
}

Series Symbolic::combine_constants(const Expr& fold, const std::vector<Leaf>& leaves) {
  const Number neutral = fold.fold == Fold::product ? 1 : 0;
  Number result = neutral;
  std::set<Number> taken;
  for (const Leaf& leaf : leaves) {
    const Number term = *leaf.value->constant();
    if ((term == neutral && fold.fold != Fold::mex) || !is_met(leaf)) continue;
    taken.insert(term);
    if (fold.fold == Fold::mex) continue;
    const Number times = pin_down(total(fold, leaf, Series(Number(1))));
    if (fold.fold == Fold::xorsum && term < 0) throw Fault("xor of a negative number", fold.span);
    result = fold.fold == Fold::product ? result * power(term, times)
                                        : bitwise_xor(result, term * modulo(times, 2));
  }
  while (fold.fold == Fold::mex && taken.contains(result)) result = result + 1;
  return Series(result);
}

Series Symbolic::combine(const Expr& fold, const std::vector<Leaf>& all_leaves) {
  std::vector<Leaf> leaves;
  for (const Leaf& leaf : all_leaves) {
    if (!leaf.failure) {
      leaves.push_back(leaf);
    } else if (is_met(leaf)) {
      std::rethrow_exception(leaf.failure);
    }
  }
  if (fold.fold == Fold::collect) refuse_fold(fold);
  if (needs_constant_terms(fold.fold)) return combine_constants(fold, leaves);
  if (fold.fold == Fold::forall || fold.fold == Fold::exists) {
    const bool sought = fold.fold == Fold::exists;
    const bool found = std::ranges::any_of(
        leaves, [&](const Leaf& leaf) { return leaf.value->is_zero() != sought && is_met(leaf); });
    return Series(Number(found == sought ? 1 : 0));
  }
  if (fold.fold == Fold::sum || fold.fold == Fold::count) {
    Series sum;
    for (const Leaf& leaf : leaves) sum = sum + total(fold, leaf, *leaf.value);
    return sum;
  }
  std::optional<Series> best;
  for (const Leaf& leaf : leaves) {
    const std::optional<Series> candidate = extreme(fold, leaf);
    if (candidate && (!best || is_nonnegative(*best - *candidate) == (fold.fold == Fold::minimum)))
      best = candidate;
  }
  if (!best) throw Fault(fold.fold == Fold::minimum ? "min over nothing" : "max over nothing", fold.span);
  return *best;
}

Series Symbolic::fold(const Expr& expr, const Moment& moment) {
  const Unknown first = next_unknown_;
  std::vector<Number> strides(expr.binders.size(), 1);
  while (std::accumulate(strides.begin(), strides.end(), Number(1), std::multiplies<>()) <=
         kMostResidueClasses) {
    try {
      return combine(expr, explore(expr, moment, first, strides));
    } catch (const NeedResidues& need) {
      if (need.unknown < first) throw;
      if (need.unknown >= first + strides.size()) break;
      strides[need.unknown - first] = strides[need.unknown - first] * need.modulus;
    }
  }
  refuse_fold(expr);
}

}  // namespace pagoda::model::unbounded
