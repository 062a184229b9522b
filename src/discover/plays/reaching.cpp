#include "discover/plays/reaching.hpp"

#include "discover/plays/construction.hpp"
#include "discover/plays/homing.hpp"
#include "support/tuning.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;

constexpr size_t most_homings = 2;
constexpr int most_loop_repairs = 4;

// A monovariant lets the search drop the states that no longer weigh enough.
Finding hunt(LemmaSearch& search, const model::Claim& claim, search::Searcher& searcher) {
  const Group weights = search.candidates().add(geometric_weights(search.quantities(), claim.subject));
  if (weights.empty() || !is_proved(search.establish(*weights.back(), false))) return {};
  return searcher.hunt(search.lemmas().question(claim),
                       search.lemmas().limits().deadline.limited_to(tuning::kPrunedHunt));
}

// Shows that there is a way, by the cheapest arguments first. `search` is of the instances that have one.
class Approach {
 public:
  Approach(LemmaSearch& search, const Conjecture& target)
      : search_(search), lemmas_(search.lemmas()), target_(target), claim_(target.claim), terrain_(search, claim_) {}

  Finding run() {
    if (claim_.count) bounds_ = bounds_for(terrain_);
    distances_ = mapped(bounds_, [](const Term& bound) { return Terms{bound}; });
    for (const Terms& distance : distances_for(terrain_)) {
      if (!claim_.count || distance.size() == 1) add_once(distances_, distance);
    }
    for (const auto way : {&Approach::by_distance, &Approach::by_construction, &Approach::by_strategy,
                           &Approach::by_blocks, &Approach::by_lemmas}) {
      if ((this->*way)() || has_way_) break;
    }
    return finding_;
  }

 private:
  bool decides(const Conjecture& conjecture) { return is_decided(finding_ = lemmas_.attempt(conjecture)); }

  // A lemma has shown the way, so only the bound is left.
  bool conclude() {
    has_way_ = true;
    const auto by_bound = [&](const Term& bound) { return decides(target_.by({bound})); };
    if (decides(target_) || std::ranges::any_of(bounds_, by_bound)) return true;
    return is_decided(finding_ = search_.pursue(bounds_.empty() ? target_ : target_.by({bounds_.back()}), Family::plain));
  }

  bool by_distance() {
    for (const Terms& distance : distances_) {
      if (homings_.size() == most_homings) break;
      Homing homing(terrain_, distance, false);
      if (!homing.settle()) continue;
      if (decides(target_.keeping(homing.keeping()).by(distance))) return true;
      homings_.push_back(std::move(homing));
    }
    return false;
  }

  bool by_construction() { return show_construction(lemmas_, claim_) && conclude(); }

  // The solver seldom finds the arguments of a move by itself.
  bool by_strategy() {
    for (Homing& homing : homings_) {
      Conjecture way{claim_of("way", Form::reachable, claim_.subject, search_.restriction())};
      way.claim.count = claim_.count;
      way.strategy = homing.strategy();
      if (!way.strategy) continue;
      strategies_.push_back(way.keeping(homing.keeping()).by(homing.measure()));
      if (is_proved(lemmas_.attempt(strategies_.back()))) return conclude();
    }
    return false;
  }

  bool by_blocks() {
    if (!terrain_.is_plain() || claim_.count) return false;
    size_t tried = 0;
    for (const Terms& distance : distances_) {
      Homing homing(terrain_, distance, true);
      if (tried == most_homings || !homing.settle()) continue;
      if (tried++ == 0) terrain_.thicken();
      for (int round = 0; round < most_loop_repairs && homing.settle(); ++round) {
        const model::Script loop = homing.loop();
        const Finding finding = loop.empty() ? Finding{} : lemmas_.attempt(line_to_goal(claim_, loop));
        if (is_proved(finding)) return conclude();
        if (!terrain_.learn_from(finding)) break;
      }
    }
    return false;
  }

  // The step may fail only in states that no play reaches.
  bool by_lemmas() {
    if (!strategies_.empty() && is_proved(search_.pursue(strategies_[0], Family::plain))) return conclude();
    if (!homings_.empty()) {
      const Conjecture hinted = target_.keeping(homings_[0].keeping()).by(homings_[0].measure());
      if (is_decided(finding_ = search_.pursue(hinted, Family::plain))) return true;
    }
    return search_.show_termination() && is_decided(finding_ = search_.pursue(target_, Family::plain));
  }

  LemmaSearch& search_;
  LemmaList& lemmas_;
  const Conjecture& target_;
  const model::Claim& claim_;
  Terrain terrain_;
  Terms bounds_;
  std::vector<Terms> distances_;
  std::vector<Homing> homings_;
  std::vector<Conjecture> strategies_;
  bool has_way_ = false;
  Finding finding_;
};

Finding approach(LemmaSearch& search, const Conjecture& target) {
  const model::Hints& hints = target.claim.hints;
  if (!hints.measure.empty() || hints.keeping) return search.pursue(target, Family::plain);
  if (hints.strategy || !hints.plan.empty()) {
    const Finding finding = search.pursue(target, Family::plain);
    if (is_decided(finding)) return finding;
  }
  return search.has_no_samples() ? Finding{} : Approach(search, target).run();
}

}  // namespace

Finding decide_reachable(LemmaSearch& search, const Conjecture& target, search::Searcher& searcher) {
  const model::Claim& claim = target.claim;
  if (claim.exactly_when) {
    show_out_of_reach(search.lemmas(), claim.subject, claim.exactly_when, search.restriction());
    const Finding finding = search.lemmas().attempt(target);
    if (is_decided(finding)) return finding;
    model::Claim within = claim;
    within.restriction = conjunction({search.restriction(), claim.exactly_when}).expr();
    LemmaSearch narrower(search.lemmas(), within);
    return approach(narrower, target);
  }
  const bool likely = claim.expected != model::Verdict::refuted;
  Finding finding = likely ? hunt(search, claim, searcher) : Finding{};
  if (likely && !is_decided(finding)) finding = approach(search, target);
  return is_decided(finding) ? finding : search.pursue(target, Family::tabulated, claim.subject);
}

}  // namespace pagoda::discover
