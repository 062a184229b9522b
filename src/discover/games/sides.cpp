#include "discover/games/sides.hpp"

#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t starts_in_all = 48;
constexpr size_t most_open_instances = 8;  // of a game with many starts
constexpr size_t most_listed_starts = 400;

model::Number extent_of(const model::Instance& instance) {
  model::Number total = 0;
  for (const model::Value& value : instance.parameters) {
    if (!value.is_collection()) total = total + abs(value.number());
  }
  return total;
}

}  // namespace

std::vector<Position> starts_of(Samples& samples, const model::Claim& claim) {
  std::vector<const SampledInstance*> instances;
  for (const SampledInstance& instance : samples.instances()) {
    samples.attempt([&] {
      if (instance.rules->holds(claim.restriction)) instances.push_back(&instance);
    });
  }
  std::ranges::stable_sort(instances, {}, [](const SampledInstance* one) {
    return std::pair(one->rules->instance().cell_count, extent_of(one->rules->instance()));
  });
  const auto is_given = [](const model::Variable& variable) { return variable.initial != nullptr; };
  const bool has_one_start = std::ranges::all_of(samples.spec()->variables, is_given);
  if (!has_one_start && instances.size() > most_open_instances) instances.resize(most_open_instances);
  std::vector<Position> starts;
  for (const SampledInstance* instance : instances) {
    model::Interpreter& rules = *instance->rules;
    std::vector<model::State> own;
    samples.attempt([&] {
      const model::State& known = samples.point(instance->starts.front()).state;
      const auto note = [&](const model::State& state) {
        own.push_back(state);
        return own.size() < most_listed_starts / instances.size();
      };
      if (!has_one_start) rules.for_each_start(note, {}, claim.from);
      // The first few in order are much alike.
      const bool are_too_many = own.size() >= most_listed_starts / instances.size();
      for (size_t i = 0; are_too_many && i < own.size(); i += 2) {
        const std::optional<model::State> drawn = samples.random().start(rules, 4);
        if (drawn && rules.holds(claim.from, {&*drawn, nullptr, &*drawn})) own[i] = *drawn;
      }
      if (own.empty() && rules.holds(claim.from, {&known, nullptr, &known})) own.push_back(known);
    });
    for (model::State& state : spread(own, 1 + starts_in_all / instances.size()))
      starts.push_back({&rules, std::move(state)});
  }
  return starts;
}

bool ends_well(model::Interpreter& rules, const model::State& state, const model::Claim& claim) {
  const std::optional<model::Outcome> declared = rules.declared_outcome(state);
  const model::Outcome outcome = declared ? *declared : rules.stuck_outcome(state);
  if (outcome == model::Outcome::draw) return claim.form != Form::wins;
  return (outcome == model::Outcome::win) == (state.turn == claim.player);
}

model::Claim narrowed(const model::Spec& spec, model::Claim claim, const Term& condition) {
  model::ExprPtr& clause = model::reads_of(spec, condition.expr()).state() ? claim.from : claim.restriction;
  if (!condition.is_truth(true)) clause = (clause ? conjunction({clause, condition}) : condition).expr();
  return claim;
}

std::vector<model::Claim> sides_of(const model::Spec& spec, const model::Claim& claim) {
  const auto side = [&](size_t player, bool must_win, const Term& where) {
    model::Claim own = claim_of(must_win ? "victory" : "no_loss", must_win ? Form::wins : Form::never_loses,
                                {}, claim.restriction);
    own.player = player;
    own.from = claim.from;
    return narrowed(spec, own, where);
  };
  if (claim.form == Form::drawn) return {side(1, false, truth(true)), side(0, false, truth(true))};
  const bool must_win = claim.form == Form::wins;
  if (!claim.exactly_when) return {side(claim.player, must_win, truth(true))};
  return {side(claim.player, must_win, claim.exactly_when),
          side(1 - claim.player, !must_win, negation(claim.exactly_when))};
}

}  // namespace pagoda::discover
