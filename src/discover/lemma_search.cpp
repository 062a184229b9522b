#include "discover/lemma_search.hpp"

#include <algorithm>

#include "discover/guess/conditions.hpp"
#include "discover/guess/measures.hpp"
#include "discover/sampling/goals.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using Status = Candidates::Status;

constexpr size_t largest_group = 7;
constexpr size_t most_measures = 6;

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

}  // namespace

class LemmaSearch::Strengthening {
 public:
  Strengthening(LemmaSearch& search, const Attempt& attempt, const Goal& goal, Finding finding)
      : search_(search),
        candidates_(search.candidates()),
        attempt_(attempt),
        goal_(goal),
        finding_(std::move(finding)),
        lemmas_tried_(search.lemmas_.size()),
        obstacle_(search.obstacle(finding_)) {
    if (!goal.condition) return;
    std::map<size_t, std::vector<size_t>> groups;
    for (const size_t point : sample_goals(search.samples_, *goal.condition.expr(), goal.truth)) {
      groups[goal.in_one_instance ? search.samples_.point(point).instance : 0].push_back(point);
    }
    for (auto& [instance, points] : groups) goals_.push_back(std::move(points));
    is_local_ = !goals_.empty() && !search.quantities_.boards().empty() &&
                ignores_most_cells(search.samples_, *goal.condition.expr(), goal.truth, goals_.back());
    if (goal.in_one_instance) return;
    const Term opposite = goal.truth ? negation(goal.condition) : goal.condition;
    const std::vector<size_t> added = candidates_.add({{Guess::Kind::holds, opposite, 3}});
    if (!added.empty()) search.own_claim_ = added.front();
  }

  // On a board, a weighted sum is the likeliest argument. Otherwise the plain guesses come first, even those
  // that must prop each other up, and then the richer ones that look inductive by themselves.
  Finding run(Family last) {
    const std::vector<model::Variable>& variables = search_.samples_.spec()->variables;
    const bool has_board = std::any_of(variables.begin(), variables.end(), has_cells);
    const bool done = (has_board && goal_.condition && (weigh(Family::plain) || weigh(Family::periodic))) ||
                      try_family(Family::plain) || (!has_board && try_dependent());
    for (const Family family : {Family::periodic, Family::shaped, Family::tabulated}) {
      if (done || (family <= last && try_family(family))) return finding_;
    }
    if (!try_dependent()) try_blindly();
    return finding_;
  }

 private:
  bool weigh(Family family) {
    if (!weighed_.insert(family).second) return false;
    candidates_.grow(family);
    if (exclude_goals(true) || !goal_.condition) return is_decided(finding_);
    candidates_.grow_against(family,
                             goals_.empty() ? std::vector<size_t>{} : candidates_.unexcluded(goals_.back()),
                             goal_.condition);
    return exclude_goals(true);
  }

  bool try_family(Family family) {
    if (family == Family::plain) candidates_.grow_conditions(family);
    if (weigh(family)) return true;
    candidates_.grow_conditions(family);
    return exclude_goals(true) || exclude_obstacles(true) || (obstacle_.empty() && try_blindly());
  }

  bool try_dependent() { return exclude_goals(false) || exclude_obstacles(false); }

  bool retry() {
    if (std::exchange(lemmas_tried_, search_.lemmas_.size()) == search_.lemmas_.size()) return false;
    finding_ = attempt_();
    if (!is_decided(finding_)) obstacle_ = search_.obstacle(finding_);
    return is_decided(finding_);
  }

  std::optional<std::vector<size_t>> cover(const std::vector<size_t>& points, bool inductive_only,
                                           std::vector<size_t> except = {}) {
    if (search_.own_claim_) except.push_back(*search_.own_claim_);
    return candidates_.cover(points, inductive_only, except);
  }

  // The cells that a goal leaves free can give a colouring any value, so it rules out samples only by chance.
  std::vector<size_t> useless_colourings() const {
    std::vector<size_t> indices = candidates_.open();
    std::erase_if(indices, [&](size_t index) {
      return !is_local_ || candidates_[index].guess.kind != Guess::Kind::colouring;
    });
    return indices;
  }

  bool exclude_goals(bool inductive_only) {
    int chances = 3;
    for (const std::vector<size_t>& goals : goals_) {
      for (; chances > 0; --chances) {
        const std::optional<std::vector<size_t>> chosen =
            cover(candidates_.unexcluded(goals), inductive_only, useless_colourings());
        if (!chosen || chosen->empty()) break;
        if (search_.secure(*chosen) && retry()) return true;
      }
    }
    return false;
  }

  bool exclude_obstacles(bool inductive_only) {
    for (int round = 0; round < 6 && !obstacle_.empty(); ++round) {
      const std::optional<std::vector<size_t>> chosen =
          cover({obstacle_.front()}, inductive_only, useless_colourings());
      if (!chosen) break;
      search_.secure(*chosen);
      if (retry()) return true;
    }
    return false;
  }

  // The prover often cannot show where a step with sums fails. Then the likeliest guesses are all proved.
  bool try_blindly() {
    const std::vector<Edge> strays = spread(search_.samples_.stray_moves(), 60);
    int left = 6;
    for (const size_t index : candidates_.open()) {
      const Candidates::Entry& entry = candidates_[index];
      const auto excludes = [&](const Edge& edge) { return candidates_.fails_at(index, edge.from); };
      const bool is_geometric =
          entry.guess.kind == Guess::Kind::pagoda || entry.guess.kind == Guess::Kind::ending;
      if (index == search_.own_claim_ || entry.guess.is_loose || (entry.guess.cost > 8 && !is_geometric))
        continue;
      if (!is_geometric && entry.guess.form != Form::invariant &&
          !std::any_of(strays.begin(), strays.end(), excludes))
        continue;
      if (!candidates_.looks_inductive(index) ||
          (entry.guess.kind == Guess::Kind::bound && entry.guess.cost > 5))
        continue;
      if (!is_proved(search_.establish(index))) candidates_[index].guess.cost += 4;
      if (--left == 0) break;
    }
    return retry();
  }

  LemmaSearch& search_;
  Candidates& candidates_;
  const Attempt& attempt_;
  const Goal& goal_;
  Finding finding_;
  size_t lemmas_tried_;
  bool is_local_ = false;
  std::set<Family> weighed_;
  std::vector<size_t> obstacle_;
  std::vector<std::vector<size_t>> goals_;  // ruling out any one list of them is enough
};

LemmaSearch::LemmaSearch(LemmaList& lemmas, const evidence::Question& question)
    : lemmas_(lemmas),
      samples_(question, lemmas.limits()),
      quantities_(samples_),
      subterms_(subterms_of(*question.spec, question.claim)),
      restriction_(question.claim.restriction ? Term(question.claim.restriction) : truth(true)) {}

Candidates& LemmaSearch::candidates() {
  if (!candidates_) candidates_.emplace(quantities_, subterms_);
  return *candidates_;
}

std::vector<size_t> LemmaSearch::obstacle(const Finding& finding) {
  for (const evidence::Note& note : finding.notes) {
    if (note.trace && !note.trace->steps.empty()) return samples_.add_trace(*note.trace, false);
  }
  return {};
}

Finding LemmaSearch::pursue(const Attempt& attempt, const Goal& goal, Family last) {
  Finding finding = attempt();
  if (is_decided(finding) || has_no_samples()) return finding;
  return Strengthening(*this, attempt, goal, std::move(finding)).run(last);
}

Finding LemmaSearch::establish(size_t index, bool with_companions) {
  Candidates::Entry& entry = candidates()[index];
  const Guess& guess = entry.guess;
  // Bounds are guessed by the dozen; few residues survive the samples by chance.
  const bool is_likely = (guess.form != Form::always || guess.kind == Guess::Kind::residues) &&
                         candidates().looks_inductive(index);
  // Given its value, a proof has one product to work out, and not the start's as well.
  const bool is_product = with_companions && guess.form == Form::invariant && guess.subject.is(Op::fold) &&
                          guess.subject->fold == Fold::product;
  const Term kept = is_product ? starting_value(quantities_, guess.subject) : Term();
  const model::Claim claim = claim_of(lemma_name(guess.kind), kept ? Form::always : guess.form,
                                      kept ? kept : guess.subject, restriction_);
  Finding finding = lemmas_.establish({claim, is_likely && with_companions, guess.picture});
  if (finding.verdict == model::Verdict::refuted) {
    entry.status = Status::failed;
    if (finding.trace) candidates().refute(spread(samples_.add_trace(*finding.trace, true), 20));
  }
  if (!is_proved(finding)) return finding;
  entry.status = Status::proved;
  if (!with_companions || kept) return finding;
  if (guess.quantity && guess.quantity.contains(Op::fold)) {
    if (const Term value = starting_value(quantities_, guess.quantity))
      lemmas_.establish({claim_of("at_first", Form::initially, value, restriction_), false});
  }
  if (guess.frontier)
    lemmas_.establish({claim_of("far_cells_stay", Form::always, guess.frontier, restriction_)});
  return finding;
}

// Conditions that each need the others are one lemma.
bool LemmaSearch::establish_together(std::vector<size_t>& group, Finding& finding) {
  const auto is_condition = [&](size_t index) { return candidates()[index].guess.form == Form::always; };
  Terms conditions;
  for (const size_t index : group) {
    if (is_condition(index)) conditions.push_back(candidates()[index].condition);
  }
  if (conditions.size() < 2) return false;
  finding = lemmas_.establish({claim_of("together", Form::always, conjunction(conditions), restriction_)});
  if (finding.verdict == model::Verdict::refuted && finding.trace)
    candidates().refute(spread(samples_.add_trace(*finding.trace, true), 20));
  if (!is_proved(finding)) return false;
  for (const size_t index : group) {
    if (is_condition(index)) candidates()[index].status = Status::proved;
  }
  return true;
}

bool LemmaSearch::secure(std::vector<size_t> group) {
  const std::vector<size_t> wanted = group;
  const auto has = [&](Status status) {
    return [this, status](size_t index) { return candidates()[index].status == status; };
  };
  std::map<size_t, size_t> tried;  // with how many lemmas
  for (size_t round = 0; round < 2 * largest_group; ++round) {
    Finding finding;
    // The newest helper comes first, and each success gives those that wait for it another chance.
    for (size_t i = group.size(); i-- > 0;) {
      if (std::exchange(tried[group[i]], lemmas_.size() + 1) == lemmas_.size() + 1) continue;
      Finding own = establish(group[i]);
      if (!is_proved(own)) finding = std::move(own);
      if (std::all_of(wanted.begin(), wanted.end(), has(Status::proved))) return true;
    }
    std::erase_if(group, has(Status::proved));
    if (establish_together(group, finding)) std::erase_if(group, has(Status::proved));
    if (std::any_of(wanted.begin(), wanted.end(), has(Status::failed))) return false;
    if (std::all_of(wanted.begin(), wanted.end(), has(Status::proved))) return true;
    std::erase_if(group, has(Status::failed));
    if (std::any_of(group.begin(), group.end(), [&](size_t index) { return tried[index] <= lemmas_.size(); }))
      continue;

    const std::vector<size_t> step = obstacle(finding);
    const auto more = step.empty() || group.size() >= largest_group
                          ? std::nullopt
                          : candidates().cover({step.front()}, false, group);
    if (more) {
      group.push_back(more->front());
      continue;
    }
    // Nothing rules that step out, so what it breaks is given up.
    const auto broken = std::find_if(group.rbegin(), group.rend(), [&](size_t index) {
      return !step.empty() && candidates().fails_at(index, step.back());
    });
    candidates()[broken == group.rend() ? group.back() : *broken].status = Status::failed;
    if (std::any_of(wanted.begin(), wanted.end(), has(Status::failed))) return false;
    std::erase_if(group, has(Status::failed));
    tried.erase(group.back());
  }
  for (const size_t index : wanted) {
    if (candidates()[index].status == Status::open) candidates()[index].status = Status::failed;
  }
  return false;
}

Finding LemmaSearch::descend(const std::function<Finding(const Terms& measure)>& attempt) {
  Finding finding;
  size_t offers = 0;
  const auto accept = [&](const Measure& measure) {
    const Attempt with_measure = [&] { return attempt(measure.components); };
    if (!measure.needs_lemmas) {
      finding = with_measure();
      // The step at fault joins the samples, and the next measure must fall on it too.
      if (!is_decided(finding) && !obstacle(finding).empty() && offers++ < 2) return false;
    }
    if (!is_decided(finding)) finding = pursue(with_measure, {}, offers < 3 ? Family::shaped : Family::plain);
    return is_decided(finding) || ++offers >= most_measures;
  };
  for (size_t known = 0;
       !has_no_samples() && !samples_.has_cycle() && !is_decided(finding) && offers < most_measures;) {
    const std::vector<Edge> moves = samples_.moves();
    const std::vector<Edge> strays = samples_.stray_moves();
    if (std::exchange(known, moves.size() + strays.size()) == moves.size() + strays.size()) break;
    const size_t before = offers;
    offer_measures(quantities_, subterms_, moves, strays,
                   [&](const Measure& measure) { return accept(measure) || offers <= 2; });
    if (offers == before) break;
  }
  return finding;
}

bool LemmaSearch::show_termination() {
  if (lemmas_.knows(model::Form::terminates, restriction_)) return true;
  if (!terminates_) {
    terminates_ = is_proved(descend([&](const Terms& measure) {
      const auto ends = [&](const Term& restriction, bool is_likely) {
        return lemmas_.establish({claim_of("play_ends", Form::terminates, {}, restriction), is_likely},
                                 {.measure = measure});
      };
      // Play usually ends in every instance, and a restriction only gives the solver more to do.
      const Finding everywhere = restriction_.is_truth(true) ? Finding{} : ends({}, false);
      return is_proved(everywhere) ? everywhere : ends(restriction_, true);
    }));
  }
  return *terminates_;
}

bool show_out_of_reach(LemmaList& lemmas, const Term& goal, const Term& condition, const Term& restriction) {
  const model::Claim claim =
      claim_of("out_of_reach", Form::never, goal, conjunction({restriction, negation(condition)}));
  LemmaSearch search(lemmas, lemmas.question(claim));
  return is_proved(search.pursue([&] { return lemmas.establish({claim}); }, {goal}));
}

}  // namespace pagoda::discover
