// The search of a compound claim and its parts get work in rounds, and the first to settle it wins.
#include "check/compound.hpp"

#include <fmt/core.h>

#include <deque>

#include "certificate/parts.hpp"
#include "check/portfolio.hpp"
#include "check/strand.hpp"
#include "search/whole_scope.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

using evidence::Finding;
using evidence::PartResult;
using model::Verdict;

// For the better bet, before the next begins beside it.
constexpr Work kHeadStart = 3e6;

class CompoundChecker {
 public:
  CompoundChecker(const Task& task, const PartChecker& check_part, const Deadline& deadline,
                  evidence::ClaimResult& result)
      : task_(task),
        deadline_(deadline),
        result_(result),
        parts_(parts::parts_of(*task.question.spec, task.claim)),
        attempts_(parts_.size()) {
    search_.emplace(deadline, [this](const Deadline& end) { search(Purpose::full, end); });
    for (size_t i = 0; i < parts_.size(); ++i) {
      attempts_[i].strand.emplace(deadline, [this, i, &check_part](const Deadline& end) {
        const parts::Part& part = parts_[i];
        attempts_[i].result = {part.name, part.meaning, part.spec->claims.size() - 1, check_part(part, end)};
      });
    }
  }

  Finding decide() {
    // A small game is left to the search, which tells a wrong claim the true figure.
    const double share = share_of_search();
    if (share > 1) {
      search_->advance(kHeadStart);
    } else {
      search(Purpose::glance, deadline_);
    }
    for (Work work = tuning::kFirstRound; !is_settled() && play_round(work, share);)
      work = std::min(2 * work, tuning::kLongestRound);
    // Each that the end of the run cut short says how far it came.
    if (!is_settled()) search_->finish();
    for (size_t i = 0; i < parts_.size() && !is_settled(); ++i) {
      if (!is_live(i) || attempts_[i].strand->spent() == 0) continue;
      attempts_[i].strand->finish();
      take_part(i);
    }
    if (is_decided(by_parts_)) return by_parts_;
    if (is_decided(searched_)) {
      result_.parts.clear();
    } else {
      explain();
    }
    return searched_;
  }

 private:
  struct Attempt {
    PartResult result;  // written by the strand
    bool is_taken = false;
    std::optional<Strand> strand;  // none once it has ended, or is of no more use
  };

  bool is_settled() const { return is_decided(searched_) || is_decided(by_parts_); }
  bool is_live(size_t part) const { return attempts_[part].strand.has_value(); }
  bool is_proved(size_t part) const {
    const evidence::ClaimResult* found = attempts_[part].is_taken ? attempts_[part].result.find() : nullptr;
    return found != nullptr && found->finding.verdict == Verdict::proved;
  }

  void search(Purpose purpose, const Deadline& deadline) {
    if (!task_.options.uses(Engine::search) || deadline.expired()) return;
    Options options = task_.options;
    options.engine = Engine::search;
    Finding found = run_portfolio({task_.question, task_.claim, purpose, options, task_.searcher}, deadline,
                                  result_.effort)
                        .finding;
    if (found.verdict != Verdict::unknown || searched_.verdict == Verdict::unknown)
      searched_ = std::move(found);
  }

  // Beside the first way to meet a need, whose share is 1.
  double share_of_search() const {
    using model::Form;
    const model::Claim& claim = task_.question.claim;
    if (parts_.empty() || claim.expected == Verdict::checked) return 16;
    if (!search::has_finite_scope(task_.question, deadline_.limited_to(tuning::kHeadStartOfSearch)))
      return claim.expected == Verdict::refuted ? 0.5 : 0.25;
    // The parts of these forms add to the state, or search it twice.
    return is_in(claim.form, std::vector{Form::value, Form::longest, Form::cheapest, Form::plays}) ? 16 : 1;
  }

  // The ways to meet a need begin one after another. Those with no need begin last.
  double share_of_part(size_t part) const {
    double share = 1;
    for (size_t other = 0; other < part; ++other) {
      const bool is_before = parts_[other].need == parts_[part].need || parts_[part].need.empty();
      if (!is_live(other) || !is_before) continue;
      if (attempts_[other].strand->spent() < kHeadStart) return 0;
      share /= 2;
    }
    return share;
  }

  // False once nothing is left to try, or the run is over.
  bool play_round(Work work, double share_of_search) {
    bool goes_on = false;
    for (size_t i = 0; i < parts_.size() && !is_settled() && !deadline_.expired(); ++i) {
      if (!is_live(i)) continue;
      goes_on = true;
      if (attempts_[i].strand->advance(share_of_part(i) * work)) take_part(i);
    }
    if (is_settled() || deadline_.expired()) return false;
    return !search_->advance(share_of_search * work) || goes_on;
  }

  void take_part(size_t part) {
    Attempt& attempt = attempts_[part];
    attempt.strand.reset();
    attempt.is_taken = true;
    if (const auto& faults = attempt.result.result.internal_faults; !faults.empty())
      throw InternalError(faults.front());
    note_effort(attempt.result);
    if (!parts_[part].need.empty()) drop_useless_parts(parts_[part].need, is_proved(part));
    result_.parts.clear();
    for (const Attempt& each : attempts_) {
      if (each.is_taken) result_.parts.push_back(each.result);
    }
    by_parts_ = certificate::finding_of_parts(task_.question, parts_, result_.parts);
  }

  // Once a need cannot be met, only a part that may refute the claim is of use.
  void drop_useless_parts(const std::string& need, bool is_met) {
    bool may_be_met = is_met;
    for (size_t i = 0; i < parts_.size(); ++i)
      may_be_met = may_be_met || (is_live(i) && parts_[i].need == need);
    for (size_t i = 0; i < parts_.size(); ++i) {
      if ((is_met && parts_[i].need == need) || (!may_be_met && !parts_[i].follows && !deadline_.expired()))
        attempts_[i].strand.reset();
    }
  }

  void note_effort(const PartResult& part) {
    if (part.find() == nullptr) return;
    for (evidence::Effort::Method method : part.find()->effort.methods) {
      method.name = part.name + ": " + method.name;
      result_.effort.methods.push_back(std::move(method));
    }
    append(result_.effort.searches, part.find()->effort.searches);
  }

  // Keeps one part for each need: the one that met it, or else the first that was not refuted.
  void explain() {
    const auto rank = [](const PartResult& part) {
      const Verdict verdict = part.find() == nullptr ? Verdict::refuted : part.find()->finding.verdict;
      return verdict == Verdict::proved ? 0 : verdict == Verdict::refuted ? 2 : 1;
    };
    const auto need_of = [&](const PartResult& part) {
      return std::ranges::find(parts_, part.name, &parts::Part::name)->need;
    };
    std::vector<PartResult> kept;
    for (PartResult& part : result_.parts) {
      if (need_of(part).empty()) continue;
      if (kept.empty() || need_of(kept.back()) != need_of(part)) {
        kept.push_back(std::move(part));
      } else if (rank(part) < rank(kept.back())) {
        kept.back() = std::move(part);
      }
    }
    result_.parts = std::move(kept);
    const auto open =
        std::ranges::find_if(result_.parts, [&](const PartResult& part) { return rank(part) > 0; });
    if (open == result_.parts.end()) {
      if (searched_.reason.empty()) searched_.reason = "only search decides this claim";
      return;
    }
    searched_.reason = fmt::format("it is not proved that {}{}{}", open->meaning,
                                   searched_.reason.empty() ? "" : "; ", searched_.reason);
    if (open->find() != nullptr) searched_.obstacle = open->find()->finding.obstacle;
  }

  const Task& task_;
  const Deadline& deadline_;
  evidence::ClaimResult& result_;
  std::vector<parts::Part> parts_;
  Finding searched_;  // written by its strand
  Finding by_parts_;
  std::deque<Attempt> attempts_;  // one for each part
  std::optional<Strand> search_;
};

}  // namespace

Finding decide_compound(const Task& task, const PartChecker& check_part, const Deadline& deadline,
                        evidence::ClaimResult& result) {
  result.parts.clear();
  return CompoundChecker(task, check_part, deadline, result).decide();
}

}  // namespace pagoda::check
