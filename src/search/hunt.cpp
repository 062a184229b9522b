#include "search/hunt.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "replay/replay.hpp"
#include "search/window_use.hpp"
#include "search/witness.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

using evidence::Finding;
using Kind = Ruling::Kind;
using model::Form;
using model::Verdict;

constexpr int kRounds = 10;
constexpr uint64_t kFirstRoundStates = 4'000;  // for each widening; every round doubles it
constexpr uint64_t kLeastStates = 48;
constexpr uint64_t kStatesInWindows = 40'000;
constexpr size_t kMostHuntedInstances = 2'000;

// What the subject is at the end of a play that settles the claim; none if no one play can.
std::optional<bool> goal_of(const model::Claim& claim) {
  if (claim.form == Form::always) return false;
  if (claim.form == Form::never || claim.form == Form::reachable) return true;
  return std::nullopt;
}

class Hunt {
 public:
  Hunt(const Workshop& workshop, const evidence::Question& question, const Deadline& deadline)
      : workshop_(workshop),
        question_(question),
        deadline_(deadline),
        widens_(can_widen(*question.spec)),
        home_(workshop, question, instances_at(0, deadline)) {}

  Finding run() {
    if (question_.claim.form == Form::reachable) home_.search(deadline_, kStatesInWindows / 8);
    for (int round = 0; round < kRounds && !deadline_.expired(); ++round) {
      const uint64_t effort = kFirstRoundStates << round;
      if (auto found = play_round(
              effort, std::min<int64_t>(int64_t{8} << (2 * round), widest_widening(*question_.spec)))) {
        return *found;
      }
    }
    const Finding at_home = home_.finding();
    if (question_.claim.form == Form::reachable && found_at_home_) return at_home;
    return checked_.value_or(Finding{});
  }

 private:
  // What has been tried on one instance with one widening.
  struct Tried {
    uint64_t states = 0;
    uint64_t witness_effort = 0;
    Pace pace;
  };

  Instances instances_at(int64_t widening, const Deadline& deadline) const {
    const size_t most = widening == 0 ? kMostInstances : kMostHuntedInstances;
    return instances_of(question_.spec, {question_.settings, question_.claim.restriction, widening, most},
                        deadline);
  }

  std::optional<Finding> play_round(uint64_t effort, int64_t widest) {
    for (int64_t widening = 0; widening <= widest; widening += std::max<int64_t>(1, widening / 2)) {
      try {
        if (auto found = try_widening(
                widening, effort, deadline_.limited_to(tuning::kHuntedState * static_cast<Work>(effort)))) {
          return found;
        }
      } catch (const OutOfTime&) {
        if (deadline_.expired() || ++slow_widenings_ > 2) break;
      }
      if (!widens_ && home_.instances().whole) break;
    }
    slow_widenings_ = 0;
    return std::nullopt;
  }

  std::optional<Finding> try_widening(int64_t widening, uint64_t effort, const Deadline& deadline) {
    auto listed = instances_.find(widening);
    if (listed == instances_.end())
      listed = instances_.emplace(widening, instances_at(widening, deadline)).first;
    Instances open = listed->second;
    const int64_t state_widening = widens_ ? widening : 0;
    std::erase_if(open.list, [&](const model::InstancePtr& instance) {
      return settled_.contains(instance->parameters);
    });
    // Hunting is for pinned values too, but larger instances keep the windows that they are given.
    open.pinned = home_.instances().pinned;
    open.whole = false;
    Docket docket(workshop_, question_, std::move(open));
    if (!docket.instances().faulty.empty() && docket.finding().verdict == Verdict::refuted)
      return docket.finding();

    const uint64_t share = effort / std::max<size_t>(docket.cases().size(), 1);
    for (Case& item : docket.cases()) {
      Tried& tried = tried_[{item.instance->parameters, state_widening}];
      const bool is_new_ground = widening > 0 && (widens_ || home_case(item) == nullptr);
      if (is_new_ground)
        search_broadly(docket, item, {.states = std::max(share, kLeastStates), .widening = state_widening},
                       tried, deadline);
      if (item.ruling.kind == Kind::undecided || item.ruling.kind == Kind::holds_so_far) {
        search_deeply(item, state_widening, share, tried, deadline);
      }
      if (item.ruling.kind == Kind::refuted) return docket.finding();
      if (item.ruling.kind != Kind::undecided && item.ruling.kind != Kind::faulted) report_home(item);
      if (found_at_home_ && home_.finding().verdict == Verdict::proved) return home_.finding();
    }
    if (!checked_ && question_.claim.form != Form::reachable &&
        docket.finding().verdict == Verdict::checked) {
      checked_ = docket.finding();
    }
    return std::nullopt;
  }

  void search_broadly(Docket& docket, Case& item, const Stage& stage, Tried& tried,
                      const Deadline& deadline) {
    if (tried.states > stage.states / 2) return;
    item.pace = tried.pace;
    const Covered covered = docket.attempt(item, stage, deadline);
    tried.pace = item.pace;
    tried.states = covered.stop <= Stop::depth && !covered.first_starts ? kNoLimit : stage.states;
    if (covered.stop == Stop::time) tried.states = 0;
    if (tried.states == kNoLimit) tried.witness_effort = kNoLimit;
    const Kind kind = item.ruling.kind;
    if (kind == Kind::holds || kind == Kind::vacuous || kind == Kind::faulted)
      settled_.insert(item.instance->parameters);
  }

  void search_deeply(Case& item, int64_t widening, uint64_t effort, Tried& tried, const Deadline& deadline) {
    const auto goal = goal_of(question_.claim);
    const Case* at_home = home_case(item);
    if (!goal || tried.witness_effort > effort / 2 || (at_home && at_home->ruling.kind == Kind::holds))
      return;
    auto trace = find_witness({question_, item.instance, *goal, widening, effort}, deadline);
    tried.witness_effort = effort;
    if (!trace) return;
    item.stage = {.widening = widening};
    item.ruling = ruling_on_witness(question_, std::move(*trace));
    if (item.ruling.kind == Kind::holds) settled_.insert(item.instance->parameters);
  }

  Case* home_case(const Case& item) {
    auto& cases = home_.cases();
    const auto found = std::lower_bound(cases.begin(), cases.end(), item, [](const Case& a, const Case& b) {
      return a.instance->parameters < b.instance->parameters;
    });
    return found != cases.end() && found->instance->parameters == item.instance->parameters ? &*found
                                                                                            : nullptr;
  }

  // `reachable` is borne out instance by instance, so what the hunt finds adds to what the windows held.
  void report_home(const Case& item) {
    Case* at_home = home_case(item);
    if (question_.claim.form != Form::reachable || at_home == nullptr ||
        at_home->ruling.kind >= item.ruling.kind)
      return;
    *at_home = item;
    found_at_home_ = true;
  }

  Workshop workshop_;
  const evidence::Question& question_;
  Deadline deadline_;
  bool widens_;
  Docket home_;  // the instances within the windows
  bool found_at_home_ = false;
  int slow_widenings_ = 0;
  std::map<int64_t, Instances> instances_;
  std::map<std::pair<model::Values, int64_t>, Tried> tried_;
  std::set<model::Values> settled_;
  std::optional<Finding> checked_;
};

}  // namespace

Ruling ruling_on_witness(const evidence::Question& question, evidence::Trace trace) {
  if (replay::check_counterexample(question, trace).accepted)
    return confirmed(question, Ruling::refuted_by(std::move(trace)));
  if (question.claim.form != Form::reachable || !replay::check_witness(question, trace).accepted) return {};
  Ruling ruling{question.claim.count ? Kind::holds_so_far : Kind::holds, {}};
  if (question.claim.count) ruling.reason = "a shorter way has not been ruled out";
  ruling.covered.all_starts = false;
  ruling.covered.reduction = kOnePlay;
  ruling.trace = std::move(trace);
  return ruling;
}

Finding hunt_beyond_windows(const Workshop& workshop, const evidence::Question& question,
                            const Deadline& deadline) {
  return Hunt(workshop, question, deadline).run();
}

}  // namespace pagoda::search
