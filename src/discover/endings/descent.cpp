// Puts the measures that are guessed to the prover, and gives the guessing the steps at which they fail.
#include "discover/endings/measures.hpp"
#include "discover/endings/ranking.hpp"
#include "discover/lemma_search.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace endings {
namespace {

using evidence::Finding;

struct Patience {
  Work guessing;
  size_t offers;
  size_t doubts;  // offers that the prover can neither prove nor fault
};
constexpr Patience kForTheClaim = {8e6, 80, 6};
constexpr Patience kOnTheSide = {1e6, 10, 2};

class Descent {
 public:
  Descent(LemmaSearch& search, const Conjecture& target, Patience patience)
      : search_(search), target_(target), patience_(patience), steps_(search.samples(), true) {}

  Finding run() {
    const Features features(search_.samples(), search_.subterms());
    fprintf(stderr, "OFFER steps %.0fk %zu %zu\n", spent() / 1000, steps_.moves(true).size(), steps_.moves(false).size()); // DEBUG
    const AcceptOffer accept = [&](const Offer& offer) { return consider(offer); };
    if (target_.claim.count) {
      search_counts(search_.quantities(), features, steps_, target_.claim, accept);
    } else {
      search_measures(search_.quantities(), features, steps_, patience_.guessing, accept);
    }
    if (!is_decided(finding_) && !bound_the_unbounded()) insist();
    return finding_;
  }

 private:
  enum class Effort {
    plain,        // with no new lemma
    with_lemmas,
    insisting,
  };

  bool consider(const Offer& offer) {
    // Measures that need no lemma are at an end, so those that may lack only a bound have their turn.
    if (offer.needs_lemmas && bound_the_unbounded()) return true;
    const std::vector<size_t> step = attempt(offer, offer.needs_lemmas ? Effort::with_lemmas : Effort::plain);
    if (is_decided(finding_)) return true;
    steps_.learn(step, offer.needs_lemmas);
    if (is_unbounded(offer) && (step.empty() || still_falls(offer))) {
      unbounded_.push_back(offer);
    } else if (step.empty() && !is_in(offer.measure, mapped(doubts_, &Offer::measure))) {
      doubts_.push_back(offer);
    }
    // Another measure may be easier to prove than the first, but seldom a third.
    if (unbounded_.size() == 2 && bound_the_unbounded()) return true;
    if (doubts_.size() == 2) insist();
    return is_decided(finding_) || ++offers_ == patience_.offers || doubts_.size() == patience_.doubts;
  }

  static bool is_unbounded(const Offer& offer) {
    return !offer.has_floor || !std::ranges::all_of(offer.measure, &Term::is_number);
  }

  bool still_falls(const Offer& offer) {
    return Ranker(search_.quantities(), spread(steps_.moves(offer.needs_lemmas), 2), false).always_falls(offer.measure);
  }

  bool bound_the_unbounded() {
    for (const Offer& offer : std::exchange(unbounded_, {})) {
      if (!is_decided(finding_) && prove_bounds()) attempt(offer, Effort::plain);
      if (!is_decided(finding_)) doubts_.push_back(offer);
    }
    return is_decided(finding_);
  }

  // The rules take a floor from any quantity that goes one way. False if there is no such lemma.
  bool prove_bounds() {
    if (has_bounds_) return *has_bounds_;
    const model::Spec& spec = *search_.samples().spec();
    const size_t known = search_.lemmas().size();
    const auto state = [&](Form form, const Term& quantity) {
      if (!quantity) return false;
      const Column& column = search_.quantities().column(quantity);
      const auto breaks = [&](const Edge& move) { return column.is_broken(form, {move}); };
      if (std::ranges::any_of(steps_.moves(false), breaks)) return false;
      return is_proved(search_.lemmas().attempt({claim_of("bounded", form, quantity, search_.restriction()), false}));
    };
    for (size_t index = 0; index < spec.variables.size(); ++index) {
      const model::Variable& variable = spec.variables[index];
      if (!has_cells(variable) || is_endless(variable) || model::is_finite(*variable.domain)) continue;
      const Cells cells(spec, index, Cells::Binding::items);
      const bool has_floor = (variable.domain->element ? variable.domain->element : variable.domain)->low != nullptr;
      if (has_floor && state(Form::nonincreasing, cells.over(Fold::sum, cells.cell))) continue;
      state(Form::nonincreasing, cells.over(Fold::maximum, cells.cell));
      if (!has_floor) state(Form::nondecreasing, cells.over(Fold::minimum, cells.cell));
    }
    return *(has_bounds_ = search_.lemmas().size() > known);
  }

  void insist() {
    for (; insisted_ < doubts_.size() && !is_decided(finding_); ++insisted_)
      attempt(doubts_[insisted_], Effort::insisting);
  }

  Finding prove(Conjecture conjecture, Effort effort) {
    conjecture.is_likely = effort == Effort::insisting;
    return effort == Effort::plain ? search_.lemmas().attempt(conjecture) : search_.pursue(conjecture, Family::plain);
  }

  // Gives the step at which the measure fails, if the prover shows one.
  std::vector<size_t> attempt(const Offer& offer, Effort effort) {
    const Term& first = offer.measure.front();
    { std::string t; for (auto& m : offer.measure) t += Printer(*search_.samples().spec()).print(m) + " ;; "; fprintf(stderr, "OFFER %.0fk play=%d floor=%d effort=%d %s\n", spent() / 1000, offer.needs_lemmas, offer.has_floor, int(effort), t.c_str()); } // DEBUG
    if (offer.has_floor || offer.measure.size() > 1) {
      finding_ = prove(target_.by(offer.measure), effort);
      return search_.failed_step(finding_);
    }
    // That it falls and that it cannot do so for ever need different lemmas.
    const bool rises = first.is(Op::negate);
    const Finding falls = prove({claim_of("monovariant", rises ? Form::increases : Form::decreases,
                                          rises ? first.operand(0) : first, search_.restriction())},
                                effort);
    if (!is_proved(falls)) return search_.failed_step(falls);
    finding_ = prove(target_, effort);
    return {};
  }

  LemmaSearch& search_;
  const Conjecture& target_;
  Patience patience_;
  Steps steps_;
  Finding finding_;
  size_t offers_ = 0;
  std::vector<Offer> doubts_;
  size_t insisted_ = 0;
  std::vector<Offer> unbounded_;  // they fall, but may have no floor
  std::optional<bool> has_bounds_;
};

}  // namespace
}  // namespace endings

evidence::Finding LemmaSearch::descend(const Conjecture& target, bool is_needed) {
  if (samples_.has_cycle()) return {};
  return endings::Descent(*this, target, is_needed ? endings::kForTheClaim : endings::kOnTheSide).run();
}

bool LemmaSearch::show_termination(bool is_needed) {
  if (lemmas_.knows(Form::terminates, restriction_)) return true;
  if (!terminates_)
    terminates_ = is_proved(descend({claim_of("play_ends", Form::terminates, {}, restriction_)}, is_needed));
  return *terminates_;
}

}  // namespace pagoda::discover
