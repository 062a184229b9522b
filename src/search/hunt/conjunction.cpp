#include <algorithm>
#include <cmath>

#include "model/inspect.hpp"
#include "search/hunt/planning.hpp"

namespace pagoda::search {
namespace {

using model::Expr;
using model::ExprPtr;
using model::Op;

constexpr size_t kMostConjuncts = 100'000;

}  // namespace

void Conjunct::bind(model::Evaluator& evaluator) const {
  for (const auto& [binder, value] : bindings) evaluator.bind(*binder, value);
}

double Conjunct::distance(model::Evaluator& evaluator, const model::Moment& moment) const {
  bind(evaluator);
  if (only_if != nullptr && !evaluator.evaluate(*only_if, moment).truth()) return 0;
  if (evaluator.evaluate(*expr, moment).truth() == wanted) return 0;
  if (!is_comparison(expr->op) || !is_number(expr->operands[0]->type)) return 1;
  const auto side = [&](size_t i) {
    return evaluator.evaluate(*expr->operands[i], moment).number().approximate();
  };
  const double gap = std::abs(side(0) - side(1));
  return std::isfinite(gap) ? 1 + std::log1p(gap) : 1;
}

bool ConjunctionSplitter::is_fixed(const ExprPtr& expr) {
  const auto [entry, added] = fixed_.try_emplace(expr, false);
  if (added) {
    const model::Reads reads = model::reads_of(evaluator_.spec(), expr);
    entry->second = !reads.state() && !reads.start;
  }
  return entry->second;
}

std::optional<std::vector<Conjunct>> ConjunctionSplitter::split(const ExprPtr& condition, bool wanted) {
  bindings_.clear();
  parts_.clear();
  if (condition && !add(condition, wanted, nullptr)) return std::nullopt;
  return std::move(parts_);
}

bool ConjunctionSplitter::add_whole(const ExprPtr& expr, bool wanted, const Expr* only_if) {
  if (parts_.size() == kMostConjuncts) throw Unsupported("the condition has too many parts");
  parts_.push_back({expr.get(), wanted, only_if, bindings_});
  return true;
}

bool ConjunctionSplitter::add(const ExprPtr& expr, bool wanted, const Expr* only_if) {
  const auto& operands = expr->operands;
  if (only_if == nullptr && is_fixed(expr)) return evaluator_.holds(expr) == wanted;
  if (expr->op == Op::logical_not) return add(operands[0], !wanted, only_if);
  if (expr->op == (wanted ? Op::logical_and : Op::logical_or)) {
    return std::ranges::all_of(operands, [&](const ExprPtr& part) { return add(part, wanted, only_if); });
  }
  if (expr->op == Op::implies && !wanted)
    return add(operands[0], true, only_if) && add(operands[1], false, only_if);
  if (only_if != nullptr) return add_whole(expr, wanted, only_if);

  if (expr->op == Op::logical_and || expr->op == Op::logical_or || expr->op == Op::implies)
    return add_one_of(expr, wanted);
  if (expr->op == Op::conditional && is_fixed(operands[0]))
    return add(operands[evaluator_.holds(operands[0]) ? 1 : 2], wanted, nullptr);
  if (expr->op == Op::call) return add_call(expr, wanted);
  if (expr->op == Op::fold && expr->fold == (wanted ? model::Fold::forall : model::Fold::exists) &&
      has_fixed_terms(*expr)) {
    return add_terms(*expr, 0, wanted);
  }
  if (const Expr* count = wanted ? count_said_to_be_zero(*expr) : nullptr) return add_terms(*count, 0, false);
  return add_whole(expr, wanted, nullptr);
}

// One operand is enough, so the parts are known only if just one of them depends on the state.
bool ConjunctionSplitter::add_one_of(const ExprPtr& expr, bool wanted) {
  const auto& operands = expr->operands;
  if (operands.size() != 2 || !is_fixed(operands[0])) return add_whole(expr, wanted, nullptr);
  const bool first_wanted = expr->op == Op::implies ? !wanted : wanted;
  return evaluator_.holds(operands[0]) == first_wanted || add(operands[1], wanted, nullptr);
}

bool ConjunctionSplitter::add_call(const ExprPtr& call, bool wanted) {
  const model::Definition& definition = evaluator_.spec().definitions[call->index];
  const auto& operands = call->operands;
  if (definition.measure ||
      !std::ranges::all_of(operands, [&](const ExprPtr& operand) { return is_fixed(operand); })) {
    return add_whole(call, wanted, nullptr);
  }
  const size_t outer = bindings_.size();
  for (size_t i = 0; i < operands.size(); ++i)
    bindings_.emplace_back(&definition.arguments[i], evaluator_.evaluate(*operands[i]));
  for (size_t i = outer; i < bindings_.size(); ++i) evaluator_.bind(*bindings_[i].first, bindings_[i].second);
  const bool possible = add(definition.body, wanted, nullptr);
  bindings_.resize(outer);
  return possible;
}

bool ConjunctionSplitter::add_terms(const Expr& fold, size_t binder, bool wanted) {
  const ExprPtr& where = fold.operands[0];
  if (binder == fold.binders.size()) {
    if (!is_fixed(where)) return add(fold.operands[1], wanted, where.get());
    return !evaluator_.holds(where) || add(fold.operands[1], wanted, nullptr);
  }
  const model::Extent values = evaluator_.extent(*fold.binders[binder].domain);
  if (values.size() > kMostConjuncts) throw Unsupported("the condition has too many parts");
  bool possible = true;
  for (size_t i = 0; i < values.size() && possible; ++i) {
    bindings_.emplace_back(&fold.binders[binder], values.at(i));
    evaluator_.bind(fold.binders[binder], values.at(i));
    possible = add_terms(fold, binder + 1, wanted);
    bindings_.pop_back();
  }
  return possible;
}

bool ConjunctionSplitter::has_fixed_terms(const Expr& fold) const {
  return std::ranges::all_of(fold.binders, [&](const model::Binder& binder) {
    const model::Reads reads = model::reads_of(evaluator_.spec(), *binder.domain);
    return model::is_finite(*binder.domain) && !reads.state() && !reads.start;
  });
}

const Expr* ConjunctionSplitter::count_said_to_be_zero(const Expr& equation) const {
  if (equation.op != Op::equal || equation.operands[1]->op != Op::literal ||
      equation.operands[1]->value != model::Value(0))
    return nullptr;
  const Expr* count = equation.operands[0].get();
  while (count->op == Op::call && count->operands.empty())
    count = evaluator_.spec().definitions[count->index].body.get();
  return count->op == Op::fold && count->fold == model::Fold::count && has_fixed_terms(*count) ? count
                                                                                               : nullptr;
}

std::optional<Literal> ConjunctionSplitter::literal_of(const Conjunct& part) {
  if (part.only_if != nullptr) return std::nullopt;
  part.bind(evaluator_);
  const Expr* read = part.expr;
  Literal literal{{}, model::Value::boolean(part.wanted)};
  if (read->op == Op::equal && part.wanted && is_fixed(read->operands[1])) {
    literal.value = evaluator_.evaluate(*read->operands[1]);
    read = read->operands[0].get();
  }
  if (read->op != Op::variable) return std::nullopt;
  literal.cell.variable = read->index;
  const model::VariableLayout& layout = evaluator_.instance().layout[read->index];
  for (size_t i = 0; i < read->operands.size(); ++i) {
    if (!is_fixed(read->operands[i])) return std::nullopt;
    literal.cell.index.push_back(evaluator_.evaluate(*read->operands[i]));
    if (!layout.indices[i].contains(literal.cell.index.back())) return std::nullopt;
  }
  return literal;
}

}  // namespace pagoda::search
