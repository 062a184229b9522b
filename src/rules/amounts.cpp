#include "rules/amounts.hpp"

#include "model/inspect.hpp"
#include "rules/order.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

constexpr size_t kMostAmounts = 12;

class AmountFinder {
 public:
  explicit AmountFinder(Context& context)
      : context_(context), spec_(context.spec()), start_(context.start()) {
    start_.start = start_.now;
    for (size_t variable = 0; variable < spec_.variables.size(); ++variable) {
      if (is_fixed_variable(context, variable)) fixed_.insert(variable);
    }
  }

  Amounts find() && {
    for (const model::Claim* lemma : context_.lemmas()) {
      if (model::is_about_a_change(lemma->form)) add(lemma->subject);
      look_in(lemma->subject, model::is_about_states(lemma->form));
    }
    const auto look = [&](const model::ExprPtr& expr) { look_in(expr, false); };
    std::ranges::for_each(context_.claim().hints.measure, look);
    look(context_.claim().hints.keeping);
    for (const model::Variable& variable : spec_.variables) model::for_each_child(*variable.domain, look);
    for (const model::Move& move : spec_.moves) {
      for (const model::Binder& argument : move.arguments) model::for_each_child(*argument.domain, look);
      look(move.guard);
      model::for_each_child(move.body, look);
    }
    for (const model::EndRule& rule : spec_.end_rules) look(rule.condition);
    return std::move(found_);
  }

 private:
  bool add(const model::ExprPtr& expr) try {
    const model::Reads reads = model::reads_of(spec_, expr);
    if (!is_number(expr->type) || !reads.free_slots.empty() || reads.primes || reads.stuck) return false;
    const Term amount = context_.encoder().encode(*expr, start_).term();
    if (!amount.is_constant()) {
      if (found_.terms.size() < kMostAmounts) add_once(found_.terms, amount);
    } else if (const mpq_class size = abs(amount.value()); size != 0) {
      found_.least = std::min(found_.least, size);
      found_.greatest = std::max(found_.greatest, size);
    }
    return true;
  } catch (const Unsupported&) {
    context_.deadline().enforce();
    return false;
  }

  // A side of a lemma's comparison may be made of invariants, so `with_sides` takes those too.
  void look_in(const model::ExprPtr& expr, bool with_sides) {
    if (!expr) return;
    const bool is_fixed =
        expr->op == model::Op::start || std::ranges::includes(fixed_, model::reads_of(spec_, expr).variables);
    if (is_fixed && add(expr)) return;
    if (with_sides && is_comparison(expr->op)) {
      for (const model::ExprPtr& side : expr->operands) add(side);
    }
    if (expr->op == model::Op::call && seen_.insert(expr->index).second)
      look_in(spec_.definitions[expr->index].body, with_sides);
    model::for_each_child(*expr, [&](const model::ExprPtr& child) { look_in(child, with_sides); });
  }

  Context& context_;
  const model::Spec& spec_;
  encode::Frame start_;
  std::set<size_t> fixed_;  // variables
  std::set<size_t> seen_;   // defs
  Amounts found_;
};

}  // namespace

bool is_fixed_variable(Context& context, size_t variable) {
  const Situation here = context.anywhere();
  return here.now->variables[variable] == here.start->variables[variable];
}

Terms Amounts::ceilings() const {
  const Term leeway = logic::integer(kLeeway);
  Terms found{leeway * logic::integer(algebra::round_down(greatest))};
  for (const Term& term : terms) append(found, Terms{leeway * term, -(leeway * term)});
  return found;
}

Amounts fixed_amounts(Context& context) { return AmountFinder(context).find(); }

}  // namespace pagoda::rules
