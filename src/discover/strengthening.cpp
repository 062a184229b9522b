// Adds lemmas until a claim that the prover has failed on is decided. It keeps the states that must be ruled out,
// and each attempt gets just a cheapest few lemmas that rule out them all.
#include <fmt/core.h>

#include "discover/lemma_search.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kGrowing = 3e6;  // for the guesses of one kind

}  // namespace

class LemmaSearch::Strengthening {
 public:
  Strengthening(LemmaSearch& search, const Conjecture& target, const Term& goal, evidence::Finding finding)
      : search_(search), candidates_(search.candidates()), target_(target), goal_(goal), finding_(std::move(finding)) {
    note_failure({});
    if (!goal) return;
    const bool in_one_instance = target.claim.form == Form::reachable;
    for (const size_t point : sample_goals(search.samples_, goal))
      goals_[in_one_instance ? search.samples_.point(point).instance : 0].push_back(point);
    is_local_ = !goals_.empty() && !search.quantities_.boards().empty() &&
                ignores_most_cells(search.samples_, goal, goals_.rbegin()->second);
    // The claim itself may be what another lemma needs, and then the two are proved together.
    if (!in_one_instance) candidates_.add({{Guess::Kind::holds, negation(goal), 3}});
  }

  // Exact algebra comes before inequalities, and guesses that stand by themselves before those that prop each
  // other up. Early on, several guesses that rule the states out between them do so mostly by chance.
  evidence::Finding run(Family last) {
    const bool has_board = goal_ && std::ranges::any_of(search_.samples_.spec()->variables, has_cells);
    const auto invariants = [&](Family family) {
      return family <= last && grow("invariants", family, [&] { candidates_.grow(family); });
    };
    const auto conditions = [&](Family family) {
      return family <= last && grow("conditions", family, [&] { candidates_.grow_conditions(family); });
    };
    const auto weights = [&](Family family) {
      const std::vector<size_t> goals = goals_.empty() ? failures_ : goals_.rbegin()->second;
      return family <= last && grow("monovariants", family, [&] { candidates_.grow_against(family, goals, goal_); });
    };
    [[maybe_unused]] const bool is_done =
        invariants(Family::plain) || (has_board && invariants(Family::periodic)) || conditions(Family::plain) ||
        (!has_board && invariants(Family::periodic)) || invariants(Family::shaped) || conditions(Family::shaped) ||
        weights(Family::plain) || (has_endless_array(*search_.samples_.spec()) && weights(Family::periodic)) ||
        exclude(true, any_number, 6) || weights(Family::shaped) || invariants(Family::tabulated) ||
        exclude(false, any_number, has_board ? 3 : 12) || weights(Family::periodic) || weights(Family::tabulated) ||
        exclude(false, any_number, 12) || try_blindly();
    return finding_;
  }

 private:
  static constexpr size_t any_number = 8;

  bool grow(const char* kind, Family family, const std::function<void()>& work) {
    const Work before = spent();
    const size_t known = candidates_.size();
    survives_within(kGrowing, search_.lemmas_.limits().deadline, work);
    search_.lemmas_.log(fmt::format("guessed {} {} {}: {:.0f} work", candidates_.size() - known, name_of(family), kind, spent() - before));
    return candidates_.size() > known && exclude(true, 2, 3);
  }

  // False if the prover shows no state that the lemmas allow.
  bool note_failure(const Group& lemmas) {
    const std::vector<size_t> step = search_.failed_step(finding_);
    const auto rules_out = [&](Candidate* one) { return candidates_.fails_at(*one, step.front()); };
    if (step.empty() || std::ranges::any_of(lemmas, rules_out)) return false;
    failures_.push_back(step.front());
    return true;
  }

  // The cells that a goal leaves free can give a colouring any value, so it rules out samples only by chance.
  Group cover(const std::vector<size_t>& points, bool inductive_only, size_t most) {
    Group chosen = candidates_.cover(points, inductive_only, [&](const Candidate& one) {
      return one.kind != Guess::Kind::holds && !(is_local_ && one.kind == Guess::Kind::colouring);
    });
    const auto is_the_same = [&](const Group& earlier) { return std::ranges::is_permutation(earlier, chosen); };
    return chosen.size() > most || std::ranges::any_of(tried_, is_the_same) ? Group{} : chosen;
  }

  // Lemmas that imply the claim, or else that make it inductive.
  Group choose(bool inductive_only, size_t most) {
    const bool in_one_instance = target_.claim.form == Form::reachable;
    for (auto [instance, points] : goals_) {
      if (!in_one_instance) append(points, failures_);
      if (Group chosen = cover(points, inductive_only, most); !chosen.empty()) return chosen;
    }
    return cover(failures_, inductive_only, most);
  }

  bool retry(const Group& lemmas) {
    tried_.push_back(lemmas);
    finding_ = search_.lemmas_.attempt(search_.using_only(target_, lemmas));
    return is_decided(finding_);
  }

  bool exclude(bool inductive_only, size_t most, int rounds) {
    for (; rounds > 0; --rounds) {
      const Group chosen = choose(inductive_only, most);
      if (chosen.empty()) break;
      if (!search_.secure(chosen)) continue;
      if (retry(chosen)) return true;
      if (!note_failure(chosen)) look_past(chosen);
    }
    return false;
  }

  // The prover could not tell whether these lemmas are enough, so the samples are asked.
  void look_past(const Group& lemmas) {
    const std::vector<size_t> more = goal_ ? sample_goals(search_.samples_, conjunction({goal_, conjunction_of(lemmas)})) : std::vector<size_t>{};
    if (goals_.size() == 1) append(goals_.begin()->second, more);
    for (Candidate* one : more.empty() ? lemmas : Group{}) one->cost += 2;
  }

  // Where the prover cannot show a failing step, the likeliest guesses are all proved.
  bool try_blindly() {
    const std::vector<Edge> strays = spread(search_.samples_.stray_moves(), 60);
    const auto is_promising = [&](Candidate& one) {
      if (one.kind == Guess::Kind::pagoda || one.kind == Guess::Kind::ending) return true;
      const auto excludes = [&](const Edge& edge) { return candidates_.fails_at(one, edge.from); };
      return one.kind != Guess::Kind::holds && !one.is_loose &&
             one.cost <= (one.kind == Guess::Kind::bound ? 5 : 8) &&
             (one.form == Form::invariant || std::ranges::any_of(strays, excludes));
    };
    int left = 6;
    for (Candidate* one : candidates_.open(is_promising)) {
      if (!candidates_.looks_inductive(*one) || !candidates_.is_borne_out(*one)) continue;
      if (!is_proved(search_.establish(*one))) one->cost += 4;
      if (--left == 0) break;
    }
    return retry(candidates_.with_status(Candidate::Status::proved));
  }

  LemmaSearch& search_;
  Candidates& candidates_;
  const Conjecture& target_;
  const Term& goal_;
  evidence::Finding finding_;
  bool is_local_ = false;
  std::vector<size_t> failures_;                 // states from which a proof has failed
  std::map<size_t, std::vector<size_t>> goals_;  // ruling out any one list of them is enough
  std::vector<Group> tried_;
};

evidence::Finding LemmaSearch::pursue(const Conjecture& target, Family last, const Term& goal) {
  evidence::Finding finding = lemmas_.attempt(target);
  if (is_decided(finding) || has_no_samples()) return finding;
  return Strengthening(*this, target, goal, std::move(finding)).run(last);
}

}  // namespace pagoda::discover
