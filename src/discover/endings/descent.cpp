#include "discover/lemma_search.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;

constexpr size_t most_measures = 6;

}  // namespace

Finding LemmaSearch::descend(const Conjecture& target) {
  Finding finding;
  size_t offers = 0;
  // True to end this round of offers, as happens after each of the first two.
  const auto accept = [&](const Terms& measure, bool needs_lemmas) {
    if (!needs_lemmas) {
      finding = lemmas_.attempt(target.by(measure));
      // The step at fault joins the samples, and the next measure must fall on it too.
      if (is_decided(finding) || (!failed_step(finding).empty() && offers++ < 2)) return true;
    }
    finding = pursue(target.by(measure), offers < 3 ? Family::shaped : Family::plain);
    return is_decided(finding) || ++offers >= most_measures || offers <= 2;
  };
  for (size_t known = 0; !samples_.has_cycle() && !is_decided(finding) && offers < most_measures;) {
    const size_t moves = samples_.moves().size() + samples_.stray_moves().size();
    if (std::exchange(known, moves) == moves) break;
    const size_t before = offers;
    offer_measures(quantities_, subterms_, true, accept);
    if (offers == before) break;
  }
  return finding;
}

bool LemmaSearch::show_termination() {
  if (lemmas_.knows(Form::terminates, restriction_)) return true;
  if (!terminates_)
    terminates_ = is_proved(descend({claim_of("play_ends", Form::terminates, {}, restriction_)}));
  return *terminates_;
}

}  // namespace pagoda::discover
