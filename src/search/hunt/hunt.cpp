#include "search/hunt/hunt.hpp"

#include "replay/replay.hpp"
#include "search/scope/windows.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

using Kind = InstanceResult::Kind;

constexpr int kRounds = 10;
constexpr uint64_t kFirstRoundStates = 4'000;  // for each widening; every round doubles it
constexpr uint64_t kLeastStates = 48;
constexpr uint64_t kStatesInWindows = 40'000;
constexpr size_t kMostHuntedInstances = 2'000;

class Hunt {
 public:
  Hunt(SearchContext& context, const evidence::Question& question, const Deadline& deadline)
      : context_(context),
        question_(question),
        deadline_(deadline),
        widens_(can_widen(*question.spec)),
        home_(context, question, instances_at(0)) {}

  Finding run() {
    if (question_.claim.form == Form::reachable) home_.search(deadline_, kStatesInWindows / 8);
    for (int round = 0; round < kRounds && !deadline_.expired(); ++round) {
      const uint64_t effort = kFirstRoundStates << round;
      if (auto found = play_round(
              effort, std::min<int64_t>(int64_t{8} << (2 * round), widest_widening(*question_.spec)))) {
        return *found;
      }
    }
    return found_at_home_ ? home_.finding() : checked_.value_or(Finding{});
  }

 private:
  // What has been tried on one instance with one widening.
  struct Tried {
    uint64_t states = 0;
    uint64_t witness_effort = 0;
    EngineHistory history;
  };

  Instances instances_at(int64_t widening) const {
    const size_t most = widening == 0 ? kMostInstances : kMostHuntedInstances;
    return instances_of(question_.spec, {question_.settings, question_.claim.restriction, widening, most});
  }

  std::optional<Finding> play_round(uint64_t effort, int64_t widest) {
    int slow_widenings = 0;
    for (int64_t widening = 0; widening <= widest; widening += std::max<int64_t>(1, widening / 2)) {
      try {
        if (auto found = try_widening(
                widening, effort, deadline_.limited_to(tuning::kHuntedState * static_cast<Work>(effort)))) {
          return found;
        }
      } catch (const OutOfTime&) {
        if (deadline_.expired() || ++slow_widenings > 2) break;
      }
      if (!widens_ && home_.instances().whole) break;
    }
    return std::nullopt;
  }

  std::optional<Finding> try_widening(int64_t widening, uint64_t effort, const Deadline& deadline) {
    const Enforced enforced(deadline);
    auto listed = instances_.find(widening);
    if (listed == instances_.end()) listed = instances_.emplace(widening, instances_at(widening)).first;
    Instances open = listed->second;
    const int64_t state_widening = widens_ ? widening : 0;
    std::erase_if(open.list, [&](const model::InstancePtr& instance) {
      return settled_.contains(instance->parameters);
    });
    // Hunting is for pinned values too, but larger instances keep the windows that they are given.
    open.pinned = home_.instances().pinned;
    open.whole = false;
    ClaimSearch wider(context_, question_, std::move(open));
    if (!wider.instances().faulty.empty() && wider.finding().verdict == Verdict::refuted)
      return wider.finding();

    const uint64_t share = effort / std::max<size_t>(wider.entries().size(), 1);
    for (InstanceEntry& item : wider.entries()) {
      Tried& tried = tried_[{item.instance->parameters, state_widening}];
      const bool is_new_ground = widening > 0 && (widens_ || home_entry(item) == nullptr);
      if (is_new_ground)
        search_broadly(wider, item, {.states = std::max(share, kLeastStates), .widening = state_widening},
                       tried, deadline);
      if (item.result.kind == Kind::undecided || item.result.kind == Kind::holds_so_far) {
        search_deeply(item, state_widening, share, tried);
      }
      if (item.result.kind == Kind::refuted) return wider.finding();
      if (item.result.kind != Kind::undecided && item.result.kind != Kind::faulted) report_home(item);
      if (found_at_home_ && home_.finding().verdict == Verdict::proved) return home_.finding();
    }
    if (!checked_ && question_.claim.form != Form::reachable && wider.finding().verdict == Verdict::checked) {
      checked_ = wider.finding();
    }
    return std::nullopt;
  }

  void search_broadly(ClaimSearch& wider, InstanceEntry& item, const Stage& stage, Tried& tried,
                      const Deadline& deadline) {
    if (tried.states > stage.states / 2) return;
    item.history = tried.history;
    const Covered covered = wider.attempt(item, stage, deadline);
    tried.history = item.history;
    tried.states = covered.stop <= Stop::depth && !covered.first_starts ? kNoLimit : stage.states;
    if (covered.stop == Stop::time) tried.states = 0;
    if (tried.states == kNoLimit) tried.witness_effort = kNoLimit;
    const Kind kind = item.result.kind;
    if (kind == Kind::holds || kind == Kind::vacuous || kind == Kind::faulted)
      settled_.insert(item.instance->parameters);
  }

  void search_deeply(InstanceEntry& item, int64_t widening, uint64_t effort, Tried& tried) {
    const auto goal = sought_truth(question_.claim.form);
    const InstanceEntry* at_home = home_entry(item);
    if (!goal || tried.witness_effort > effort / 2 || (at_home && at_home->result.kind == Kind::holds))
      return;
    auto trace =
        find_witness({question_, item.instance, *goal, widening, effort, context_.options.memory_bytes});
    tried.witness_effort = effort;
    if (!trace) return;
    const Enforced enforced(deadline_);  // a play that is found is not given up for this round's limit
    item.stage = {.widening = widening};
    item.result = result_of_witness(question_, std::move(*trace));
    if (item.result.kind == Kind::holds) settled_.insert(item.instance->parameters);
  }

  InstanceEntry* home_entry(const InstanceEntry& item) {
    auto& entries = home_.entries();
    const auto parameters = [](const InstanceEntry& entry) -> const auto& {
      return entry.instance->parameters;
    };
    const auto found = std::ranges::lower_bound(entries, parameters(item), std::less<>(), parameters);
    return found != entries.end() && parameters(*found) == parameters(item) ? &*found : nullptr;
  }

  // `reachable` is borne out instance by instance, so what the hunt finds adds to what the windows held.
  void report_home(const InstanceEntry& item) {
    InstanceEntry* at_home = home_entry(item);
    if (question_.claim.form != Form::reachable || at_home == nullptr ||
        at_home->result.kind >= item.result.kind)
      return;
    *at_home = item;
    home_.set_exercised();
    found_at_home_ = true;
  }

  SearchContext& context_;
  const evidence::Question& question_;
  Deadline deadline_;
  bool widens_;
  ClaimSearch home_;  // the instances within the windows
  bool found_at_home_ = false;
  std::map<int64_t, Instances> instances_;
  std::map<std::pair<model::Values, int64_t>, Tried> tried_;
  std::set<model::Values> settled_;
  std::optional<Finding> checked_;
};

}  // namespace

InstanceResult result_of_witness(const evidence::Question& question, evidence::Trace trace) {
  if (replay::check_counterexample(question, trace).accepted)
    return confirmed(question, InstanceResult::refuted_by(std::move(trace)));
  if (question.claim.form != Form::reachable || !replay::check_witness(question, trace).accepted) return {};
  InstanceResult result{question.claim.count ? Kind::holds_so_far : Kind::holds, {}};
  if (question.claim.count) result.reason = "a shorter way has not been ruled out";
  result.covered.all_starts = false;
  result.covered.reduction = kOnePlay;
  result.trace = std::move(trace);
  return result;
}

Finding hunt_beyond_windows(SearchContext& context, const evidence::Question& question,
                            const Deadline& deadline) {
  return Hunt(context, question, deadline).run();
}

}  // namespace pagoda::search
