// Puts the measures that are guessed to the prover, and gives the guessing the steps at which they fail.
#include "discover/endings/measures.hpp"
#include "discover/lemma_search.hpp"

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
    insist();
    return finding_;
  }

 private:
  bool consider(const Offer& offer) {
    const std::vector<size_t> step = attempt(offer, false);
    if (is_decided(finding_)) return true;
    steps_.learn(step, offer.needs_lemmas);
    if (step.empty() && !is_in(offer.measure, mapped(doubts_, &Offer::measure))) doubts_.push_back(offer);
    // Another measure may be easier to prove than the first, but seldom a third.
    if (doubts_.size() == 2) insist();
    return is_decided(finding_) || ++offers_ == patience_.offers || doubts_.size() == patience_.doubts;
  }

  void insist() {
    for (; insisted_ < doubts_.size() && !is_decided(finding_); ++insisted_) attempt(doubts_[insisted_], true);
  }

  Finding prove(Conjecture conjecture, bool with_lemmas, bool insists) {
    conjecture.is_likely = insists;
    return with_lemmas || insists ? search_.pursue(conjecture, Family::plain) : search_.lemmas().attempt(conjecture);
  }

  // Gives the step at which the measure fails, if the prover shows one.
  std::vector<size_t> attempt(const Offer& offer, bool insists) {
    const Term& first = offer.measure.front();
    { std::string t; for (auto& m : offer.measure) t += Printer(*search_.samples().spec()).print(m) + " ;; "; fprintf(stderr, "OFFER %.0fk play=%d floor=%d insist=%d %s\n", spent() / 1000, offer.needs_lemmas, offer.has_floor, insists, t.c_str()); } // DEBUG
    if (offer.has_floor || offer.measure.size() > 1) {
      const bool is_unbounded = !offer.has_floor || !std::ranges::all_of(offer.measure, &Term::is_number);
      finding_ = prove(target_.by(offer.measure), offer.needs_lemmas || is_unbounded, insists);
      return search_.failed_step(finding_);
    }
    // That it falls and that it cannot do so for ever need different lemmas.
    const bool rises = first.is(Op::negate);
    const Finding falls = prove({claim_of("monovariant", rises ? Form::increases : Form::decreases,
                                          rises ? first.operand(0) : first, search_.restriction())},
                                offer.needs_lemmas, insists);
    if (!is_proved(falls)) return search_.failed_step(falls);
    finding_ = prove(target_, true, insists);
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
