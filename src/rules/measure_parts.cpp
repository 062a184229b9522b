#include "rules/measure_parts.hpp"

#include "model/describe.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

using model::Expr;
using model::ExprPtr;
using model::Op;

MeasurePart as_written(const ExprPtr& expr) { return {expr, model::quote(expr->span)}; }

std::vector<MeasurePart> parts_of_lemma(const Context& context, const std::string& name) {
  const auto& lemmas = context.lemmas();
  const auto lemma = std::ranges::find(lemmas, name, &model::Claim::name);
  if (lemma == lemmas.end()) throw Unsupported("`" + name + "` is not among the lemmas");
  const ExprPtr& subject = (*lemma)->subject;
  const int direction = row_of((*lemma)->form).trend.direction;
  if (direction == 0) return mapped((*lemma)->hints.measure, as_written);
  if (direction < 0) return {as_written(subject)};
  const Expr negated{.op = Op::negate, .type = subject->type, .operands = {subject}, .span = subject->span};
  return {{std::make_shared<const Expr>(negated), "-(" + model::quote(subject->span) + ")"}};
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
  const Expr cells{.op = Op::fold,
                   .type = {.kind = kind, .element = std::make_shared<const model::Type>(type)},
                   .operands = {nullptr, std::make_shared<const Expr>(read)},
                   .fold = model::Fold::collect,
                   .binders = variable->indices,
                   .span = variable->span};
  return {std::make_shared<const Expr>(cells), name};
}

}  // namespace

std::vector<MeasurePart> measure_parts(const Context& context) {
  std::vector<MeasurePart> parts;
  for (const std::string& name : context.arguments().values("measure"))
    append(parts, parts_of_lemma(context, name));
  for (const std::string& name : context.arguments().values("items"))
    parts.push_back(part_of_variable(context.spec(), name, model::Type::Kind::bag));
  for (const std::string& name : context.arguments().values("row"))
    parts.push_back(part_of_variable(context.spec(), name, model::Type::Kind::sequence));
  return parts.empty() ? mapped(context.claim().hints.measure, as_written) : parts;
}

}  // namespace pagoda::rules
