#include "discover/discover.hpp"
#include "discover/games/outcomes.hpp"
#include "discover/guess/monovariants.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;

constexpr Work kPrunedHunt = 30e6;  // for a play, once a monovariant cuts the search down

// How far a state is from a goal made of comparisons.
std::vector<Terms> distances_to(const Term& goal) {
  Terms gaps;
  for (const Term part : model::conjuncts(goal.expr())) {
    const bool compares = part.is(Op::equal) || part.is(Op::less) || part.is(Op::less_equal);
    if (!compares || !part.operand(0).is_int()) continue;
    const Term gap = part.operand(0) - part.operand(1);
    gaps.push_back(part.is(Op::equal) ? absolute(gap)
                                      : binary(Op::maximum, 0, gap + (part.is(Op::less) ? 1 : 0)));
  }
  if (gaps.size() < 2) return std::vector<Terms>(gaps.size(), gaps);
  return {{chain(Op::add, gaps)}, gaps, Terms(gaps.rbegin(), gaps.rend())};
}

class Assistant {
 public:
  Assistant(LemmaList& lemmas, const evidence::Question& question, size_t index, search::Searcher& searcher)
      : lemmas_(lemmas),
        claim_(question.claim),
        searcher_(searcher),
        search_(lemmas, question),
        target_{question,
                [this, index](const Hints& hints) { return lemmas_.attempt(claim_, index, hints); }},
        as_it_is_([this] { return target_.attempt({}); }) {}

  Finding run() {
    if (search_.has_no_samples()) return {};
    switch (claim_.form) {
      case Form::always:
      case Form::never: return search_.pursue(as_it_is_, {claim_.subject, claim_.form == Form::never});
      case Form::terminates: return terminates();
      case Form::finally: return finally();
      case Form::reachable: return reachable();
      case Form::losing_iff:
      case Form::grundy: return pursue_positions(search_, target_);
      case Form::wins:
      case Form::never_loses:
      case Form::drawn: return wins();
      case Form::initially:
      case Form::exactly:
      case Form::line: return {};
      case Form::well_formed:
      case Form::invariant:
      case Form::decreases:
      case Form::increases:
      case Form::nonincreasing:
      case Form::nondecreasing:
      case Form::step:
      case Form::isomorphic: break;
    }
    return search_.pursue(as_it_is_, {}, Family::shaped);
  }

 private:
  Finding by_measure(const Terms& measure) { return target_.attempt({.measure = measure}); }

  Finding terminates() {
    Finding finding;
    if (!claim_.hints.measure.empty()) finding = search_.pursue(as_it_is_, {}, Family::plain);
    if (!is_decided(finding))
      finding = search_.descend([&](const Terms& measure) { return by_measure(measure); });
    return finding;
  }

  Finding finally() {
    if (!search_.show_termination() && claim_.hints.measure.empty()) return {};
    const Term stuck = elaborate::make(Op::stuck, elaborate::bool_type, {}, {});
    return search_.pursue(as_it_is_, {conjunction({stuck, negation(claim_.subject)})});
  }

  // A monovariant lets the search drop the states that no longer weigh enough.
  Finding hunt() {
    const size_t known = lemmas_.size();
    std::vector<size_t> weights =
        search_.candidates().add(geometric_weights(search_.quantities(), claim_.subject));
    if (!weights.empty()) search_.establish(weights.back(), false);
    if (lemmas_.size() == known) return {};
    return searcher_.hunt(lemmas_.question(claim_), lemmas_.limits().deadline.limited_to(kPrunedHunt));
  }

  Finding approach() {
    Finding finding;
    if (!claim_.hints.measure.empty() || claim_.hints.keeping)
      return search_.pursue(as_it_is_, {}, Family::plain);
    for (const Terms& distance : distances_to(claim_.subject)) {
      finding = by_measure(distance);
      if (is_decided(finding)) return finding;
    }
    return search_.show_termination() ? search_.pursue(as_it_is_, {}, Family::plain) : finding;
  }

  Finding reachable() {
    if (claim_.exactly_when) {
      show_out_of_reach(lemmas_, claim_.subject, claim_.exactly_when, search_.restriction());
      const Finding finding = as_it_is_();
      return is_decided(finding) ? finding : approach();
    }
    const bool likely = claim_.expected != model::Verdict::refuted;
    Finding finding = likely ? hunt() : Finding{};
    if (likely && !is_decided(finding)) finding = approach();
    return is_decided(finding) ? finding : search_.pursue(as_it_is_, {claim_.subject, true, true});
  }

  Finding wins() {
    Finding finding;
    if (claim_.strategy || claim_.hints.keeping) finding = pursue_strategy(search_, target_);
    if (is_decided(finding) || claim_.strategy) return finding;
    if (claim_.form != Form::drawn && !claim_.exactly_when) finding = pursue_mirror(search_, target_);
    if (is_decided(finding)) return finding;
    const auto keeps = [&](const Term& formula) {
      finding = target_.attempt({.keeping = formula});
      return is_decided(finding);
    };
    if (lemmas_.knows(Form::losing_iff, search_.restriction()) || show_losing_positions(search_, keeps)) {
      return search_.pursue(as_it_is_, {}, Family::plain);
    }
    return finding;
  }

  LemmaList& lemmas_;
  const model::Claim& claim_;
  search::Searcher& searcher_;
  LemmaSearch search_;
  Target target_;
  Attempt as_it_is_;
};

}  // namespace

Outcome assist(const evidence::Question& question, size_t claim, search::Searcher& searcher,
               const prove::Options& options, const Deadline& deadline) {
  LemmaList lemmas(question, options, limits_for(deadline, searcher.options().memory_bytes));
  return lemmas.run(claim, [&] { return Assistant(lemmas, question, claim, searcher).run(); });
}

}  // namespace pagoda::discover
