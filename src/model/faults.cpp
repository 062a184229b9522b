#include "model/faults.hpp"

#include <algorithm>
#include <map>

#include "model/inspect.hpp"

namespace pagoda::model {
namespace {

bool restricts_any(const std::vector<Binder>& binders) {
  return std::any_of(binders.begin(), binders.end(),
                     [](const Binder& binder) { return binder.domain->kind != Domain::Kind::whole; });
}

class FaultFinder {
 public:
  FaultFinder(const Spec& spec, const std::vector<Binder>& bound, bool judge_constants)
      : spec_(spec), judge_constants_(judge_constants) {
    note(bound);
  }

  bool in(const ExprPtr& expr) {
    if (!expr) return false;
    note(expr->binders);
    return in_operator(*expr) || in_children(*expr);
  }

  template <class Parent>
  bool in_children(const Parent& parent) {
    bool found = false;
    for_each_child(parent, [&](const ExprPtr& child) { found = found || in(child); });
    return found;
  }

  bool is_at_least(const Expr& expr, const Number& bound) {
    const std::optional<Number> number = least(expr);
    return number && *number >= bound;
  }

 private:
  void note(const std::vector<Binder>& binders) {
    for (const Binder& binder : binders) domains_[binder.slot] = binder.domain.get();
  }

  bool in_operator(const Expr& expr) {
    const auto& operands = expr.operands;
    switch (expr.op) {
      case Op::constant: return !operands.empty() || (judge_constants_ && in_constant(expr.index));
      case Op::variable: return restricts_any(spec_.variables[expr.index].indices);
      case Op::call: {
        const Definition& definition = spec_.definitions[expr.index];
        return !definition.body || definition.measure || restricts_any(definition.arguments) ||
               in(definition.body);
      }
      case Op::divide:
      case Op::floor_divide:
      case Op::modulo: return !is_positive(*operands[1]);
      case Op::power:
        return !is_at_least(*operands[1], 0) &&
               (expr.type.kind == Type::Kind::integer || !is_positive(*operands[0]));
      case Op::bitwise_xor: return !is_at_least(*operands[0], 0) || !is_at_least(*operands[1], 0);
      case Op::fold: return in_fold(expr);
      case Op::stuck:
      case Op::path:
      case Op::remove:
      case Op::item:
      case Op::slice: return true;
      default: return false;
    }
  }

  // Over infinitely many terms, only a quantifier is sure to have a value.
  static bool in_fold(const Expr& fold) {
    if (fold.fold == Fold::forall || fold.fold == Fold::exists) return false;
    return fold.fold == Fold::xorsum || fold.fold == Fold::minimum || fold.fold == Fold::maximum ||
           std::any_of(fold.binders.begin(), fold.binders.end(),
                       [](const Binder& binder) { return !is_finite(*binder.domain); });
  }

  bool in_constant(size_t index) {
    const Constant& constant = spec_.constants[index];
    return constant.condition || std::any_of(constant.entries.begin(), constant.entries.end(),
                                             [&](const ExprPtr& entry) { return in(entry); });
  }

  bool is_positive(const Expr& expr) {
    const std::optional<Number> number = least(expr);
    return number && number->sign() > 0;
  }

  // A number that the expression is never below.
  std::optional<Number> least(const Expr& expr) {
    const auto [known, fresh] = least_.try_emplace(&expr);
    if (fresh) known->second = work_out_least(expr);
    return known->second;
  }

  std::optional<Number> least_in(const Domain& domain) {
    return domain.kind == Domain::Kind::range ? least(*domain.low) : std::nullopt;
  }

  std::optional<Number> work_out_least(const Expr& expr) {
    const auto& operands = expr.operands;
    switch (expr.op) {
      case Op::literal: return expr.value.number();
      case Op::parameter: return least_in(*spec_.parameters[expr.index].domain);
      case Op::local: return domains_.contains(expr.index) ? least_in(*domains_[expr.index]) : std::nullopt;
      case Op::constant: {
        const std::vector<ExprPtr>& entries = spec_.constants[expr.index].entries;
        return entries.size() == 1 ? least(*entries[0]) : std::nullopt;
      }
      case Op::to_real: return least(*operands[0]);
      case Op::absolute:
      case Op::size:
      case Op::to_int: return 0;
      case Op::add: {
        const std::optional<Number> a = least(*operands[0]);
        const std::optional<Number> b = least(*operands[1]);
        return a && b ? std::optional(*a + *b) : std::nullopt;
      }
      case Op::subtract: {
        const std::optional<Number> a = operands[1]->op == Op::literal ? least(*operands[0]) : std::nullopt;
        return a ? std::optional(*a - operands[1]->value.number()) : std::nullopt;
      }
      case Op::maximum: return std::max(least(*operands[0]), least(*operands[1]));
      case Op::multiply:
        if (!is_at_least(*operands[0], 0) || !is_at_least(*operands[1], 0)) return std::nullopt;
        return is_at_least(*operands[0], 1) && is_at_least(*operands[1], 1) ? 1 : 0;
      case Op::power:
        if (!is_at_least(*operands[0], 0)) return std::nullopt;
        return is_at_least(*operands[0], 1) && is_at_least(*operands[1], 0) ? 1 : 0;
      default: return std::nullopt;
    }
  }

  const Spec& spec_;
  bool judge_constants_;
  std::map<size_t, const Domain*> domains_;  // by slot
  std::map<const Expr*, std::optional<Number>> least_;
};

}  // namespace

bool may_fault(const Spec& spec, const ExprPtr& expr, const std::vector<Binder>& bound) {
  return FaultFinder(spec, bound, false).in(expr);
}

bool may_fault(const Spec& spec, const Domain& domain, const std::vector<Binder>& bound) {
  return FaultFinder(spec, bound, false).in_children(domain);
}

bool may_fault_early(const Spec& spec, const ExprPtr& expr) { return FaultFinder(spec, {}, true).in(expr); }

bool may_be_empty(const Spec& spec, const Domain& domain, const std::vector<Binder>& bound) {
  switch (domain.kind) {
    case Domain::Kind::range:
      return domain.high &&
             (domain.low->op != Op::literal ||
              !FaultFinder(spec, bound, false).is_at_least(*domain.high, domain.low->value.number()));
    case Domain::Kind::set: return domain.members.empty();
    case Domain::Kind::items: return true;
    default: return false;
  }
}

}  // namespace pagoda::model
