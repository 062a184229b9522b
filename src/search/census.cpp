#include "search/census.hpp"

#include "replay/replay.hpp"
#include "search/scope.hpp"
#include "search/stages.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kStatesWorthARemark = 100'000;

evidence::Question well_formed_everywhere(const model::SpecPtr& spec, const model::Settings& settings) {
  evidence::Question question{spec, spec->claims.front(), settings};
  question.claim.restriction = nullptr;
  return question;
}

Instances census_instances(const evidence::Question& well_formed, const Deadline& deadline) {
  const model::SpecPtr& spec = well_formed.spec;
  const model::Settings& settings = well_formed.settings;
  Instances instances = instances_of(spec, {settings}, deadline);
  const Span place = spec->parameters.empty() ? Span{spec->source, 0, 0} : spec->parameters.front().span;
  if (instances.too_many) {
    throw InputError(Diagnostic{
        place,
        "the windows hold more than " + count_text(kMostInstances, "instance") + ", which is the limit",
        "narrow a `search` window, or use --set"});
  }
  if (!instances.obstacle.empty()) throw InputError(Diagnostic{place, instances.obstacle});
  // A domain's fault counts only if the later parameters have values that make an instance.
  const auto is_excluded = [&](const model::Values& parameters) {
    const replay::Judgement judgement = replay::check_counterexample(well_formed, {parameters, {}}, deadline);
    return !judgement.accepted && !judgement.undecided;
  };
  auto& faulty = instances.faulty;
  faulty.erase(faulty.begin(), std::find_if_not(faulty.begin(), faulty.end(), is_excluded));
  if (instances.list.empty() && instances.faulty.empty()) {
    throw InputError(Diagnostic{
        place, settings.empty() ? "the game has no instance" : "--set leaves the game no instance"});
  }
  return instances;
}

std::string remark_on(const Covered& covered, const Pace& pace) {
  std::string remark = covered.shortfall();
  if (pace.boundless && (covered.stop == Stop::budget || covered.first_starts)) {
    remark = "the states may never run out: give each infinite variable a `search` window, or use --depth";
  }
  if (!pace.refusal.empty() && covered.states() >= kStatesWorthARemark) {
    remark += (remark.empty() ? "" : "; ") + ("it had to be interpreted, which is slow: " + pace.refusal);
  }
  return remark;
}

}  // namespace

Census::Census(const model::SpecPtr& spec, const model::Settings& settings, const Options& options,
               Deadline deadline)
    : well_formed_(well_formed_everywhere(spec, settings)),
      options_(options),
      deadline_(std::move(deadline)),
      instances_(census_instances(well_formed_, deadline_)),
      tables_(options.memory_bytes) {}

evidence::Finding Census::fault_finding(const evidence::Trace& trace) const {
  const replay::Judgement judgement = replay::check_counterexample(well_formed_, trace);
  if (!judgement.accepted && !judgement.undecided) {
    throw InternalError("replay rejects the fault that search found: " + judgement.explanation);
  }
  return {model::Verdict::refuted,
          "search",
          instance_text(well_formed_, trace.parameters, 0),
          judgement.explanation,
          trace,
          {},
          {},
          {},
          {}};
}

std::vector<evidence::Exploration> Census::faulty_instances() const {
  if (instances_.faulty.empty()) return {};
  const model::Values& parameters = instances_.faulty.front();
  return {{parameters, 0, {}, false, false, "the rules fault", fault_finding({parameters, {}})}};
}

evidence::Exploration Census::take(const model::InstancePtr& instance, Stage stage,
                                   const std::function<Covered(Site&)>& search) {
  Pace pace;
  pace.interpreted =
      tuning::kInterpreting - (options_.symmetry == Symmetry::classes ? 0 : tuning::kInterpretingOnce);
  Covered covered;
  covered.stop = Stop::time;
  std::optional<evidence::Finding> fault;
  try {
    while (true) {
      Site site(tables_, instance, nullptr, instances_.pinned, stage, options_, pace, deadline_);
      covered = search(site);
      if (covered.fault) fault = fault_finding(site.with_faulty_move(*covered.fault));
      const auto next = next_stage(stage, covered, pace, true);
      if (!next || fault) break;
      stage = *next;
      if (!pace.boundless || stage.depth != kNoLimit) stage.states = kNoLimit;
    }
  } catch (const OutOfTime&) {
    covered.stop = Stop::time;
  } catch (const Unsupported& error) {
    if (!stage.compiled_only) return {instance->parameters, 0, {}, false, true, error.what(), {}};
  }
  const bool hit_limit =
      !fault && (covered.stop > Stop::depth || covered.first_starts || !covered.obstacle.empty());
  return {instance->parameters,
          covered.states(),
          covered.by_depth,
          covered.complete(),
          hit_limit,
          remark_on(covered, pace),
          fault};
}

}  // namespace pagoda::search
