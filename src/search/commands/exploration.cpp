#include "search/commands/exploration.hpp"

#include "model/describe.hpp"
#include "replay/replay.hpp"
#include "search/commands.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kFirstExploredStates = 32'768;

Instances instances_to_explore(const evidence::Question& well_formed) {
  const model::SpecPtr& spec = well_formed.spec;
  const model::Settings& settings = well_formed.settings;
  Instances instances = instances_of(spec, {settings});
  const Span place = spec->parameters.empty() ? Span{spec->source, 0, 0} : spec->parameters.front().span;
  if (instances.too_many) {
    throw InputError(Diagnostic{
        place,
        "the windows hold more than " + model::counted(kMostInstances, "instance") + ", which is the limit",
        "narrow a `search` window, or use --set"});
  }
  if (!instances.obstacle.empty()) throw InputError(Diagnostic{place, instances.obstacle});
  // A domain's fault counts only if the later parameters have values that make an instance.
  const auto is_excluded = [&](const model::Values& parameters) {
    const replay::Judgement judgement = replay::check_counterexample(well_formed, {parameters, {}});
    return !judgement.accepted && !judgement.undecided;
  };
  auto& faulty = instances.faulty;
  faulty.erase(faulty.begin(), std::ranges::find_if_not(faulty, is_excluded));
  if (instances.list.empty() && instances.faulty.empty()) {
    throw InputError(Diagnostic{
        place, settings.empty() ? "the game has no instance" : "--set leaves the game no instance"});
  }
  return instances;
}

std::string remark_on(const Covered& covered, const EngineHistory& history) {
  std::string remark = covered.shortfall();
  if (history.boundless && (covered.stop == Stop::budget || covered.first_starts)) {
    remark = "the states may never run out: give each infinite variable a `search` window, or use --depth";
  }
  const std::string note = interpreter_note(history, covered.states(), covered.stop > Stop::budget);
  return remark + (remark.empty() || note.empty() ? "" : "; ") + note;
}

Covered count_states(InstanceSearch& search) {
  Covered covered;
  search.run([&] { covered = search.covered(search.graph({})); },
             [&] {
               covered = search.covered(native::explore(search.compiled_request({}),
                                                        search.compiled_options(true), search.deadline()));
               return true;
             });
  return covered;
}

}  // namespace

Explorer::Explorer(const model::SpecPtr& spec, const model::Settings& settings, const Options& options,
                   Deadline deadline)
    : well_formed_{spec, spec->claims.front(), settings}, context_(options), deadline_(std::move(deadline)) {
  well_formed_.claim.restriction = nullptr;
  const Enforced enforced(deadline_);
  instances_ = instances_to_explore(well_formed_);
}

evidence::Finding Explorer::confirmed_fault(const evidence::Trace& trace) const {
  const replay::Judgement judgement = replay::check_counterexample(well_formed_, trace);
  if (!judgement.accepted && !judgement.undecided) {
    throw InternalError("replay rejects the fault that search found: " + judgement.explanation);
  }
  return refuted_at(well_formed_, trace.parameters, 0, judgement.explanation, trace);
}

std::vector<evidence::Exploration> Explorer::faulty_instances() const {
  if (instances_.faulty.empty()) return {};
  const model::Values& parameters = instances_.faulty.front();
  return {{parameters, 0, {}, false, false, "the rules fault", confirmed_fault({parameters, {}})}};
}

evidence::Exploration Explorer::take(const model::InstancePtr& instance, Stage stage,
                                     const Attempt& attempt) {
  EngineHistory history;
  history.interpreted = tuning::kInterpreting -
                        (context_.options.symmetry == Symmetry::classes ? 0 : tuning::kInterpretingOnce);
  Covered covered;
  covered.stop = Stop::time;
  std::optional<evidence::Finding> fault;
  try {
    while (true) {
      InstanceSearch search(context_, instance, nullptr, instances_.pinned, stage, history, deadline_);
      covered = attempt(search);
      if (covered.fault) fault = confirmed_fault(search.with_faulty_move(*covered.fault));
      const auto next = next_stage(stage, covered, history, true);
      if (!next || fault) break;
      stage = *next;
      if (!history.boundless || stage.depth != kNoLimit) stage.states = kNoLimit;
    }
  } catch (const OutOfTime&) {
    covered.stop = stop_at(deadline_);
  } catch (const std::bad_alloc&) {
    covered.stop = Stop::memory;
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
          remark_on(covered, history),
          fault,
          context_.take_rates()};
}

std::vector<evidence::Exploration> explore(const model::SpecPtr& spec, const model::Settings& settings,
                                           std::optional<uint64_t> depth, const Options& options,
                                           const Deadline& deadline) {
  Explorer explorer(spec, settings, options, deadline);
  std::vector<evidence::Exploration> results = explorer.faulty_instances();
  for (const model::InstancePtr& instance : explorer.instances()) {
    results.push_back(
        explorer.take(instance, {kFirstExploredStates, depth.value_or(kNoLimit)}, count_states));
    if (deadline.expired() && results.back().hit_limit) break;
  }
  return results;
}

}  // namespace pagoda::search
