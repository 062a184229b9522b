#include "model/inspect.hpp"

#include <unordered_map>

namespace pagoda::model {
namespace {

using Visit = std::function<void(const ExprPtr&)>;

void visit_present(const ExprPtr& expr, const Visit& visit) {
  if (expr) visit(expr);
}

void forget_bound(Reads& reads, const std::vector<Binder>& binders) {
  for (const Binder& binder : binders) reads.free_slots.erase(binder.slot);
}

class ReadCollector {
 public:
  explicit ReadCollector(const Spec& spec) : spec_(spec) {}

  Reads of(const ExprPtr& expr) {
    Reads reads;
    if (!expr) return reads;
    for_each_child(*expr, into(reads));
    forget_bound(reads, expr->binders);
    reads.primes |= expr->primed;
    reads.turn |= expr->op == Op::turn;
    reads.stuck |= expr->op == Op::stuck;
    reads.start |= expr->op == Op::start;
    if (expr->op == Op::parameter) reads.parameters.insert(expr->index);
    if (expr->op == Op::variable) reads.variables.insert(expr->index);
    if (expr->op == Op::local) reads.free_slots.insert(expr->index);
    if (expr->op == Op::constant) reads.merge(of_constant(expr->index));
    if (expr->op == Op::call) reads.merge(of_definition(expr->index));
    return reads;
  }

  Visit into(Reads& reads) {
    return [this, &reads](const ExprPtr& expr) { reads.merge(of(expr)); };
  }

 private:
  Reads of_constant(size_t index) {
    if (const auto known = constants_.find(index); known != constants_.end()) return known->second;
    const Constant& constant = spec_.constants[index];
    Reads reads = of(constant.condition);
    for (const ExprPtr& entry : constant.entries) reads.merge(of(entry));
    reads.free_slots.clear();
    reads.constants.insert(index);
    return constants_[index] = reads;
  }

  // A recursive call finds the empty entry, and adds nothing that the body does not.
  Reads of_definition(size_t index) {
    if (const auto [known, fresh] = definitions_.try_emplace(index); !fresh) return known->second;
    Reads reads;
    reads.definitions.insert(index);
    if (index >= spec_.definitions.size()) return reads;
    const Definition& definition = spec_.definitions[index];
    reads.merge(of(definition.body));
    reads.merge(of(definition.measure));
    for (const Binder& argument : definition.arguments) for_each_child(*argument.domain, into(reads));
    reads.free_slots.clear();
    return definitions_[index] = reads;
  }

  const Spec& spec_;
  std::unordered_map<size_t, Reads> constants_;
  std::unordered_map<size_t, Reads> definitions_;
};

}  // namespace

void for_each_child(const Expr& expr, const Visit& visit) {
  for (const Binder& binder : expr.binders) for_each_child(*binder.domain, visit);
  for (const ExprPtr& operand : expr.operands) visit_present(operand, visit);
  if (expr.domain) for_each_child(*expr.domain, visit);
}

void for_each_child(const Domain& domain, const Visit& visit) {
  for (const ExprPtr& part : {domain.low, domain.high, domain.collection}) visit_present(part, visit);
  for (const ExprPtr& member : domain.members) visit(member);
  if (domain.element) for_each_child(*domain.element, visit);
}

void for_each_child(const Block& block, const Visit& visit) {
  for (const Statement& statement : block) {
    if (statement.binder.domain) for_each_child(*statement.binder.domain, visit);
    for (const ExprPtr& target : statement.targets) visit(target);
    for (const ExprPtr& value : statement.values) visit(value);
    visit_present(statement.value, visit);
    for_each_child(statement.body, visit);
    for_each_child(statement.otherwise, visit);
  }
}

void Reads::merge(const Reads& other) {
  for (const auto set :
       {&Reads::parameters, &Reads::constants, &Reads::variables, &Reads::definitions, &Reads::free_slots}) {
    (this->*set).insert((other.*set).begin(), (other.*set).end());
  }
  for (const auto flag : {&Reads::turn, &Reads::stuck, &Reads::start, &Reads::primes})
    this->*flag |= other.*flag;
}

Reads reads_of(const Spec& spec, const ExprPtr& expr) { return ReadCollector(spec).of(expr); }

Reads reads_of(const Spec& spec, const Domain& domain) {
  Reads reads;
  ReadCollector collector(spec);
  for_each_child(domain, collector.into(reads));
  return reads;
}

Reads reads_of(const Spec& spec, const Claim& claim) {
  Reads reads;
  ReadCollector collector(spec);
  const Visit add = collector.into(reads);
  const auto add_call = [&](const MoveCall& call) { std::ranges::for_each(call.arguments, add); };
  for (const ExprPtr& part :
       {claim.restriction, claim.subject, claim.from, claim.count, claim.exactly_when}) {
    add(part);
  }
  for_each_part(spec, claim.line, add);
  for (const Mapping& mapping : claim.mappings) add(mapping.value);
  if (claim.strategy) {
    for (const StrategyRule& rule : spec.strategies[*claim.strategy].rules) {
      add(rule.condition);
      if (rule.play) add_call(*rule.play);
      for_each_child(rule.stores, add);
    }
    for (const Variable& variable : spec.strategies[*claim.strategy].memory) {
      for (const Binder& index : variable.indices) for_each_child(*index.domain, add);
      for_each_child(*variable.domain, add);
      add(variable.initial);
    }
    std::erase_if(reads.variables, [&](size_t variable) { return variable >= spec.variables.size(); });
  }
  reads.free_slots.clear();
  return reads;
}

std::vector<ExprPtr> conjuncts(const ExprPtr& expr) {
  if (!expr) return {};
  if (expr->op != Op::logical_and) return {expr};
  std::vector<ExprPtr> all;
  for (const ExprPtr& operand : expr->operands) append(all, conjuncts(operand));
  return all;
}

bool is_safety(Form form) { return is_about_states(form) || is_about_moves(form); }

bool compares_turns(const Spec& spec, const Claim& claim) {
  return !spec.impartial || !claim.other->impartial || reads_of(spec, claim).turn;
}

bool is_finite(const Domain& domain) {
  switch (domain.kind) {
    case Domain::Kind::whole: return row_of(domain.type.kind).values == TypeRow::Values::named;
    case Domain::Kind::range: return domain.high != nullptr;
    case Domain::Kind::collections: return false;
    case Domain::Kind::set:
    case Domain::Kind::items: break;
  }
  return true;
}

ExprPtr unwrapped(const Spec& spec, ExprPtr expr) {
  while (expr->op == Op::to_real || (expr->op == Op::call && expr->operands.empty())) {
    expr = expr->op == Op::call ? spec.definitions[expr->index].body : expr->operands[0];
  }
  return expr;
}

}  // namespace pagoda::model
