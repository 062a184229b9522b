#include "check/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <future>
#include <mutex>

#include "check/audit.hpp"
#include "model/describe.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::check {
namespace {

using evidence::Finding;
using model::Verdict;

constexpr double kGlanceSeconds = 2;
// Once one engine has decided, the other goes on until this long after the start, as a check on it.
constexpr double kCrossCheckSeconds = 0.02;
// A proof explains more than an exhausted search, and a search's trace is the shortest: each is worth a wait.
constexpr double kPreferredWaitSeconds = 0.4;
constexpr double kPatientWaitSeconds = 2;
// Time spent on bettering a claim that is checked and expects no more.
constexpr double kBetteringSeconds = 2;
// A play that is too long to unroll in this time is likelier to be found with a discovered monovariant.
constexpr double kUnrollingBeforePruningSeconds = 2;
// How long a full proof may take before discovery has its turn.
constexpr double kSecondTrySeconds = 8;
// Guessing has no natural end, so it has one even with no timeout.
constexpr double kGuessingSecondsWithNoTimeout = 120;

// An engine that cannot go on has found nothing.
template <class Work>
Finding or_unknown(const Work& work) {
  Finding nothing;
  try {
    return work();
  } catch (const Unsupported& obstacle) {
    nothing.reason = obstacle.what();
  } catch (const std::bad_alloc&) {
    nothing.reason = "memory ran out";
  }
  return nothing;
}

Deadline share_of(const Deadline& deadline, double fraction) {
  return deadline.within(deadline.seconds_left() * fraction);
}

Deadline guessing_share_of(const Deadline& deadline, double fraction) {
  const double left = deadline.seconds_left();
  return deadline.within(fraction * (std::isinf(left) ? kGuessingSecondsWithNoTimeout : left));
}

void add_notes(Finding& finding, const std::vector<evidence::Note>& notes) {
  for (const evidence::Note& note : notes) {
    // A hint that fails on a real play says more than one that fails in a state that may be unreachable.
    const bool known =
        std::any_of(finding.notes.begin(), finding.notes.end(), [&](const evidence::Note& each) {
          return each.message == note.message ||
                 (each.kind == evidence::Note::Kind::hint_failed && note.trace);
        });
    if (!known) finding.notes.push_back(note);
  }
}

class Race {
 public:
  Race(const evidence::Question& question, size_t claim, Ambition ambition, search::Searcher& searcher,
       const Options& options)
      : question_(question), claim_(claim), ambition_(ambition), searcher_(searcher), options_(options) {
    Deadline deadline = Deadline::after(options.timeout);
    if (ambition == Ambition::glance) deadline = deadline.within(kGlanceSeconds);
    if (ambition == Ambition::lemma) deadline = share_of(deadline, 1.0 / 3);
    search_.deadline = deadline.cancellable();
    proof_.deadline = deadline.cancellable();
  }

  Attempt run() {
    auto searching = launch(search_, options_.uses_search() && ambition_ != Ambition::lemma, &Race::search);
    auto proving = launch(proof_, options_.uses_smt(), &Race::prove);
    referee();
    searching.get();
    proving.get();
    return settle();
  }

 private:
  struct Lane {
    Deadline deadline;
    Finding finding;
    bool warmed_up = false;  // its first, cheapest method is over
    bool done = false;
    bool failed = false;
  };

  template <class Change>
  void update(const Change& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  template <class Condition>
  void await(const Deadline& deadline, const Condition& condition) {
    std::unique_lock lock(mutex_);
    while (!condition() && !deadline.expired()) changed_.wait_for(lock, std::chrono::milliseconds(5));
  }

  std::future<void> launch(Lane& lane, bool wanted, void (Race::*work)()) {
    return std::async(std::launch::async, [this, &lane, wanted, work] {
      try {
        if (wanted) (this->*work)();
      } catch (...) {
        update([&] { lane.warmed_up = lane.done = lane.failed = true; });
        throw;
      }
      update([&] { lane.warmed_up = lane.done = true; });
    });
  }

  bool expects_play() const {
    const model::Claim& claim = question_.claim;
    return (claim.expected == Verdict::refuted) != (claim.form == model::Form::reachable);
  }

  // False if its time ran out first.
  bool search_windows(double share) {
    const Deadline deadline = share_of(search_.deadline, share);
    const Finding within = or_unknown([&] { return searcher_.decide(question_, deadline); });
    update([&] {
      if (within.verdict != Verdict::unknown || !search_.warmed_up) search_.finding = within;
      search_.warmed_up = true;
    });
    return is_decided(within) || !deadline.expired();
  }

  void search() {
    // A long play is found sooner depth first than by searching large windows to the end.
    const bool may_hunt_early = ambition_ == Ambition::full && expects_play() && !question_.claim.count;
    if (!search_windows(may_hunt_early ? 0.2 : 0.95) && may_hunt_early) {
      if (hunt(0.4)) return;
      search_windows(0.95);
    }
    if (is_decided(search_.finding) || ambition_ != Ambition::full) return;
    // A hunt would only take the processor from a proof that is about to succeed.
    if (!expects_play()) await(search_.deadline, [&] { return proof_.warmed_up; });
    hunt(expects_play() ? 1 : 0.3);
  }

  bool hunt(double share) {
    const Finding beyond =
        or_unknown([&] { return searcher_.hunt(question_, guessing_share_of(search_.deadline, share)); });
    update([&] {
      const bool first_case =
          search_.finding.verdict == Verdict::unknown && beyond.verdict == Verdict::checked;
      const bool witnessed =
          beyond.verdict == Verdict::checked && question_.claim.form == model::Form::reachable;
      if (is_decided(beyond) || first_case || witnessed) search_.finding = beyond;
    });
    return is_decided(beyond);
  }

  // Keeps a decision, or else the first account of what is in the way that was not cut short.
  bool record(const Finding& finding, bool explains) {
    update([&] {
      if (is_decided(finding) ||
          (explains && (proof_.finding.reason.empty() || !proof_.deadline.expired()))) {
        proof_.finding = finding;
      }
    });
    return is_decided(finding);
  }

  bool attempt_proof(prove::Options::Effort effort, const Deadline& deadline) {
    prove::Options options = options_.prove;
    options.effort = effort;
    return record(or_unknown([&] { return prove::prove(question_, options, deadline); }), true);
  }

  bool attempt_unrolling(const Deadline& deadline) {
    return record(or_unknown([&] { return prove::unroll(question_, options_.prove, deadline); }), false);
  }

  bool attempt_discovery(double share) {
    if (!options_.discover) return false;
    const Deadline deadline = guessing_share_of(proof_.deadline, share);
    discover::Outcome outcome;
    const Finding finding = or_unknown([&] {
      search::Searcher own(options_.search);
      outcome = discover::assist(question_, claim_, own, options_.prove, deadline);
      return outcome.finding;
    });
    if (is_decided(finding)) discovery_ = std::move(outcome);
    return record(finding, false);
  }

  // A claim about single moves seldom needs a lemma, unless the prover has shown a move that breaks it.
  bool may_only_lack_time() const {
    const auto asks_for_lemma = [](const evidence::Note& note) {
      return note.kind == evidence::Note::Kind::advice;
    };
    return rules::is_about_moves(question_.claim.form) && !expects_play() &&
           std::none_of(proof_.finding.notes.begin(), proof_.finding.notes.end(), asks_for_lemma);
  }

  void prove() {
    using Effort = prove::Options::Effort;
    if (attempt_proof(Effort::quick, share_of(proof_.deadline, ambition_ == Ambition::glance ? 1 : 0.25)))
      return;
    if (ambition_ == Ambition::glance) return;
    const model::Hints& hints = question_.claim.hints;
    const bool is_guided = !hints.lemmas.empty() || hints.keeping || !hints.measure.empty();
    const bool proves_first = ambition_ == Ambition::lemma || (is_guided && !expects_play());
    // If nothing but time has stopped the claim's own hints, they are a better bet than any guess.
    const bool hints_look_right = proof_.finding.notes.empty();
    if (proves_first && attempt_proof(Effort::full, share_of(proof_.deadline, hints_look_right ? 0.95 : 0.6)))
      return;
    if (!proves_first && may_only_lack_time() &&
        attempt_proof(Effort::full, share_of(proof_.deadline, 0.3).within(kSecondTrySeconds))) {
      return;
    }
    update([&] { proof_.warmed_up = true; });
    if (ambition_ == Ambition::lemma) return;
    await(proof_.deadline.within(kPreferredWaitSeconds), [&] { return search_.warmed_up; });
    await(proof_.deadline, [&] { return !is_decided(search_.finding); });
    Deadline first_unrolling = guessing_share_of(proof_.deadline, 0.3);
    if (options_.discover && question_.claim.form == model::Form::reachable)
      first_unrolling = first_unrolling.within(kUnrollingBeforePruningSeconds);
    if (proof_.deadline.expired() || (expects_play() && attempt_unrolling(first_unrolling))) return;
    if (attempt_discovery(0.6) ||
        (!proves_first && attempt_proof(Effort::full, share_of(proof_.deadline, 0.7)))) {
      return;
    }
    attempt_unrolling(guessing_share_of(proof_.deadline, expects_play() ? 1 : 0.3));
  }

  // How long after the start the lanes may still run, given what is known now.
  double allowance() {
    const double wait = options_.patient ? kPatientWaitSeconds : kPreferredWaitSeconds;
    const Verdict by_search = search_.finding.verdict;
    if (search_.failed || proof_.failed) return 0;
    if (proof_.finding.verdict == Verdict::proved) return kCrossCheckSeconds;
    if (proof_.finding.verdict == Verdict::refuted) return search_.warmed_up && !options_.patient ? 0 : wait;
    if (by_search == Verdict::refuted) return kCrossCheckSeconds;
    if (by_search == Verdict::proved) return proof_.warmed_up ? 0 : wait;
    if (by_search == Verdict::checked && question_.claim.expected == Verdict::checked) {
      return kBetteringSeconds * (options_.patient ? 2 : 1);
    }
    return std::numeric_limits<double>::infinity();
  }

  void referee() {
    await(Deadline(), [&] { return (search_.done && proof_.done) || clock_.seconds() >= allowance(); });
    search_.deadline.cancel();
    proof_.deadline.cancel();
  }

  // A proof that the checker has not confirmed counts for nothing.
  bool passes_audit() {
    try {
      search::Searcher own(options_.search);
      evidence::Question question = question_;
      if (discovery_) {
        question = audit_lemmas(question_, *discovery_, own, options_);
        question.claim.hints = question.spec->claims[claim_].hints;
      }
      audit(question, proof_.finding, own, options_);
      return true;
    } catch (const Unsupported& obstacle) {
      proof_.finding = {};
      proof_.finding.reason = std::string("a proof was found, but not confirmed: ") + obstacle.what();
      return false;
    }
  }

  Attempt settle() {
    const Finding& searched = search_.finding;
    const Finding& proved = proof_.finding;
    if (is_decided(searched) && is_decided(proved) && searched.verdict != proved.verdict) {
      throw InternalError(fmt::format("the engines disagree on {}: search says {} ({}), the prover says {}",
                                      question_.claim.name, model::name_of(searched.verdict), searched.reason,
                                      model::name_of(proved.verdict)));
    }
    const bool search_has_play =
        searched.verdict == Verdict::refuted || (is_decided(searched) && searched.trace);
    if (is_decided(proved) && !search_has_play && passes_audit()) {
      Attempt attempt{proved, std::move(discovery_)};
      std::copy_if(searched.notes.begin(), searched.notes.end(), std::back_inserter(attempt.finding.notes),
                   [](const evidence::Note& note) { return note.kind != evidence::Note::Kind::advice; });
      return attempt;
    }
    Finding finding = searched;
    if (!is_decided(finding)) {
      if (!proved.reason.empty() && proved.reason != finding.reason) {
        finding.reason = finding.reason.empty() ? proved.reason : proved.reason + "; " + finding.reason;
      }
      add_notes(finding, proved.notes);
    }
    return {std::move(finding), std::nullopt};
  }

  const evidence::Question& question_;
  size_t claim_;
  Ambition ambition_;
  search::Searcher& searcher_;
  const Options& options_;
  Stopwatch clock_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Lane search_;
  Lane proof_;
  std::optional<discover::Outcome> discovery_;
};

}  // namespace

Attempt race(const evidence::Question& question, size_t claim, Ambition ambition, search::Searcher& searcher,
             const Options& options) {
  return Race(question, claim, ambition, searcher, options).run();
}

}  // namespace pagoda::check
