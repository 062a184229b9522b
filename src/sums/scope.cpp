#include "sums/scope.hpp"

#include "model/faults.hpp"

namespace pagoda::sums {
namespace {

using model::Extent, model::Values;

constexpr Work kRepresentative = 5;

}  // namespace

void not_by_sizes() { throw Unsupported("the instances differ in more than the sizes of heaps"); }

void for_each_choice(const std::vector<Extent>& extents, const std::function<bool(const Values&)>& visit) {
  model::Number count = 1;
  for (const Extent& extent : extents) count = count * static_cast<int64_t>(extent.size());
  if (count > kMostRepresentatives) throw Unsupported("too many cases would have to stand for the others");
  Values chosen(extents.size());
  for (size_t number = 0; std::cmp_less(number, count.small()); ++number) {
    for (size_t i = extents.size(), rest = number; i-- > 0; rest /= extents[i].size())
      chosen[i] = extents[i].at(rest % extents[i].size());
    spend(kRepresentative);
    if (!visit(chosen)) return;
  }
}

bool can_fault(const model::Spec& spec, const model::ExprPtr& condition) {
  return condition && may_fault(spec, condition);
}

Extent narrowed(Extent values, const std::function<bool(const model::Expr&)>& is_it,
                const model::ExprPtr& condition, const model::SpecPtr& spec) {
  if (can_fault(*spec, condition)) return values;
  model::Evaluator evaluator(model::partial_instance(spec, {}));
  const auto is_constant = [](const model::Reads& reads) {
    return !reads.state() && reads.parameters.empty();
  };
  for (const model::ExprPtr& test : model::conjuncts(condition)) {
    const std::vector<model::ExprPtr>& sides = test->operands;
    if (test->op == model::Op::member && is_it(*sides[0]) && is_constant(reads_of(*spec, *test->domain)))
      values = values.intersect(evaluator.extent(*test->domain));
    const bool is_order = test->op == model::Op::less || test->op == model::Op::less_equal;
    for (size_t side = 0; side < 2 && (is_order || test->op == model::Op::equal); ++side) {
      if (!is_it(*sides[side]) || !is_constant(reads_of(*spec, sides[1 - side]))) continue;
      const model::Value bound = evaluator.evaluate(*sides[1 - side]);
      if (!is_order) values = values.intersect(Extent::set({bound}));
      if (!is_order || sides[side]->type.kind != model::Type::Kind::integer) continue;
      values =
          values.intersect(side == 0 ? Extent::range({}, bound.number()) : Extent::range(bound.number(), {}));
    }
  }
  return values;
}

std::vector<Extent> parameter_extents(const evidence::Question& question) {
  const model::Spec& spec = *question.spec;
  model::Evaluator evaluator(model::partial_instance(question.spec, {}));
  std::vector<Extent> extents;
  for (const model::Parameter& parameter : spec.parameters) {
    if (parameter.domain->type.is_collection() || !reads_of(spec, *parameter.domain).parameters.empty())
      not_by_sizes();
    const auto is_it = [&](const model::Expr& expr) {
      return expr.op == model::Op::parameter && expr.index == extents.size();
    };
    Extent values =
        narrowed(evaluator.extent(*parameter.domain), is_it, question.claim.restriction, question.spec);
    for (const model::Setting& setting : question.settings) {
      if (setting.parameter != extents.size()) continue;
      if (!setting.low.is_integer() || !setting.high.is_integer() ||
          parameter.domain->type.kind == model::Type::Kind::real)
        not_by_sizes();
      values = values.intersect(Extent::range(setting.low, setting.high));
    }
    if (values.empty() || (!values.finite() && (!values.is_range() || !values.low()))) not_by_sizes();
    extents.push_back(std::move(values));
  }
  return extents;
}

std::set<size_t> parameters_of_rules(const model::Spec& spec) {
  model::Reads reads;
  std::set<size_t> heaps;
  for (const model::Move& move : spec.moves)
    for_each_part(move, [&](const model::ExprPtr& part) { reads.merge(reads_of(spec, part)); });
  for (const Group& group : groups_of(spec)) {
    if (is_heap(spec, group)) heaps.insert(group.variables[0]);
  }
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const model::Variable& variable = spec.variables[index];
    for (const model::Binder& subscript : variable.indices) reads.merge(reads_of(spec, *subscript.domain));
    if (!heaps.contains(index) || !variable.initial) reads.merge(reads_of(spec, *variable.domain));
    if (!heaps.contains(index)) reads.merge(reads_of(spec, variable.initial));
    if (!heaps.contains(index) && !reads_of(spec, variable.initial).variables.empty()) not_by_sizes();
  }
  return reads.parameters;
}

model::InstancePtr sample_of(const evidence::Question& question, std::vector<Extent> extents) {
  constexpr int64_t kBitsTried = 16;
  for (Extent& values : extents) {
    if (values.is_range())
      values =
          values.intersect(Extent::range({}, *values.low() + (1 << (kBitsTried / std::ssize(extents))) - 1));
  }
  model::InstancePtr sample;
  for_each_choice(extents, [&](const Values& parameters) {
    sample = model::instantiate(question.spec, parameters);
    if (sample && !model::Evaluator(sample).holds(question.claim.restriction)) sample = nullptr;
    return !sample;
  });
  return sample;
}

}  // namespace pagoda::sums
