#include <algorithm>
#include <set>

#include "discover/sampling/samples.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kSampledInstances = 10e6;
constexpr Work kVisitedTerm = 0.05;

void collect_numerals(const model::ExprPtr& expr, std::set<int64_t>& numerals) {
  if (!expr) return;
  spend(kVisitedTerm);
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

  std::vector<model::InstancePtr> run(const Limits& limits) {
    constexpr size_t enough = 120;
    const size_t draws = spec_->parameters.empty() ? 1 : 400 * std::min<size_t>(spec_->parameters.size(), 5);
    const Work end = spent() + kSampledInstances;
    for (size_t draw = 0, admitted = 0; draw < draws && admitted < enough && spent() < end; ++draw) {
      survives([&] { admitted += try_one() ? 1 : 0; });
      // Each holds a state, and will get a start. The largest give way.
      while (found_.size() > 1 && 8 * cells_ * sizeof(model::Value) > limits.bytes) {
        cells_ -= found_.back()->cell_count;
        found_.pop_back();
      }
    }
    return found_;
  }

 private:
  std::optional<model::Value> draw(size_t parameter, const model::Values& earlier) {
    if (!numerals_.empty() && random_.one_in(3) &&
        spec_->parameters[parameter].domain->type.kind == model::Type::Kind::integer) {
      const int64_t numeral =
          *std::next(numerals_.begin(), static_cast<int64_t>(random_.below(numerals_.size())));
      return numeral + (random_.one_in(3) ? random_.between(1, 4) : 0);
    }
    for (const model::Setting& setting : settings_) {
      if (setting.parameter == parameter) return std::min(setting.low + random_.between(0, 12), setting.high);
    }
    model::Interpreter rules(model::partial_instance(spec_, earlier));
    return random_.value(rules, *spec_->parameters[parameter].domain, {}, random_.one_in(2) ? 8 : 30);
  }

  bool try_one() {
    spend(1);
    model::Values values;
    for (size_t parameter = 0; parameter < spec_->parameters.size(); ++parameter) {
      const std::optional<model::Value> value = draw(parameter, values);
      if (!value) return false;
      values.push_back(*value);
    }
    for (const model::Setting& setting : settings_) {
      const model::Number& value = values[setting.parameter].number();
      if (value < setting.low || value > setting.high) return false;
    }
    if (!tried_.insert(values).second) return false;
    const model::InstancePtr instance = model::instantiate(spec_, values);
    if (!instance || instance->cell_count > 50000 || !model::Evaluator(instance).holds(restriction_))
      return false;
    const auto size = [](const model::InstancePtr& one) {
      return std::tie(one->cell_count, one->parameters);
    };
    found_.insert(std::ranges::upper_bound(found_, size(instance), {}, size), instance);
    cells_ += instance->cell_count;
    return true;
  }

  model::SpecPtr spec_;
  const model::Settings& settings_;
  model::ExprPtr restriction_;
  std::set<int64_t> numerals_;
  Random random_;
  std::set<model::Values> tried_;
  std::vector<model::InstancePtr> found_;  // the smallest first
  size_t cells_ = 0;
};

}  // namespace

std::vector<model::InstancePtr> sample_instances(const evidence::Question& question, const Limits& limits) {
  auto instances = InstanceSampler(question.spec, question.settings, question.claim.restriction).run(limits);
  // What holds in the small instances may hold in the large ones that were asked for.
  if (instances.empty()) instances = InstanceSampler(question.spec, {}, nullptr).run(limits);
  return instances;
}

void for_each_rule(const model::Spec& spec, const std::function<void(const model::ExprPtr&)>& visit) {
  for (const model::Move& move : spec.moves) {
    visit(move.guard);
    model::for_each_child(move.body, visit);
    for (const model::Binder& argument : move.arguments) model::for_each_child(*argument.domain, visit);
  }
  for (const model::ExprPtr& condition : spec.start_conditions) visit(condition);
  for (const model::EndRule& rule : spec.end_rules) visit(rule.condition);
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
  for (const model::Definition& definition : spec.definitions) collect(definition.body);
  for_each_rule(spec, collect);
  for (const model::Claim& claim : spec.claims) collect(claim.subject);
  return {numerals.begin(), numerals.end()};
}

}  // namespace pagoda::discover
