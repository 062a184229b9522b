#include "search/searcher.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "replay/playback.hpp"
#include "search/hunt.hpp"
#include "search/warnings.hpp"
#include "search/window_use.hpp"
#include "search/witness.hpp"

namespace pagoda::search {

using evidence::Finding;
using evidence::Question;
using model::Verdict;

namespace {

constexpr int64_t kWidestForAStart = 4096;
constexpr uint64_t kMostRepeatedEffort = uint64_t{1} << 22;

Finding unless_out_of_time(const std::function<Finding()>& work) {
  Finding nothing;
  try {
    return work();
  } catch (const OutOfTime&) {
    nothing.reason = interrupted() ? "the search was interrupted" : "the search ran out of time";
  }
  return nothing;
}

Instances instances_for(const Question& question, const Deadline& deadline, int64_t widening = 0) {
  return instances_of(question.spec, {question.settings, question.claim.restriction, widening}, deadline);
}

// The recorded instances, which count as all only if they are all that the claim has.
Instances recorded_instances(const Question& question, const Finding& earlier, const Deadline& deadline) {
  Instances instances = instances_for(question, deadline);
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
      throw Unsupported("the record names an instance that the claim does not have");
    }
    instances.list.push_back(std::move(instance));
  }
  instances.whole =
      instances.whole && std::all_of(within_windows.begin(), within_windows.end(), [&](const auto& instance) {
        return recorded.contains(instance->parameters);
      });
  return instances;
}

// The recorded play if it is this instance's; else the hunt finds one again.
Ruling repeat_witness(const Question& question, const Finding& earlier, const Case& item,
                      const Deadline& deadline) {
  if (earlier.trace && earlier.trace->parameters == item.instance->parameters)
    return ruling_on_witness(question, *earlier.trace);
  for (uint64_t effort = 1024; effort <= kMostRepeatedEffort; effort *= 4) {
    auto trace = find_witness({question, item.instance, true, item.stage.widening, effort}, deadline);
    if (trace) return ruling_on_witness(question, std::move(*trace));
  }
  return {};
}

}  // namespace

struct Searcher::Shared {
  explicit Shared(Options given) : options(std::move(given)), tables(options.memory_bytes) {}
  Workshop workshop() { return {options, tables}; }

  Options options;
  TableCache tables;
  WarningLog warnings;
  std::vector<evidence::SearchRate> rates;
};

Searcher::Searcher(Options options) : shared_(std::make_unique<Shared>(std::move(options))) {}
Searcher::~Searcher() = default;

Finding Searcher::decide(const Question& question, const Deadline& deadline) {
  return unless_out_of_time([&] {
    Docket docket(shared_->workshop(), question, instances_for(question, deadline));
    docket.search(deadline);
    Finding finding = docket.finding();
    if (docket.filled_windows() &&
        (finding.verdict == Verdict::proved || finding.verdict == Verdict::checked)) {
      shared_->warnings.learn_from(shared_->workshop(), question, docket, deadline);
    }
    return finding;
  });
}

const Options& Searcher::options() const { return shared_->options; }

Finding Searcher::hunt(const Question& question, const Deadline& deadline) {
  return unless_out_of_time([&] { return hunt_beyond_windows(shared_->workshop(), question, deadline); });
}

Finding Searcher::repeat(const Question& question, const Finding& earlier, const Deadline& deadline) {
  return unless_out_of_time([&] {
    Instances instances;
    try {
      instances = recorded_instances(question, earlier, deadline);
    } catch (const Unsupported& error) {
      Finding nothing;
      nothing.reason = error.what();
      return nothing;
    }
    Docket docket(shared_->workshop(), question, std::move(instances));
    for (size_t i = 0; i < docket.cases().size(); ++i) {
      Case& item = docket.cases()[i];
      item.stage = stage_of(earlier.searched[i]);
      if (earlier.searched[i].reduction == kOnePlay) {
        item.ruling = repeat_witness(question, earlier, item, deadline);
      } else {
        docket.attempt(item, stage_of(earlier.searched[i]), deadline);
      }
    }
    return docket.finding();
  });
}

Finding Searcher::find_start(const Question& question, const Deadline& deadline) {
  return unless_out_of_time([&] {
    Finding finding;
    const int64_t widest = std::min(kWidestForAStart, widest_widening(*question.spec));
    for (int64_t widening = 0; widening <= widest; widening = 4 * widening + 1) {
      const Instances instances = instances_for(question, deadline, widening);
      bool certainly_none = instances.whole;
      for (const model::InstancePtr& instance : instances.list) {
        PositionTable table(instance, {widening});
        table.interpreter().set_deadline(deadline);
        const Starts& starts = table.starts(question.claim.from, widening, 1);
        certainly_none = certainly_none && starts.whole;
        if (starts.positions.empty()) continue;
        finding.trace = {instance->parameters, {{std::nullopt, table.state(starts.positions.front())}}};
        if (!replay::check_play(question, *finding.trace, deadline).accepted) {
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

std::vector<evidence::SearchRate> Searcher::take_rates() { return std::exchange(shared_->rates, {}); }

void Searcher::forget_graphs() { shared_->tables.clear(); }

std::vector<Diagnostic> Searcher::warnings(const model::SpecPtr& spec) { return shared_->warnings.of(*spec); }

}  // namespace pagoda::search
