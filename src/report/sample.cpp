#include "report/sample.hpp"

#include "model/describe.hpp"
#include "model/follower.hpp"

#include "model/scope/array_walk.hpp"

namespace pagoda::report {
namespace {

constexpr size_t most_instances = 40;
constexpr size_t most_parameter_tries = 2000;
constexpr size_t most_cells = 2000;
constexpr size_t most_starts = 1000;
constexpr size_t most_plies = 40;
constexpr size_t plies_of_unfinished_play = 12;
constexpr size_t most_choices = 500;

Values parameter_choices(model::Evaluator& evaluator, const model::Settings& settings,
                         const model::Claim& claim, size_t parameter, const Values& preferred) {
  const auto set = std::ranges::find(settings, parameter, &model::Setting::parameter);
  if (set != settings.end() && set->items) return {*set->items};
  if (evaluator.spec().parameters[parameter].cell) {
    const Enforced enforced(evaluator.deadline());
    const auto drawn = model::scope::drawn_array(evaluator.shared_instance(), claim.restriction, 1);
    return drawn ? Values{*drawn} : Values{};
  }
  const model::Domain& domain = *evaluator.spec().parameters[parameter].domain;
  Values choices;
  if (is_number(domain.type)) {
    choices = preferred;
    for (const int64_t usual : {8, 6, 7, 5, 4, 3, 2, 9, 10, 12, 1, 0}) add_once(choices, model::Value(usual));
  }
  const model::Extent extent =
      domain.window && !domain.element ? evaluator.window(domain) : evaluator.extent(domain);
  if (extent.is_range() && extent.low()) choices.insert(choices.end(), {*extent.low(), *extent.low() + 1});
  for (size_t i = 0; !extent.is_range() && extent.finite() && i < extent.size(); ++i)
    choices.push_back(extent.at(i));
  for (const model::Setting& setting : settings) {
    if (setting.parameter != parameter) continue;
    choices.emplace_back(setting.low);
    std::erase_if(choices, [&](const model::Value& v) {
      return v.number() < setting.low || v.number() > setting.high;
    });
  }
  std::erase_if(choices, [&](const model::Value& value) { return !evaluator.contains(domain, value); });
  return choices;
}

struct InstanceHunt {
  const evidence::SpecResult& spec;
  const model::Claim& claim;
  const Values& preferred;
  std::vector<model::InstancePtr> found = {};
  size_t tries = 0;

  void extend(Values parameters) {
    if (found.size() == most_instances || ++tries > most_parameter_tries) return;
    try {
      model::Evaluator evaluator(model::partial_instance(spec.spec, parameters), illustration_limit());
      if (parameters.size() == spec.spec->parameters.size()) {
        if (!evaluator.holds(claim.restriction)) return;
        const model::InstancePtr instance = model::instantiate(spec.spec, parameters);
        if (instance && instance->cell_count <= most_cells) found.push_back(instance);
        return;
      }
      for (const model::Value& value :
           parameter_choices(evaluator, spec.settings, claim, parameters.size(), preferred)) {
        parameters.push_back(value);
        extend(parameters);
        parameters.pop_back();
      }
    } catch (const std::runtime_error&) {
      // Other values may do.
    }
  }
};

// It is random unless a strategy has advised otherwise.
std::optional<evidence::Step> next_step(model::Interpreter& interpreter, const model::StrategyChoice& choice,
                                        const evidence::Step& last, std::minstd_rand& random) {
  if (choice.kind == model::StrategyChoice::Kind::no_rule) return std::nullopt;
  if (choice.kind == model::StrategyChoice::Kind::named) {
    const std::optional<State> next = interpreter.play(last.state, choice.action);
    return next ? std::optional(evidence::Step{choice.action, *next}) : std::nullopt;
  }
  return random_step(interpreter, last.state, random);
}

evidence::Trace play_from(model::Interpreter& interpreter, const model::Strategy* strategy,
                          const State& start) {
  evidence::Trace play{interpreter.instance().parameters, {{std::nullopt, start}}};
  std::minstd_rand random;
  std::optional<model::Follower> follower;
  model::Memory memory = strategy ? follower.emplace(interpreter, *strategy).first_memory() : model::Memory();
  while (play.steps.size() <= most_plies) {
    const evidence::Step& last = play.steps.back();
    model::StrategyChoice choice{model::StrategyChoice::Kind::any, 0, {}};
    const bool replies = last.action && play.steps[play.steps.size() - 2].state.turn != last.state.turn;
    if (follower && strategy->player == last.state.turn)
      choice = follower->choose({&last.state, nullptr, &start}, replies ? &*last.action : nullptr, memory);
    auto step = next_step(interpreter, choice, last, random);
    if (!step) return play;
    play.steps.push_back(std::move(*step));
  }
  play.steps.resize(plies_of_unfinished_play + 1);
  return play;
}

}  // namespace

std::vector<model::InstancePtr> sample_instances(const evidence::SpecResult& spec, const model::Claim& claim,
                                                 const Values& preferred) {
  InstanceHunt hunt{spec, claim, preferred};
  hunt.extend({});
  // Where `for` allows none of the usual sizes, the checker has found an instance that it does allow.
  for (const evidence::ClaimResult& result : spec.claims) {
    if (!hunt.found.empty() || !result.start || spec.spec->claims[result.claim].name != claim.name) continue;
    hunt.tries = 0;
    hunt.extend(result.start->parameters);
  }
  return hunt.found;
}

std::optional<evidence::Trace> sample_play(const evidence::SpecResult& spec, const model::Claim& claim) {
  const std::optional<size_t> named = claim.strategy ? claim.strategy : claim.hints.strategy;
  const model::Strategy* strategy = named ? &spec.spec->strategies[*named] : nullptr;
  const Deadline deadline = illustration_limit();
  std::optional<evidence::Trace> longest;
  try {
    for (const model::InstancePtr& instance : sample_instances(spec, claim)) {
      model::Interpreter interpreter(instance, deadline);
      std::vector<State> starts;
      const auto keep = [&](const State& start) {
        if (interpreter.holds(claim.exactly_when, {&start, nullptr, &start})) starts.push_back(start);
        return starts.size() < most_starts;
      };
      interpreter.for_each_start(keep, {}, claim.from);
      for (size_t i = 0; i < starts.size(); i += 1 + i / 2) {
        evidence::Trace play = play_from(interpreter, strategy, starts[i]);
        if (play.steps.size() > (longest ? longest->steps.size() : 1)) longest = std::move(play);
        if (longest && longest->steps.size() > plies_of_unfinished_play) break;
      }
      if (longest) break;
    }
  } catch (const std::runtime_error&) {
    // What was found until then will do.
  }
  return longest;
}

std::optional<evidence::Step> random_step(model::Interpreter& interpreter, const State& state,
                                          std::minstd_rand& random) {
  std::optional<evidence::Step> chosen;
  size_t met = 0;
  interpreter.for_each_move(state, [&](const model::Action& action, State&& next) {
    if (random() % ++met == 0) chosen = evidence::Step{action, std::move(next)};
    return met < most_choices;
  });
  return chosen;
}

std::string with_parameters(const model::Spec& spec, const Values& parameters) {
  return parameters.empty() ? "" : " with " + model::describe_parameters(spec, parameters);
}

}  // namespace pagoda::report
