#include "certificate/migration.hpp"

#include <set>

#include "model/faults.hpp"
#include "model/inspect.hpp"

namespace pagoda::certificate {
namespace {

using model::Domain;
using model::ExprPtr;

// Release 0.1.0 had no lets for sugar. Its moves' goals left out the arguments' domains; it kept the order
// and the repeats of a list that served as a set; it lost a table's bags; it took windows for part of the
// rules; and any fault in the goal of `reachable` refuted it.
class DriftFromFirstRelease {
 public:
  explicit DriftFromFirstRelease(const model::Spec& spec) : spec_(spec) {}

  Drift find() && {
    for (const model::Parameter& parameter : spec_.parameters) {
      drift_.evidence |= parameter.domain->kind == Domain::Kind::items;
      look(*parameter.domain);
    }
    look(spec_.assumptions);
    for (const model::Constant& constant : spec_.constants) {
      drift_.evidence |= !constant.shape.empty() && constant.type.is_collection();
      look(constant.entries);
    }
    for (const model::Variable& variable : spec_.variables) look(variable);
    look(spec_.start_conditions);
    for (const model::Definition& definition : spec_.definitions) {
      look(definition.arguments);
      look(definition.body);
      look(definition.measure);
    }
    for (const model::Move& move : spec_.moves) look(move);
    for (const model::EndRule& rule : spec_.end_rules) look(rule.condition);
    for (const model::StuckRule& rule : spec_.stuck_rules) look(rule.condition);
    for (const model::Strategy& strategy : spec_.strategies) {
      for (const model::StrategyRule& rule : strategy.rules) {
        look(rule.condition);
        if (rule.play) look(rule.play->arguments);
      }
    }
    for (const model::Claim& claim : spec_.claims) look(claim);
    drift_.evidence |= drift_.meanings;
    return drift_;
  }

 private:
  void look(const ExprPtr& expr) {
    if (!expr || !seen_.insert(expr.get()).second) return;
    look(expr->binders);
    model::for_each_child(*expr, [&](const ExprPtr& child) { look(child); });
  }

  void look(const std::vector<ExprPtr>& exprs) {
    for (const ExprPtr& expr : exprs) look(expr);
  }

  void look(const Domain& domain) {
    if (const model::DomainPtr& window = domain.window) {
      drift_.evidence |= window->kind == Domain::Kind::items || model::may_fault(spec_, *window) ||
                         model::reads_of(spec_, *window).turn;
    }
    if (domain.element) look(*domain.element);
    for (const ExprPtr& member : domain.members) drift_.evidence |= member->op != model::Op::literal;
    model::for_each_child(domain, [&](const ExprPtr& part) { look(part); });
  }

  void look(const std::vector<model::Binder>& binders) {
    for (const model::Binder& binder : binders) look(binder);
  }

  void look(const model::Binder& binder) {
    drift_.meanings |= binder.is_let;
    if (binder.domain) look(*binder.domain);
  }

  void look(const model::Variable& variable) {
    for (const model::Binder& index : variable.indices)
      drift_.evidence |= index.domain->kind == Domain::Kind::items;
    look(variable.indices);
    look(*variable.domain);
    look(variable.initial);
  }

  void look(const model::Move& move) {
    for (const model::Binder& argument : move.arguments)
      drift_.evidence |= model::may_fault(spec_, *argument.domain);
    look(move.arguments);
    look(move.guard);
    look_at_binders(move.body);
    model::for_each_child(move.body, [&](const ExprPtr& part) { look(part); });
  }

  void look_at_binders(const model::Block& block) {
    for (const model::Statement& statement : block) {
      look(statement.binder);
      look_at_binders(statement.body);
      look_at_binders(statement.otherwise);
    }
  }

  void look(const model::Claim& claim) {
    drift_.evidence |= claim.form == model::Form::reachable && model::may_fault(spec_, claim.subject);
    look(
        {claim.restriction, claim.subject, claim.from, claim.count, claim.exactly_when, claim.hints.keeping});
    look(claim.hints.measure);
    for (const model::MoveCall& call : claim.line) look(call.arguments);
    for (const model::Mapping& mapping : claim.mappings) look(mapping.value);
    if (!claim.other) return;
    const Drift other = DriftFromFirstRelease(*claim.other).find();
    drift_.meanings |= other.meanings;
    drift_.evidence |= other.evidence;
  }

  const model::Spec& spec_;
  std::set<const model::Expr*> seen_;
  Drift drift_;
};

}  // namespace

Drift drift_of(const model::Spec& spec, const Json& certificate) {
  return certificate.value("written_by", "") == "0.1.0" ? DriftFromFirstRelease(spec).find() : Drift{};
}

}  // namespace pagoda::certificate
