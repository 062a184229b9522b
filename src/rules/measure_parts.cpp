#include "rules/measure_parts.hpp"

#include "model/describe.hpp"
#include "model/follower.hpp"
#include "model/inspect.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

using model::Expr;
using model::ExprPtr;
using model::Op;

MeasurePart as_written(const ExprPtr& expr) { return {expr, model::quote(expr->span)}; }

MeasurePart falling(const ExprPtr& quantity, bool rises) {
  if (!rises) return as_written(quantity);
  const Expr negated{
      .op = Op::negate, .type = quantity->type, .operands = {quantity}, .span = quantity->span};
  return {std::make_shared<const Expr>(negated), "-(" + model::quote(quantity->span) + ")"};
}

void add_compared_sides(const model::Spec& spec, const ExprPtr& expr, std::vector<MeasurePart>& parts) {
  const bool orders = expr->op == Op::less || expr->op == Op::less_equal;
  for (size_t side = 0; side < 2 && (orders || expr->op == Op::equal); ++side) {
    const ExprPtr& before = expr->operands[side];
    const model::Reads reads = model::reads_of(spec, before);
    const bool is_shifted = before->op == Op::add || before->op == Op::subtract;
    if (!reads.state() || reads.primes || !reads.free_slots.empty() || (!orders && !is_shifted)) continue;
    if (model::reads_of(spec, expr->operands[1 - side]).primes)
      parts.push_back(falling(before, orders ? side == 0 : before->op == Op::add));
  }
  if (is_comparison(expr->op)) return;
  for (const ExprPtr& operand : expr->operands) {
    if (operand) add_compared_sides(spec, operand, parts);
  }
}

MeasurePart part_of_variable(const model::Spec& spec, const std::string& name, model::Type::Kind kind) {
  const auto variable = std::ranges::find(spec.variables, name, &model::Variable::name);
  if (variable == spec.variables.end()) throw Unsupported("there is no variable `" + name + "`");
  const model::Type& type = variable->domain->type;
  Expr read{.op = Op::variable,
            .type = type,
            .index = static_cast<size_t>(variable - spec.variables.begin()),
            .span = variable->span};
  if (variable->indices.empty()) return {std::make_shared<const Expr>(read), name};
  for (const model::Binder& index : variable->indices) {
    read.operands.push_back(
        std::make_shared<const Expr>(Expr{.op = Op::local, .type = index.domain->type, .index = index.slot}));
  }
  const model::Type gathered{.kind = kind, .element = std::make_shared<const model::Type>(type)};
  const Expr cells{.op = Op::fold,
                   .type = gathered,
                   .operands = {nullptr, std::make_shared<const Expr>(read)},
                   .fold = model::Fold::collect,
                   .binders = variable->indices,
                   .span = variable->span};
  return {std::make_shared<const Expr>(cells), name};
}

}  // namespace

std::vector<MeasurePart> parts_offered_by(const model::Spec& spec, const model::Claim& lemma) {
  const int direction = row_of(lemma.form).trend.direction;
  if (direction != 0) return {falling(lemma.subject, direction > 0)};
  std::vector<MeasurePart> parts = mapped(model::lent_measure(spec, lemma), as_written);
  if (lemma.form == model::Form::step) add_compared_sides(spec, lemma.subject, parts);
  return parts;
}

std::vector<MeasurePart> measure_parts(const Context& context) {
  std::vector<MeasurePart> parts;
  for (const std::string& name : context.arguments().values("measure"))
    append(parts, parts_offered_by(context.spec(), context.lemma_named(name)));
  for (const std::string& name : context.arguments().values("items"))
    parts.push_back(part_of_variable(context.spec(), name, model::Type::Kind::bag));
  for (const std::string& name : context.arguments().values("row"))
    parts.push_back(part_of_variable(context.spec(), name, model::Type::Kind::sequence));
  return parts.empty() ? mapped(context.claim().hints.measure, as_written) : parts;
}

}  // namespace pagoda::rules
