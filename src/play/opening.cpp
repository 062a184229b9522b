#include "play/opening.hpp"

#include <algorithm>
#include <cmath>

#include "elaborate/load.hpp"
#include "model/interpreter.hpp"
#include "search/scope/instances.hpp"

namespace pagoda::play {
namespace {

constexpr size_t most_starts_compared = 5000;
constexpr double seconds_for_a_start = 10;

// Small unequal numbers make a game that is neither dull nor long.
double awkwardness(const model::State& state) {
  double sum = 0;
  double wanted = 12;
  for (const model::Value& value : state.cells) {
    if (value.is_collection()) continue;
    sum += std::abs(std::abs(value.number().approximate()) - wanted);
    wanted *= 0.6;
  }
  return sum;
}

std::optional<Opening> opening_in(const model::InstancePtr& instance, const model::ExprPtr& wanted) {
  model::Interpreter interpreter(instance);
  std::optional<model::State> best;
  size_t starts = 0;
  const auto compare = [&](const model::State& start) {
    if (!best || awkwardness(start) < awkwardness(*best)) best = start;
    return ++starts < most_starts_compared;
  };
  interpreter.for_each_start(compare, {}, wanted);
  if (!best) return std::nullopt;
  return Opening{instance, {{std::nullopt, *best}}, {}, starts > 1 ? "--start picks another start." : ""};
}

std::optional<Opening> opening_where(const model::SpecPtr& spec, const model::Settings& settings,
                                     const model::ExprPtr& restriction, const model::ExprPtr& wanted) {
  const Enforced enforced(Deadline::after(seconds_for_a_start));
  const search::Instances instances = search::instances_of(spec, {settings, restriction});
  for (auto instance = instances.list.rbegin(); instance != instances.list.rend(); ++instance) {
    std::optional<Opening> opening = opening_in(*instance, wanted);
    if (!opening) continue;
    if (instances.list.size() > 1) opening->remark.insert(0, "--set picks other parameters. ");
    return opening;
  }
  return std::nullopt;
}

}  // namespace

Opening fresh_opening(const model::SpecPtr& given, const model::Settings& settings,
                      const std::string& condition, std::optional<size_t> strategy) {
  model::SpecPtr spec = given;
  model::ExprPtr wanted;
  if (!condition.empty()) {
    spec = elaborate::extend(given, "claim __start: initially " + condition + "\n");
    wanted = spec->claims.back().subject;
  }
  try {
    for (const model::Claim& claim : spec->claims) {
      if (!strategy || claim.strategy != strategy || claim.expected == model::Verdict::refuted) continue;
      if (auto opening = opening_where(spec, settings, claim.restriction, wanted ? wanted : claim.from))
        return *opening;
    }
    if (auto opening = opening_where(spec, settings, nullptr, wanted)) return *opening;
  } catch (const model::Fault& fault) {
    throw InputError(Diagnostic{fault.span(), std::string("the start faults: ") + fault.what()});
  } catch (const Unsupported& limit) {
    throw InputError(std::string("no start was found: ") + limit.what());
  }
  throw InputError(wanted ? "no start satisfies `" + condition + "`"
                          : "there is no start within the search windows");
}

}  // namespace pagoda::play
