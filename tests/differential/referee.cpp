#include "differential/referee.hpp"

#include <fmt/core.h>

#include "differential/budget.hpp"
#include "evidence/dependence.hpp"
#include "model/describe.hpp"
#include "replay/replay.hpp"
#include "rules/arguments.hpp"

namespace pagoda::differential {
namespace {

using model::Verdict;

constexpr Effort beyond_windows{3, 128, 12};
constexpr Effort one_instance{3, 400, 1};
constexpr double oracle_seconds = 0.3;

// The instance that a refutation names, in its trace or in its rule's arguments.
std::optional<model::Values> refuting_instance(const model::Spec& spec, const evidence::Finding& finding) {
  if (finding.trace) return finding.trace->parameters;
  if (!finding.derivation) return std::nullopt;
  model::Values values;
  for (const std::string& text : rules::Arguments(finding.derivation->use.arguments).values("parameter"))
    values.push_back(model::parse_value(spec, spec.parameters.at(values.size()).domain->type, text).value());
  return values;
}

std::string false_in(const model::Spec& spec, const World& world) {
  return "it is false in the instance " + model::describe_parameters(spec, world.parameters);
}

}  // namespace

Referee::Referee(const model::SpecPtr& spec, Log& log)
    : log_(log), universe_(explore_universe(spec, beyond_windows, CpuBudget(oracle_seconds).deadline())) {}

const std::vector<Truth>& Referee::truth_by_world(const model::SpecPtr& spec, const model::Claim& claim) {
  const auto [entry, fresh] = truths_.try_emplace(claim.name);
  if (fresh) {
    const CpuBudget budget(oracle_seconds);
    for (const World& world : universe_.worlds)
      entry->second.push_back(judge(spec, claim, world, budget.deadline()));
  }
  return entry->second;
}

Truth Referee::truth_of(const model::SpecPtr& spec, const model::Claim& claim) {
  Truth least = universe_.all_instances ? Truth::yes : Truth::unknown;
  for (const Truth each : truth_by_world(spec, claim)) least = std::min(least, each);
  return least;
}

void Referee::examine(const std::string& stage, const model::SpecPtr& spec, const model::Claim& claim,
                      const evidence::Finding& finding, bool stands) {
  const std::string verdict = fmt::format("{} {}", stage, model::name_of(finding.verdict));
  log_.count(verdict + (stands ? "" : " for fault-free play"));
  std::string objection;
  if (finding.verdict == Verdict::proved) objection = object_to_proof(spec, claim, stands);
  if (finding.verdict == Verdict::checked) objection = object_to_check(spec, claim, finding);
  if (finding.verdict == Verdict::refuted) objection = object_to_refutation(spec, claim, finding);
  if (objection.empty() && stands && evidence::is_decided(finding) &&
      decided_.try_emplace(claim.name, finding.verdict).first->second != finding.verdict) {
    objection = "an earlier stage found the opposite";
  }
  if (objection.empty()) return;
  log_.disagree(verdict + " wrongly",
                fmt::format("{}: {} ({})", claim.name, objection,
                            finding.derivation ? finding.derivation->use.rule : finding.reason));
}

std::string Referee::object_to_proof(const model::SpecPtr& spec, const model::Claim& claim, bool stands) {
  const bool by_plays = claim.form == model::Form::line || claim.form == model::Form::reachable;
  const std::vector<Truth>& truths = truth_by_world(spec, claim);
  for (size_t i = 0; i < truths.size(); ++i) {
    const World& world = universe_.worlds[i];
    if (world.faults && stands && !by_plays && in_scope(spec, claim, world))
      return "the rules fault in the instance " + model::describe_parameters(*spec, world.parameters);
    if (truths[i] == Truth::no) return false_in(*spec, world);
  }
  return "";
}

std::string Referee::object_to_check(const model::SpecPtr& spec, const model::Claim& claim,
                                     const evidence::Finding& finding) {
  const std::vector<Truth>& truths = truth_by_world(spec, claim);
  for (size_t i = 0; i < truths.size(); ++i) {
    const World& world = universe_.worlds[i];
    const bool covered = std::any_of(finding.searched.begin(), finding.searched.end(), [&](const auto& each) {
      return each.complete && !each.depth && each.parameters == world.parameters;
    });
    if (covered && truths[i] == Truth::no) return false_in(*spec, world);
  }
  return "";
}

std::string Referee::object_to_refutation(const model::SpecPtr& spec, const model::Claim& claim,
                                          const evidence::Finding& finding) {
  if (truth_of(spec, claim) == Truth::yes) return "it is true";
  const std::optional<model::Values> parameters = refuting_instance(*spec, finding);
  if (!parameters) return "";
  if (finding.trace && !finding.trace->steps.empty()) {
    // Other claims may need more than the play: a count, or the opponent's strategy.
    const auto check =
        claim.form == model::Form::well_formed ? replay::check_counterexample : replay::check_play;
    const replay::Judgement play = check({spec, claim}, *finding.trace, {});
    if (!play.accepted) return "its trace does not replay: " + play.explanation;
    log_.count("traces replayed");
  }
  const auto known = std::find_if(universe_.worlds.begin(), universe_.worlds.end(),
                                  [&](const World& world) { return world.parameters == *parameters; });
  Truth truth = Truth::yes;
  if (known != universe_.worlds.end()) {
    truth = truth_by_world(spec, claim)[static_cast<size_t>(known - universe_.worlds.begin())];
  } else {
    const CpuBudget budget(oracle_seconds);
    if (const auto world = explore_world(spec, *parameters, one_instance, budget.deadline()))
      truth = judge(spec, claim, *world, budget.deadline());
  }
  return truth == Truth::yes ? "it is true in the instance that is named" : "";
}

}  // namespace pagoda::differential
