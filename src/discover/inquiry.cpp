#include "discover/inquiry.hpp"

#include <algorithm>

#include "discover/guess/conditions.hpp"
#include "discover/guess/measures.hpp"
#include "discover/sampling/goals.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using Status = Pool::Status;

constexpr size_t largest_group = 7;
constexpr size_t most_measures = 6;

}  // namespace

class Inquiry::Pursuit {
 public:
  Pursuit(Inquiry& inquiry, const Attempt& attempt, const Goal& goal, Finding finding)
      : inquiry_(inquiry),
        pool_(inquiry.pool()),
        attempt_(attempt),
        goal_(goal),
        finding_(std::move(finding)),
        lemmas_tried_(inquiry.notebook_.lemma_count()),
        obstacle_(inquiry.obstacle(finding_)) {
    if (!goal.condition) return;
    std::map<size_t, std::vector<size_t>> groups;
    for (const size_t point : sample_goals(inquiry.samples_, *goal.condition, goal.truth)) {
      groups[goal.in_one_instance ? inquiry.samples_.point(point).world : 0].push_back(point);
    }
    for (auto& [world, points] : groups) goals_.push_back(std::move(points));
    is_local_ = !goals_.empty() && !inquiry.quantities_.boards().empty() &&
                ignores_most_cells(inquiry.samples_, *goal.condition, goal.truth, goals_.back());
    if (goal.in_one_instance) return;
    const std::string text = text_of(*inquiry.samples_.spec(), *goal.condition);
    const std::vector<size_t> added =
        pool_.add({{Guess::Kind::always, "holds", {goal.truth ? "not " + bracketed(text) : text}, 3}});
    if (!added.empty()) inquiry.own_claim_ = added.front();
  }

  // On a board, a weighted sum is the likeliest argument. Otherwise the plain guesses come first, even those
  // that must prop each other up, and then the richer ones that look inductive by themselves.
  Finding run(Tier last) {
    const std::vector<model::Variable>& variables = inquiry_.samples_.spec()->variables;
    const bool has_board = std::any_of(variables.begin(), variables.end(), has_cells);
    const bool done = (has_board && goal_.condition && (weigh(Tier::plain) || weigh(Tier::periodic))) ||
                      try_tier(Tier::plain) || (!has_board && try_leaky());
    for (const Tier tier : {Tier::periodic, Tier::shaped, Tier::tabulated}) {
      if (done || (tier <= last && try_tier(tier))) return finding_;
    }
    if (!try_leaky()) try_blindly();
    return finding_;
  }

 private:
  bool weigh(Tier tier) {
    if (!weighed_.insert(tier).second) return false;
    pool_.grow(tier);
    if (exclude_goals(true) || !goal_.condition) return is_decided(finding_);
    pool_.grow_against(tier, goals_.empty() ? std::vector<size_t>{} : pool_.unexcluded(goals_.back()),
                       goal_.condition);
    return exclude_goals(true);
  }

  bool try_tier(Tier tier) {
    if (tier == Tier::plain) pool_.grow_conditions(tier);
    if (weigh(tier)) return true;
    pool_.grow_conditions(tier);
    return exclude_goals(true) || exclude_obstacles(true) || (obstacle_.empty() && try_blindly());
  }

  bool try_leaky() { return exclude_goals(false) || exclude_obstacles(false); }

  bool retry() {
    if (std::exchange(lemmas_tried_, inquiry_.notebook_.lemma_count()) == inquiry_.notebook_.lemma_count())
      return false;
    finding_ = attempt_();
    if (!is_decided(finding_)) obstacle_ = inquiry_.obstacle(finding_);
    return is_decided(finding_);
  }

  std::optional<std::vector<size_t>> cover(const std::vector<size_t>& points, bool solid_only,
                                           std::vector<size_t> except = {}) {
    if (inquiry_.own_claim_) except.push_back(*inquiry_.own_claim_);
    return pool_.cover(points, solid_only, except);
  }

  // The cells that a goal leaves free can give a colouring any value, so it rules out samples only by chance.
  std::vector<size_t> useless_colourings() const {
    std::vector<size_t> indices = pool_.open();
    std::erase_if(indices,
                  [&](size_t index) { return !is_local_ || pool_[index].guess.name != "colouring"; });
    return indices;
  }

  bool exclude_goals(bool solid_only) {
    int chances = 3;
    for (const std::vector<size_t>& goals : goals_) {
      for (; chances > 0; --chances) {
        const std::optional<std::vector<size_t>> chosen =
            cover(pool_.unexcluded(goals), solid_only, useless_colourings());
        if (!chosen || chosen->empty()) break;
        if (inquiry_.secure(*chosen) && retry()) return true;
      }
    }
    return false;
  }

  bool exclude_obstacles(bool solid_only) {
    for (int round = 0; round < 6 && !obstacle_.empty(); ++round) {
      const std::optional<std::vector<size_t>> chosen =
          cover({obstacle_.front()}, solid_only, useless_colourings());
      if (!chosen) break;
      inquiry_.secure(*chosen);
      if (retry()) return true;
    }
    return false;
  }

  // The prover often cannot show where a step with sums fails. Then the likeliest guesses are all proved.
  bool try_blindly() {
    const std::vector<Edge> strays = spread(inquiry_.samples_.stray_moves(), 60);
    int left = 6;
    for (const size_t index : pool_.open()) {
      const Pool::Entry& entry = pool_[index];
      const auto excludes = [&](const Edge& edge) { return entry.condition.fails_at(edge.from); };
      const bool is_geometric = entry.guess.name == "pagoda" || entry.guess.name == "ending";
      if (index == inquiry_.own_claim_ || entry.guess.is_loose || (entry.guess.cost > 8 && !is_geometric))
        continue;
      if (!is_geometric && entry.guess.kind != Guess::Kind::invariant &&
          !std::any_of(strays.begin(), strays.end(), excludes))
        continue;
      if (!pool_.is_solid(index) || (entry.guess.name == "bound" && entry.guess.cost > 5)) continue;
      if (!is_proved(inquiry_.establish(index))) pool_[index].guess.cost += 4;
      if (--left == 0) break;
    }
    return retry();
  }

  Inquiry& inquiry_;
  Pool& pool_;
  const Attempt& attempt_;
  const Goal& goal_;
  Finding finding_;
  size_t lemmas_tried_;
  bool is_local_ = false;
  std::set<Tier> weighed_;
  std::vector<size_t> obstacle_;
  std::vector<std::vector<size_t>> goals_;  // ruling out any one list of them is enough
};

Inquiry::Inquiry(Notebook& notebook, const evidence::Question& question)
    : notebook_(notebook),
      samples_(question, notebook.deadline()),
      quantities_(samples_),
      mentions_(mentions_in(*question.spec, question.claim)),
      restriction_(question.claim.restriction ? text_of(*question.spec, *question.claim.restriction) : "") {}

Pool& Inquiry::pool() {
  if (!pool_) pool_.emplace(quantities_, mentions_);
  return *pool_;
}

std::vector<size_t> Inquiry::obstacle(const Finding& finding) {
  for (const evidence::Note& note : finding.notes) {
    if (note.trace && !note.trace->steps.empty()) return samples_.add_trace(*note.trace, false);
  }
  return {};
}

Finding Inquiry::pursue(const Attempt& attempt, const Goal& goal, Tier last) {
  Finding finding = attempt();
  if (is_decided(finding) || is_barren()) return finding;
  return Pursuit(*this, attempt, goal, std::move(finding)).run(last);
}

Finding Inquiry::establish(size_t index, bool with_companions) {
  Pool::Entry& entry = pool()[index];
  const Guess& guess = entry.guess;
  // Bounds are guessed by the dozen; few residues survive the samples by chance.
  const bool is_likely =
      (guess.kind != Guess::Kind::always || guess.name == "residues") && pool().is_solid(index);
  // Given its value, a proof has one product to work out, and not the start's as well.
  const bool is_product = with_companions && guess.kind == Guess::Kind::invariant &&
                          guess.subject.text == guess.sum && guess.sum.starts_with("product");
  const auto kept = is_product ? starting_value(quantities_, guess.subject) : std::nullopt;
  Finding finding = notebook_.establish(
      {guess.name,
       {kept ? "always " + *kept : guess.statement(), guess.subject.helper, guess.subject.picture},
       restriction_,
       is_likely && with_companions});
  if (finding.verdict == model::Verdict::refuted) {
    entry.status = Status::failed;
    if (finding.trace) pool().refute(spread(samples_.add_trace(*finding.trace, true), 20));
  }
  if (!is_proved(finding)) return finding;
  entry.status = Status::proved;
  if (!with_companions || kept) return finding;
  if (const auto value =
          guess.sum.empty() ? std::nullopt : starting_value(quantities_, {guess.sum, guess.subject.helper})) {
    notebook_.establish({"at_first", {"initially " + *value, guess.subject.helper}, restriction_, false});
  }
  for (const auto& [name, statement] : guess.companions)
    notebook_.establish({name, {statement}, restriction_});
  return finding;
}

// Conditions that each need the others are one lemma.
bool Inquiry::establish_together(std::vector<size_t>& group, Finding& finding) {
  const auto is_condition = [&](size_t index) { return pool()[index].guess.kind == Guess::Kind::always; };
  Texts conditions;
  for (const size_t index : group) {
    const std::string& text = pool()[index].guess.subject.text;
    const bool is_loose =
        discover::mentions(text, "or") || text.find("->") != std::string::npos || text.starts_with("if ");
    if (is_condition(index)) conditions.push_back(is_loose ? bracketed(text) : text);
  }
  if (conditions.size() < 2) return false;
  finding = notebook_.establish({"together", {"always " + joined(conditions, " and ")}, restriction_});
  if (finding.verdict == model::Verdict::refuted && finding.trace)
    pool().refute(spread(samples_.add_trace(*finding.trace, true), 20));
  if (!is_proved(finding)) return false;
  for (const size_t index : group) {
    if (is_condition(index)) pool()[index].status = Status::proved;
  }
  return true;
}

bool Inquiry::secure(std::vector<size_t> group) {
  const std::vector<size_t> wanted = group;
  const auto has = [&](Status status) {
    return [this, status](size_t index) { return pool()[index].status == status; };
  };
  std::map<size_t, size_t> tried;  // with how many lemmas
  for (size_t round = 0; round < 2 * largest_group; ++round) {
    Finding finding;
    // The newest helper comes first, and each success gives those that wait for it another chance.
    for (size_t i = group.size(); i-- > 0;) {
      if (std::exchange(tried[group[i]], notebook_.lemma_count() + 1) == notebook_.lemma_count() + 1)
        continue;
      Finding own = establish(group[i]);
      if (!is_proved(own)) finding = std::move(own);
      if (std::all_of(wanted.begin(), wanted.end(), has(Status::proved))) return true;
    }
    std::erase_if(group, has(Status::proved));
    if (establish_together(group, finding)) std::erase_if(group, has(Status::proved));
    if (std::any_of(wanted.begin(), wanted.end(), has(Status::failed))) return false;
    if (std::all_of(wanted.begin(), wanted.end(), has(Status::proved))) return true;
    std::erase_if(group, has(Status::failed));
    if (std::any_of(group.begin(), group.end(),
                    [&](size_t index) { return tried[index] <= notebook_.lemma_count(); }))
      continue;

    const std::vector<size_t> step = obstacle(finding);
    const auto more = step.empty() || group.size() >= largest_group
                          ? std::nullopt
                          : pool().cover({step.front()}, false, group);
    if (more) {
      group.push_back(more->front());
      continue;
    }
    // Nothing rules that step out, so what it breaks is given up.
    const auto broken = std::find_if(group.rbegin(), group.rend(), [&](size_t index) {
      return !step.empty() && pool()[index].condition.fails_at(step.back());
    });
    pool()[broken == group.rend() ? group.back() : *broken].status = Status::failed;
    if (std::any_of(wanted.begin(), wanted.end(), has(Status::failed))) return false;
    std::erase_if(group, has(Status::failed));
    tried.erase(group.back());
  }
  for (const size_t index : wanted) {
    if (pool()[index].status == Status::open) pool()[index].status = Status::failed;
  }
  return false;
}

Finding Inquiry::descend(const std::function<Finding(const Phrase& measure)>& attempt) {
  Finding finding;
  size_t offers = 0;
  const auto accept = [&](const Measure& measure) {
    const Attempt with_measure = [&] { return attempt(measure.phrase()); };
    if (!measure.needs_lemmas) {
      finding = with_measure();
      // The step at fault joins the samples, and the next measure must fall on it too.
      if (!is_decided(finding) && !obstacle(finding).empty() && offers++ < 2) return false;
    }
    if (!is_decided(finding)) finding = pursue(with_measure, {}, offers < 3 ? Tier::shaped : Tier::plain);
    return is_decided(finding) || ++offers >= most_measures;
  };
  for (size_t known = 0;
       !is_barren() && !samples_.has_cycle() && !is_decided(finding) && offers < most_measures;) {
    const std::vector<Edge> moves = samples_.moves();
    const std::vector<Edge> strays = samples_.stray_moves();
    if (std::exchange(known, moves.size() + strays.size()) == moves.size() + strays.size()) break;
    const size_t before = offers;
    offer_measures(quantities_, mentions_, moves, strays,
                   [&](const Measure& measure) { return accept(measure) || offers <= 2; });
    if (offers == before) break;
  }
  return finding;
}

bool Inquiry::show_termination() {
  if (notebook_.knows(model::Form::terminates, restriction_)) return true;
  if (!terminates_) {
    terminates_ = is_proved(descend([&](const Phrase& measure) {
      // Play usually ends in every instance, and a restriction only gives the solver more to do.
      Finding finding = restriction_.empty() ? Finding{}
                                             : notebook_.establish({"play_ends", {"terminates"}, "", false},
                                                                   {.measure = measure});
      return is_proved(finding)
                 ? finding
                 : notebook_.establish({"play_ends", {"terminates"}, restriction_}, {.measure = measure});
    }));
  }
  return *terminates_;
}

}  // namespace pagoda::discover
