#include "discover/lemma_search.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using Status = Candidate::Status;

constexpr size_t largest_group = 9;
constexpr size_t most_rounds = 40;
constexpr size_t most_breaches = 16;
constexpr int dearer_helper = 8;

const char* lemma_name(Guess::Kind kind) {
  switch (kind) {
    case Guess::Kind::conserved: return "conserved";
    case Guess::Kind::parity: return "parity";
    case Guess::Kind::residue: return "residue";
    case Guess::Kind::colouring: return "colouring";
    case Guess::Kind::monovariant: return "monovariant";
    case Guess::Kind::pagoda: return "pagoda";
    case Guess::Kind::multiple: return "multiple";
    case Guess::Kind::bound: return "bound";
    case Guess::Kind::values: return "values";
    case Guess::Kind::residues: return "residues";
    case Guess::Kind::equation: return "equation";
    case Guess::Kind::condition: return "condition";
    case Guess::Kind::either: return "either";
    case Guess::Kind::every_cell: return "every_cell";
    case Guess::Kind::ending: return "ending";
    case Guess::Kind::holds: break;
  }
  return "holds";
}

auto has(Status status) {
  return [status](const Candidate* candidate) { return candidate->status == status; };
}

}  // namespace

// Adds lemmas until a claim that the prover has failed on is decided.
class LemmaSearch::Strengthening {
 public:
  Strengthening(LemmaSearch& search, const Conjecture& target, const Term& goal, Finding finding)
      : search_(search),
        candidates_(search.candidates()),
        target_(target),
        goal_(goal),
        finding_(std::move(finding)),
        lemmas_tried_(search.lemmas_.size()),
        failed_step_(search.failed_step(finding_)) {
    if (!goal) return;
    const bool in_one_instance = target.claim.form == Form::reachable;
    for (const size_t point : sample_goals(search.samples_, goal))
      goals_[in_one_instance ? search.samples_.point(point).instance : 0].push_back(point);
    is_local_ = !goals_.empty() && !search.quantities_.boards().empty() &&
                ignores_most_cells(search.samples_, goal, goals_.rbegin()->second);
    // The claim itself may be what another lemma needs, and then the two are proved together.
    if (!in_one_instance) candidates_.add({{Guess::Kind::holds, negation(goal), 3}});
  }

  // On a board, a weighted sum is the likeliest argument. Otherwise the plain guesses come first, even those
  // that must prop each other up, and then the richer ones that look inductive by themselves.
  Finding run(Family last) {
    const bool has_board = std::ranges::any_of(search_.samples_.spec()->variables, has_cells);
    const bool done = (has_board && goal_ && (weigh(Family::plain) || weigh(Family::periodic))) ||
                      try_family(Family::plain) || (!has_board && exclude(false, 2));
    for (const Family family : {Family::periodic, Family::shaped}) {
      if (done || (family <= last && try_family(family))) return finding_;
    }
    if (exclude(false, 8) || (last == Family::tabulated && try_family(last))) return finding_;
    try_blindly();
    return finding_;
  }

 private:
  bool weigh(Family family) {
    if (!weighed_.insert(family).second) return false;
    candidates_.grow(family);
    if (exclude_goals(true) || !goal_) return is_decided(finding_);
    candidates_.grow_against(
        family, goals_.empty() ? std::vector<size_t>{} : unexcluded(goals_.rbegin()->second), goal_);
    return exclude_goals(true);
  }

  bool try_family(Family family) {
    if (family == Family::plain) candidates_.grow_conditions(family);
    if (weigh(family)) return true;
    candidates_.grow_conditions(family);
    return exclude(true, 6) || (failed_step_.empty() && try_blindly());
  }

  bool retry() {
    if (std::exchange(lemmas_tried_, search_.lemmas_.size()) == search_.lemmas_.size()) return false;
    finding_ = search_.lemmas_.attempt(target_);
    if (!is_decided(finding_)) failed_step_ = search_.failed_step(finding_);
    return is_decided(finding_);
  }

  std::vector<size_t> unexcluded(std::vector<size_t> points) {
    std::erase_if(points, [&](size_t point) { return candidates_.is_excluded(point); });
    return points;
  }

  // The cells that a goal leaves free can give a colouring any value, so it rules out samples only by chance.
  Group cover(const std::vector<size_t>& points, bool inductive_only) {
    return candidates_.cover(points, inductive_only, [&](const Candidate& one) {
      return one.kind != Guess::Kind::holds && !(is_local_ && one.kind == Guess::Kind::colouring);
    });
  }

  bool exclude_goals(bool inductive_only) {
    int chances = 3;
    for (const auto& [instance, goals] : goals_) {
      for (; chances > 0; --chances) {
        const Group chosen = cover(unexcluded(goals), inductive_only);
        if (chosen.empty()) break;
        if (search_.secure(chosen) && retry()) return true;
      }
    }
    return false;
  }

  // The goals, and then the state from which each attempt fails.
  bool exclude(bool inductive_only, int rounds) {
    if (exclude_goals(inductive_only)) return true;
    for (int round = 0; round < rounds && !failed_step_.empty(); ++round) {
      const Group chosen = cover({failed_step_.front()}, inductive_only);
      if (chosen.empty()) break;
      search_.secure(chosen);
      if (retry()) return true;
    }
    return false;
  }

  // The prover often cannot show where a step with sums fails. Then the likeliest guesses are all proved.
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
      if (!candidates_.looks_inductive(*one)) continue;
      if (!is_proved(search_.establish(*one))) one->cost += 4;
      if (--left == 0) break;
    }
    return retry();
  }

  LemmaSearch& search_;
  Candidates& candidates_;
  const Conjecture& target_;
  const Term& goal_;
  Finding finding_;
  size_t lemmas_tried_;
  bool is_local_ = false;
  std::set<Family> weighed_;
  std::vector<size_t> failed_step_;
  std::map<size_t, std::vector<size_t>> goals_;  // ruling out any one list of them is enough
};

LemmaSearch::LemmaSearch(LemmaList& lemmas, const model::Claim& claim, std::optional<Policy> policy)
    : lemmas_(lemmas),
      samples_(lemmas.question(claim), lemmas.limits(), std::move(policy)),
      quantities_(samples_),
      subterms_(subterms_of(*lemmas.spec(), claim)),
      restriction_(claim.restriction ? Term(claim.restriction) : truth(true)) {}

Candidates& LemmaSearch::candidates() {
  return candidates_ ? *candidates_ : candidates_.emplace(quantities_, subterms_);
}

std::vector<size_t> LemmaSearch::failed_step(const Finding& finding) {
  for (const evidence::Note& note : finding.notes) {
    if (note.trace && !note.trace->steps.empty()) return samples_.add_trace(*note.trace, false);
  }
  return {};
}

Finding LemmaSearch::pursue(const Conjecture& target, Family last, const Term& goal) {
  Finding finding = lemmas_.attempt(target);
  if (is_decided(finding) || has_no_samples()) return finding;
  return Strengthening(*this, target, goal, std::move(finding)).run(last);
}

// A play that refutes the conjecture tells against other guesses too.
Finding LemmaSearch::establish(const Conjecture& conjecture, const Group& parts) {
  Finding finding = lemmas_.attempt(conjecture);
  for (Candidate* part : is_proved(finding) ? parts : Group{}) part->status = Status::proved;
  if (finding.verdict != model::Verdict::refuted) return finding;
  if (parts.size() == 1) parts.front()->status = Status::failed;
  if (!finding.trace) return finding;
  for (const size_t point : spread(samples_.add_trace(*finding.trace, true), 20)) {
    for (Candidate* other :
         candidates().open([&](Candidate& one) { return candidates().fails_at(one, point); }))
      other->status = Status::failed;
  }
  return finding;
}

Finding LemmaSearch::establish(Candidate& candidate, bool with_companions) {
  if (!candidates().is_borne_out(candidate)) return {};
  // Bounds are guessed by the dozen; few residues survive the samples by chance.
  const bool is_likely = with_companions &&
                         (!candidate.is_condition() || candidate.kind == Guess::Kind::residues) &&
                         candidates().looks_inductive(candidate);
  // Given its value, a proof has one product to work out, and not the start's as well.
  const bool is_product =
      with_companions && candidate.form == Form::invariant && candidate.subject->fold == Fold::product;
  const Term kept = is_product ? starting_value(quantities_, candidate.subject) : Term();
  const model::Claim claim = claim_of(lemma_name(candidate.kind), kept ? Form::always : candidate.form,
                                      kept ? kept : candidate.subject, restriction_);
  Finding finding = establish({claim, is_likely, candidate.picture}, {&candidate});
  if (!is_proved(finding) || !with_companions || kept) return finding;
  if (candidate.quantity && candidate.quantity.contains(Op::fold)) {
    if (const Term value = starting_value(quantities_, candidate.quantity))
      lemmas_.attempt({claim_of("at_first", Form::initially, value, restriction_), false});
  }
  if (candidate.frontier)
    lemmas_.attempt({claim_of("far_cells_stay", Form::always, candidate.frontier, restriction_)});
  return finding;
}

// Grows a set of guesses until they are inductive together, as Houdini does, but from below: a guess joins only
// to rule out a state from which a step fails, and leaves once nothing rules such a state out.
class LemmaSearch::Support {
 public:
  Support(LemmaSearch& search, const Group& wanted)
      : search_(search), candidates_(search.candidates()), wanted_(wanted), group_(wanted) {}

  bool run() {
    for (size_t round = 0; round < most_rounds && !is_settled(); ++round) {
      if (!mend_on_samples()) ask_prover();
      drop_idle();
    }
    for (Candidate* one : is_settled() ? Group{} : wanted_)
      one->status = one->status == Status::open ? Status::stalled : one->status;
    return std::ranges::all_of(wanted_, has(Status::proved));
  }

 private:
  bool is_settled() const {
    const auto is_given_up = [](const Candidate* one) { return one->status > Status::proved; };
    return std::ranges::all_of(wanted_, has(Status::proved)) || std::ranges::any_of(wanted_, is_given_up);
  }

  void drop_idle() {
    Group kept;
    for (Candidate* one : group_) {
      if (one->status == Status::open && (is_in(one, wanted_) || is_in(served_[one], kept))) kept.push_back(one);
    }
    group_ = std::move(kept);
  }

  void excuse(Candidate& broken, const std::vector<size_t>& sources) {
    const Group more = candidates_.cover(sources, false, [&](Candidate& one) { return !is_in(&one, group_); });
    // A helper that needs dearer helpers is likelier to be an accident of the samples.
    const auto is_too_dear = [&](const Candidate* one) {
      return !is_in(&broken, wanted_) && one->cost > broken.cost + dearer_helper;
    };
    if (more.empty() || group_.size() + more.size() > largest_group || std::ranges::any_of(more, is_too_dear)) {
      broken.status = Status::stalled;
      return;
    }
    for (Candidate* one : more) served_[one] = &broken;
    append(group_, more);
  }

  bool mend_on_samples() {
    for (size_t i = group_.size(); i-- > 0;) {
      const std::vector<size_t> sources = candidates_.breaches(*group_[i], group_, most_breaches);
      if (sources.empty()) continue;
      excuse(*group_[i], sources);
      return true;
    }
    return false;
  }

  // The newest helper comes first, and each success gives those that wait for it another chance.
  void ask_prover() {
    for (size_t i = group_.size(); i-- > 0;) {
      Candidate& one = *group_[i];
      if (!candidates_.looks_inductive(one)) continue;
      const Finding finding = search_.establish(one);
      if (one.status == Status::open) learn_from(finding, {&one});
      return;
    }
    Group parts = group_;
    std::erase_if(parts, std::not_fn(&Candidate::is_condition));
    const auto needs_others = [&](Candidate* one) { return !candidates_.breaches(*one, parts, 1).empty(); };
    if (parts.empty() || std::ranges::any_of(parts, needs_others)) parts = group_;
    const Finding finding =
        search_.establish({claim_of("together", Form::always, conjunction_of(parts), search_.restriction_)}, parts);
    if (std::ranges::all_of(parts, has(Status::open))) learn_from(finding, parts);
  }

  // The failing step joins the samples. If they still show no breach, the fault lies with the prover.
  void learn_from(const Finding& finding, const Group& parts) {
    search_.failed_step(finding);
    const auto is_breached = [&](Candidate* one) { return !candidates_.breaches(*one, parts, 1).empty(); };
    if (std::ranges::any_of(parts, is_breached)) {
      for (Candidate* one : parts) one->needs_lemmas = true;
    } else {
      parts.back()->status = Status::failed;
    }
  }

  LemmaSearch& search_;
  Candidates& candidates_;
  Group wanted_;
  Group group_;  // each after the one that it serves
  std::map<const Candidate*, Candidate*> served_;
};

bool LemmaSearch::secure(const Group& group) { return Support(*this, group).run(); }

bool show_out_of_reach(LemmaList& lemmas, const Term& goal, const Term& condition, const Term& restriction) {
  const model::Claim claim =
      claim_of("out_of_reach", Form::never, goal, conjunction({restriction, negation(condition)}));
  return is_proved(LemmaSearch(lemmas, claim).pursue({claim}, Family::tabulated, goal));
}

}  // namespace pagoda::discover
