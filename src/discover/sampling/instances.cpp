#include <algorithm>
#include <set>

#include "discover/sampling/samples.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

void collect_numerals(const model::ExprPtr& expr, std::set<int64_t>& numerals) {
  if (!expr) return;
  const bool numeral = expr->op == model::Op::literal && expr->type.kind == model::Type::Kind::integer;
  if (numeral && expr->value.number().is_small() && expr->value.number().small() < int64_t{1} << 60) {
    numerals.insert(expr->value.number().small());
  }
  model::for_each_child(*expr, [&](const model::ExprPtr& child) { collect_numerals(child, numerals); });
}

class InstanceSampler {
 public:
  InstanceSampler(model::SpecPtr spec, const model::Settings& settings, model::ExprPtr restriction)
      : spec_(std::move(spec)), settings_(settings), restriction_(std::move(restriction)) {
    collect_numerals(restriction_, numerals_);
    for (const model::ExprPtr& assumption : spec_->assumptions) collect_numerals(assumption, numerals_);
  }

  std::vector<model::InstancePtr> run(const Deadline& deadline) {
    constexpr size_t enough = 120;
    const size_t draws = spec_->parameters.empty() ? 1 : 400 * std::min<size_t>(spec_->parameters.size(), 5);
    for (size_t draw = 0; draw < draws && found_.size() < enough; ++draw) {
      deadline.enforce();
      survives([&] { try_one(); });
    }
    std::stable_sort(found_.begin(), found_.end(),
                     [](const model::InstancePtr& a, const model::InstancePtr& b) {
                       return std::tie(a->cell_count, a->parameters) < std::tie(b->cell_count, b->parameters);
                     });
    return found_;
  }

 private:
  std::optional<model::Value> draw(size_t parameter, const model::Values& earlier) {
    if (!numerals_.empty() && dice_.one_in(3) &&
        spec_->parameters[parameter].domain->type.kind == model::Type::Kind::integer) {
      const int64_t numeral =
          *std::next(numerals_.begin(), static_cast<int64_t>(dice_.below(numerals_.size())));
      return numeral + (dice_.one_in(3) ? dice_.between(1, 4) : 0);
    }
    for (const model::Setting& setting : settings_) {
      if (setting.parameter == parameter) return std::min(setting.low + dice_.between(0, 12), setting.high);
    }
    model::Interpreter rules(model::partial_instance(spec_, earlier));
    return dice_.value(rules, *spec_->parameters[parameter].domain, {}, dice_.one_in(2) ? 8 : 30);
  }

  void try_one() {
    model::Values values;
    for (size_t parameter = 0; parameter < spec_->parameters.size(); ++parameter) {
      const std::optional<model::Value> value = draw(parameter, values);
      if (!value) return;
      values.push_back(*value);
    }
    for (const model::Setting& setting : settings_) {
      const model::Number& value = values[setting.parameter].number();
      if (value < setting.low || value > setting.high) return;
    }
    if (!tried_.insert(values).second) return;
    const model::InstancePtr instance = model::instantiate(spec_, values);
    if (instance && instance->cell_count <= 50000 && model::Evaluator(instance).holds(restriction_)) {
      found_.push_back(instance);
    }
  }

  model::SpecPtr spec_;
  const model::Settings& settings_;
  model::ExprPtr restriction_;
  std::set<int64_t> numerals_;
  Dice dice_;
  std::set<model::Values> tried_;
  std::vector<model::InstancePtr> found_;
};

}  // namespace

std::vector<model::InstancePtr> sample_instances(const model::SpecPtr& spec, const model::Settings& settings,
                                                 const model::ExprPtr& restriction,
                                                 const Deadline& deadline) {
  std::vector<model::InstancePtr> instances = InstanceSampler(spec, settings, restriction).run(deadline);
  // What holds in the small instances may hold in the large ones that were asked for.
  if (instances.empty()) instances = InstanceSampler(spec, {}, nullptr).run(deadline);
  return instances;
}

bool is_endless(const model::Variable& variable) {
  return std::any_of(variable.indices.begin(), variable.indices.end(),
                     [](const model::Binder& index) { return !model::is_finite(*index.domain); });
}

bool has_endless_array(const model::Spec& spec) {
  return std::any_of(spec.variables.begin(), spec.variables.end(), is_endless);
}

std::vector<int64_t> numerals_of(const model::Spec& spec) {
  std::set<int64_t> numerals;
  const auto collect = [&](const model::ExprPtr& expr) { collect_numerals(expr, numerals); };
  for (const model::Constant& constant : spec.constants) {
    for (const model::ExprPtr& entry : constant.entries) collect(entry);
  }
  for (const model::Variable& variable : spec.variables) {
    collect(variable.initial);
    model::for_each_child(*variable.domain, collect);
    for (const model::Binder& index : variable.indices) model::for_each_child(*index.domain, collect);
  }
  for (const model::ExprPtr& condition : spec.start_conditions) collect(condition);
  for (const model::Definition& definition : spec.definitions) collect(definition.body);
  for (const model::Move& move : spec.moves) {
    collect(move.guard);
    model::for_each_child(move.body, collect);
    for (const model::Binder& argument : move.arguments) model::for_each_child(*argument.domain, collect);
  }
  for (const model::EndRule& rule : spec.end_rules) collect(rule.condition);
  for (const model::Claim& claim : spec.claims) collect(claim.subject);
  return {numerals.begin(), numerals.end()};
}

}  // namespace pagoda::discover
