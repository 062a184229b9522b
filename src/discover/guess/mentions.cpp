// Collects the terms and conditions that a spec itself uses.
#include <fmt/core.h>

#include <algorithm>

#include "discover/guess/terms.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

void note_once(Texts& texts, const std::string& text) { texts = merged(std::move(texts), {text}); }

class MentionCollector {
 public:
  explicit MentionCollector(const model::Spec& spec) : spec_(spec) {}
  Mentions take() { return std::move(found_); }

  void visit(const model::ExprPtr& expr) {
    if (!expr || ++visited_ > 3000) return;
    if (expr->op != model::Op::to_real && expr->op != model::Op::logical_not && is_closed(expr)) note(*expr);
    model::for_each_child(*expr, [&](const model::ExprPtr& child) { visit(child); });
  }

  void visit(const model::Definition& definition) {
    if (definition.arguments.empty() && is_closed(definition.body)) {
      if (is_numeric(definition.body->type)) note_once(found_.numbers, definition.name);
      if (definition.body->type.kind == model::Type::Kind::boolean)
        note_once(found_.conditions, definition.name);
      model::for_each_child(*definition.body, [&](const model::ExprPtr& child) { visit(child); });
    } else {
      visit(definition.body);
    }
  }

 private:
  bool is_closed(const model::ExprPtr& expr) const {
    const model::Reads reads = model::reads_of(spec_, expr);
    return reads.state() && reads.free_slots.empty() && !reads.primes && !reads.start && !reads.stuck &&
           !folds_endlessly(*expr, 0);
  }

  bool folds_endlessly(const model::Expr& expr, int depth) const {
    bool found = std::any_of(expr.binders.begin(), expr.binders.end(),
                             [](const model::Binder& binder) { return !model::is_finite(*binder.domain); });
    if (expr.op == model::Op::call && depth < 3)
      found = folds_endlessly(*spec_.definitions[expr.index].body, depth + 1);
    model::for_each_child(
        expr, [&](const model::ExprPtr& child) { found = found || folds_endlessly(*child, depth); });
    return found;
  }

  void note(const model::Expr& expr) {
    using model::Op;
    const std::string text = bracketed(text_of(spec_, expr));
    if (text.size() > 300) return;
    const bool linear = expr.op == Op::add || expr.op == Op::subtract || expr.op == Op::negate ||
                        (expr.op == Op::multiply && expr.operands[0]->op == Op::literal);
    const bool connective = expr.op == Op::logical_and || expr.op == Op::logical_or || expr.op == Op::implies;
    if (is_numeric(expr.type) && !linear) note_once(found_.numbers, text);
    if (expr.type.kind == model::Type::Kind::boolean && !connective) note_once(found_.conditions, text);
    if ((expr.op == Op::less || expr.op == Op::less_equal) &&
        expr.operands[0]->type.kind == model::Type::Kind::integer) {
      const std::string low = bracketed(text_of(spec_, *expr.operands[0]));
      const std::string high = bracketed(text_of(spec_, *expr.operands[1]));
      note_once(found_.gaps, low == "0" ? high : fmt::format("({} - {})", high, low));
    }
  }

  const model::Spec& spec_;
  Mentions found_;
  size_t visited_ = 0;
};

}  // namespace

Mentions mentions_in(const model::Spec& spec, const model::Claim& claim) {
  MentionCollector collector(spec);
  const auto visit = [&](const model::ExprPtr& expr) { collector.visit(expr); };
  for (const model::Definition& definition : spec.definitions) collector.visit(definition);
  visit(claim.subject);
  visit(claim.hints.keeping);
  for (const model::ExprPtr& component : claim.hints.measure) visit(component);
  for (const model::Move& move : spec.moves) {
    visit(move.guard);
    model::for_each_child(move.body, visit);
    for (const model::Binder& argument : move.arguments) model::for_each_child(*argument.domain, visit);
  }
  for (const model::ExprPtr& condition : spec.start_conditions) visit(condition);
  for (const model::EndRule& rule : spec.end_rules) visit(rule.condition);
  return collector.take();
}

}  // namespace pagoda::discover
