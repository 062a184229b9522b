#include "search/searcher.hpp"

#include <utility>

#include "evidence/answered.hpp"
#include "evidence/dependence.hpp"
#include "replay/playback.hpp"
#include "search/hunt/hunt.hpp"
#include "search/scope/scope_text.hpp"
#include "search/scope/windows.hpp"
#include "search/shortcuts/routes.hpp"
#include "search/whole_scope.hpp"

namespace pagoda::search {

using evidence::Question;

namespace {

constexpr int64_t kWidestForAStart = 4096;
constexpr uint64_t kMostReinterpretedStates = 1'000'000;
constexpr uint64_t kMostRepeatedEffort = uint64_t{1} << 22;

Finding within_limits(const Deadline& deadline, const std::function<Finding()>& work) {
  Stop stop = Stop::memory;
  try {
    const Enforced enforced(deadline);
    deadline.enforce();
    return work();
  } catch (const OutOfTime&) {
    stop = stop_at(deadline);
  } catch (const std::bad_alloc&) {
    stop = Stop::memory;
  }
  Finding nothing = unknown_for(stop_text(stop));
  nothing.obstacle.kind = evidence::Obstacle::Kind::out_of_budget;
  return nothing;
}

// The recorded instances, which count as all only if they are all that the claim has. None if one is foreign.
std::optional<Instances> recorded_instances(const Question& question, const Finding& earlier) {
  Instances instances = instances_of(question);
  const std::vector<model::InstancePtr> within_windows = std::exchange(instances.list, {});
  instances.faulty.clear();
  std::set<model::Values> recorded;
  for (const evidence::SearchedInstance& record : earlier.searched) {
    model::InstancePtr instance;
    const replay::Judgement allowed = replay::judge([&] {
      instance = replay::allowed_instance(question, record.parameters);
      if (!model::Evaluator(instance).holds(question.claim.restriction))
        throw replay::Rejection("`for` excludes it");
      return std::string();
    });
    if (!allowed.accepted || !recorded.insert(record.parameters).second || record.widening < 0 ||
        record.widening > widest_widening(*question.spec)) {
      return std::nullopt;
    }
    instances.list.push_back(std::move(instance));
  }
  instances.whole = instances.whole && std::ranges::all_of(within_windows, [&](const auto& instance) {
                      return recorded.contains(instance->parameters);
                    });
  return instances;
}

// The recorded play if it is this instance's; else the hunt finds one again.
InstanceResult repeat_witness(const Question& question, const Finding& earlier, const InstanceEntry& item,
                              size_t memory_bytes) {
  if (earlier.trace && earlier.trace->parameters == item.instance->parameters)
    return result_of_witness(question, *earlier.trace);
  for (uint64_t effort = 1024; effort <= kMostRepeatedEffort; effort *= 4) {
    auto trace = find_witness({question, item.instance, true, item.stage.widening, effort, memory_bytes});
    if (trace) return result_of_witness(question, std::move(*trace));
  }
  return {};
}

// The interpreter alone plays the recorded strategy out, from the one start that the claim speaks of.
InstanceResult repeat_strategy(const Question& question, const Finding& earlier, const InstanceEntry& item) {
  const evidence::Trace& trace = earlier.trace.value();
  InstanceResult result;
  if (trace.parameters != item.instance->parameters || trace.steps.empty()) return result;
  const replay::Judgement judgement = replay::judge([&] {
    const auto is_it = [&](const model::State& start) { return start == trace.steps.front().state; };
    if (model::Interpreter(item.instance).for_each_start(is_it, {}, question.claim.from) !=
        model::Coverage::all)
      throw replay::Rejection("there may be other starts");
    return std::string();
  });
  if (judgement.accepted && replay::check_strategy(question, trace, *earlier.counterplay).accepted)
    result.kind = InstanceResult::Kind::holds;
  result.covered.reduction = earlier.searched.front().reduction;
  return result;
}

}  // namespace

struct Searcher::Shared : SearchContext {
  using SearchContext::SearchContext;
  std::map<std::string, std::map<size_t, Diagnostic>> warnings;  // by the spec's path, and the place
};

Searcher::Searcher(Options options) : shared_(std::make_unique<Shared>(std::move(options))) {}
Searcher::~Searcher() = default;

Finding Searcher::decide(const Question& question, const Deadline& deadline, const Shortcut* shortcut) {
  evidence::require_answered(question.claim);
  return within_limits(deadline, [&] {
    ClaimSearch search(*shared_, question, instances_of(question));
    if (shortcut != nullptr) {
      search.take(*shortcut, deadline);
    } else {
      search.search(deadline);
    }
    for (const Diagnostic& warning : search.warnings())
      shared_->warnings[question.spec->source->path].try_emplace(warning.span.begin, warning);
    return search.finding();
  });
}

const Options& Searcher::options() const { return shared_->options; }

Finding Searcher::hunt(const Question& question, const Deadline& deadline) {
  evidence::require_answered(question.claim);
  return within_limits(deadline, [&] { return hunt_beyond_windows(*shared_, question, deadline); });
}

Finding Searcher::repeat(const Question& question, const Finding& earlier, const Deadline& deadline) {
  evidence::require_answered(question.claim);
  if (is_without_windows(earlier)) return repeat_without_windows(*this, question, earlier, deadline);
  Finding again = within_limits(deadline, [&] {
    std::optional<Instances> instances = recorded_instances(question, earlier);
    if (!instances) return unknown_for("the record names an instance that the claim does not have");
    ClaimSearch search(*shared_, question, std::move(*instances));
    search.set_exercised();
    for (size_t i = 0; i < search.entries().size(); ++i) {
      InstanceEntry& item = search.entries()[i];
      item.stage = stage_of(earlier.searched[i]);
      if (earlier.searched[i].reduction == kOnePlay) {
        item.result = repeat_witness(question, earlier, item, shared_->options.memory_bytes);
      } else if (earlier.counterplay && earlier.verdict == Verdict::proved && search.entries().size() == 1) {
        item.result = repeat_strategy(question, earlier, item);
      } else if (earlier.searched[i].reduction == kLongPlay && earlier.trace &&
                 earlier.trace->parameters == item.instance->parameters) {
        item.result = result_of_witness(question, *earlier.trace);
        item.result.covered = {};
        item.result.covered.reduction = kLongPlay;
      } else {
        search.attempt(item, stage_of(earlier.searched[i]), deadline);
      }
    }
    return search.finding();
  });
  // A hunt does not ask whether its instances are all that there are.
  if (again.verdict == Verdict::proved && earlier.verdict == Verdict::checked && again.scope != earlier.scope)
    again.scope = scope_text(question, again.searched, false);
  // Beside a window the interpreter knows more than generated code, and it may have made the record.
  const auto is_small = [](const auto& record) { return record.states <= kMostReinterpretedStates; };
  if (is_decided(again) || again.verdict == earlier.verdict || options().interpret ||
      !std::ranges::all_of(earlier.searched, is_small))
    return again;
  Options interpreting = options();
  interpreting.interpret = true;
  return Searcher(interpreting).repeat(question, earlier, deadline);
}

Finding Searcher::find_start(const Question& question, const Deadline& deadline) {
  return within_limits(deadline, [&] {
    Finding finding;
    const int64_t widest = std::min(kWidestForAStart, widest_widening(*question.spec));
    for (int64_t widening = 0; widening <= widest; widening = 4 * widening + 1) {
      const Instances instances = instances_of(question, widening);
      bool certainly_none = instances.whole;
      for (const model::InstancePtr& instance : instances.list) {
        PositionTable table(instance, {widening}, shared_->options.memory_bytes);
        const Starts& starts = table.starts(question.claim.from, widening, 1);
        certainly_none = certainly_none && starts.whole;
        if (starts.positions.empty()) continue;
        finding.trace = {instance->parameters, {{std::nullopt, table.state(starts.positions.front())}}};
        if (!replay::check_play(question, *finding.trace).accepted) {
          certainly_none = false;
          continue;
        }
        finding.verdict = Verdict::proved;
        finding.method = "search";
        return finding;
      }
      finding.trace.reset();
      if (certainly_none) {
        finding.verdict = Verdict::refuted;
        finding.method = "search";
      }
      if (certainly_none || instances.too_many) break;
    }
    finding.reason = "the search found no start";
    return finding;
  });
}

std::vector<evidence::SearchRate> Searcher::take_rates() { return shared_->take_rates(); }

void Searcher::forget_graphs() { shared_->tables.clear(); }

std::vector<Diagnostic> Searcher::warnings(const model::SpecPtr& spec) {
  return mapped(shared_->warnings[spec->source->path], [](const auto& entry) { return entry.second; });
}

}  // namespace pagoda::search
