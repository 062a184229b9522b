#include "differential/edits.hpp"

#include <algorithm>
#include <set>

#include "elaborate/load.hpp"
#include "model/inspect.hpp"

namespace pagoda::differential {
namespace {

using model::ExprPtr;
using model::Op;

// The expressions and the removable stretches that are written in a spec's own file.
class Parts {
 public:
  explicit Parts(const model::Spec& spec) : source_(spec.source) {
    for (const auto& each : spec.claims) add_claim(each);
    for (const auto& each : spec.strategies) add_strategy(each);
    for (const auto& each : spec.moves) add_move(each);
    for (const auto& each : spec.definitions) add_declaration(each.span, each.body);
    for (const auto& each : spec.end_rules) add_declaration(each.span, each.condition);
    for (const auto& each : spec.stuck_rules) add_declaration(each.span, each.condition);
    for (const auto& each : spec.variables) {
      add_declaration(each.span, each.initial);
      add_domain(*each.domain);
    }
    for (const auto& each : spec.constants)
      add_declaration(each.span, each.entries.empty() ? nullptr : each.entries[0]);
    for (const auto& each : spec.start_conditions) add(each);
    for (const auto& each : spec.assumptions) add(each);
  }

  std::vector<ExprPtr> expressions;
  std::vector<Span> removable;
  std::vector<Span> statements;

 private:
  void add(const ExprPtr& expr) {
    if (!expr || expr->span.source != source_) return;
    if (seen_.emplace(expr->span.begin, expr->span.end).second) expressions.push_back(expr);
    model::for_each_child(*expr, [&](const ExprPtr& child) { add(child); });
  }

  void add_domain(const model::Domain& domain) {
    model::for_each_child(domain, [&](const ExprPtr& child) { add(child); });
  }

  void add_declaration(const Span& span, const ExprPtr& expr) {
    if (span.source == source_) removable.push_back(span);
    add(expr);
  }

  void add_block(const model::Block& block) {
    for (const model::Statement& statement : block) {
      if (statement.span.source == source_) statements.push_back(statement.span);
      add_block(statement.body);
      add_block(statement.otherwise);
    }
    model::for_each_child(block, [&](const ExprPtr& child) { add(child); });
  }

  void add_move(const model::Move& move) {
    add_declaration(move.span, move.guard);
    for (const model::Binder& argument : move.arguments) add_domain(*argument.domain);
    add_block(move.body);
  }

  void add_strategy(const model::Strategy& strategy) {
    add_declaration(strategy.span, nullptr);
    for (const model::StrategyRule& rule : strategy.rules) {
      add_declaration(rule.span, rule.condition);
      if (rule.play)
        std::for_each(rule.play->arguments.begin(), rule.play->arguments.end(),
                      [&](const auto& each) { add(each); });
    }
  }

  void add_claim(const model::Claim& claim) {
    if (claim.form == model::Form::well_formed) return;
    add_declaration(claim.span, claim.subject);
    for (const ExprPtr& part :
         {claim.restriction, claim.from, claim.count, claim.exactly_when, claim.hints.keeping})
      add(part);
    for (const ExprPtr& part : claim.hints.measure) add(part);
  }

  std::shared_ptr<const Source> source_;
  std::set<std::pair<size_t, size_t>> seen_;
};

Edit replacing(const Span& span, std::string text) { return {span.begin, span.end, std::move(text)}; }

std::string bracketed(const ExprPtr& expr) { return "(" + std::string(expr->span.text()) + ")"; }

std::vector<std::string> variations(const model::Expr& expr) {
  const std::string text = "(" + std::string(expr.span.text()) + ")";
  const auto with = [&](const std::string& op) {
    return "(" + bracketed(expr.operands[0]) + op + bracketed(expr.operands[1]) + ")";
  };
  switch (expr.op) {
    case Op::less: return {with(" <= "), "true"};
    case Op::less_equal: return {with(" < "), "true"};
    case Op::equal: return {with(" <= "), with(" != ")};
    case Op::logical_and: return {bracketed(expr.operands[0]), bracketed(expr.operands[1])};
    case Op::logical_or: return {bracketed(expr.operands[0]), with(" and ")};
    case Op::add: return {with(" - ")};
    case Op::subtract:
    case Op::bitwise_xor: return {with(" + ")};
    case Op::literal:
    case Op::local:
    case Op::parameter:
    case Op::variable:
      if (expr.type.kind == model::Type::Kind::boolean) return {"(not " + text + ")"};
      return {"(" + text + " + 1)", "(" + text + " - 1)"};
    default: return {};
  }
}

std::vector<Edit> reductions(const model::Spec& spec) {
  const Parts parts(spec);
  std::vector<Edit> edits;
  for (const Span& span : parts.removable) edits.push_back(replacing(span, ""));
  for (const Span& span : parts.statements) edits.push_back(replacing(span, ""));
  const std::string& text = spec.source->text;
  for (size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
    edits.push_back({begin, end + 1, ""});
  }
  for (const ExprPtr& expr : parts.expressions) {
    const bool is_condition = expr->type.kind == model::Type::Kind::boolean;
    edits.push_back(replacing(expr->span, is_condition ? "true" : "0"));
    edits.push_back(replacing(expr->span, is_condition ? "false" : "1"));
    for (const ExprPtr& operand : expr->operands) {
      if (operand->type == expr->type)
        edits.push_back(replacing(expr->span, std::string(operand->span.text())));
    }
  }
  std::erase_if(edits, [](const Edit& edit) { return edit.replacement.size() >= edit.end - edit.begin; });
  return edits;
}

}  // namespace

std::vector<Edit> mutations(const model::Spec& spec) {
  const Parts parts(spec);
  std::vector<Edit> edits;
  for (const ExprPtr& expr : parts.expressions) {
    for (std::string& text : variations(*expr)) edits.push_back(replacing(expr->span, std::move(text)));
  }
  for (const Span& span : parts.statements) edits.push_back(replacing(span, ""));
  return edits;
}

std::string shrink(std::string text, const std::string& path,
                   const std::function<bool(const model::SpecPtr&)>& still_fails) {
  std::vector<Edit> edits = reductions(*elaborate::load_text(text, path));
  for (size_t next = 0; next < edits.size();) {
    model::SpecPtr smaller;
    try {
      smaller = elaborate::load_text(edits[next].applied_to(text), path);
    } catch (const InputError&) {
      // The part was needed.
    }
    if (!smaller || !still_fails(smaller)) {
      ++next;
      continue;
    }
    text = smaller->source->text;
    edits = reductions(*smaller);
    next -= std::min<size_t>(next, 1);
  }
  return text;
}

}  // namespace pagoda::differential
