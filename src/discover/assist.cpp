#include "discover/discover.hpp"
#include "discover/games/outcomes.hpp"
#include "model/inspect.hpp"
#include "support/tuning.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;

// How far a state is from a goal made of comparisons.
std::vector<Terms> distances_to(const Term& goal) {
  Terms gaps;
  for (const Term part : model::conjuncts(goal.expr())) {
    if (!is_comparison(part->op) || !part.operand(0).is_int()) continue;
    const Term gap = part.operand(0) - part.operand(1);
    gaps.push_back(part.is(Op::equal) ? absolute(gap)
                                      : binary(Op::maximum, 0, gap + (part.is(Op::less) ? 1 : 0)));
  }
  if (gaps.size() < 2) return std::vector<Terms>(gaps.size(), gaps);
  return {{chain(Op::add, gaps)}, gaps, Terms(gaps.rbegin(), gaps.rend())};
}

// A monovariant lets the search drop the states that no longer weigh enough.
Finding hunt(LemmaSearch& search, const model::Claim& claim, search::Searcher& searcher) {
  const Group weights = search.candidates().add(geometric_weights(search.quantities(), claim.subject));
  if (weights.empty() || !is_proved(search.establish(*weights.back(), false))) return {};
  return searcher.hunt(search.lemmas().question(claim),
                       search.lemmas().limits().deadline.limited_to(tuning::kPrunedHunt));
}

// Shows that some move always brings the goal nearer.
Finding approach(LemmaSearch& search, const Conjecture& target) {
  Finding finding;
  if (!target.claim.hints.measure.empty() || target.claim.hints.keeping)
    return search.pursue(target, Family::plain);
  for (const Terms& distance : distances_to(target.claim.subject)) {
    finding = search.lemmas().attempt(target.by(distance));
    if (is_decided(finding)) return finding;
  }
  return search.show_termination() ? search.pursue(target, Family::plain) : finding;
}

Finding decide_reachable(LemmaSearch& search, const Conjecture& target, search::Searcher& searcher) {
  const model::Claim& claim = target.claim;
  if (claim.exactly_when) {
    show_out_of_reach(search.lemmas(), claim.subject, claim.exactly_when, search.restriction());
    const Finding finding = search.lemmas().attempt(target);
    return is_decided(finding) ? finding : approach(search, target);
  }
  const bool likely = claim.expected != model::Verdict::refuted;
  Finding finding = likely ? hunt(search, claim, searcher) : Finding{};
  if (likely && !is_decided(finding)) finding = approach(search, target);
  return is_decided(finding) ? finding : search.pursue(target, Family::tabulated, claim.subject);
}

Finding decide(LemmaList& lemmas, const Conjecture& target, search::Searcher& searcher) {
  const model::Claim& claim = target.claim;
  const bool has_measure = !claim.hints.measure.empty();
  LemmaSearch search(lemmas, claim);
  if (search.has_no_samples()) return {};
  switch (claim.form) {
    case Form::always: return search.pursue(target, Family::tabulated, negation(claim.subject));
    case Form::never: return search.pursue(target, Family::tabulated, claim.subject);
    case Form::terminates: {
      const Finding finding = has_measure ? search.pursue(target, Family::plain) : Finding{};
      return is_decided(finding) ? finding : search.descend(target);
    }
    case Form::finally:
      if (!search.show_termination(true) && !has_measure) return {};
      return search.pursue(target, Family::tabulated, conjunction({stuck(), negation(claim.subject)}));
    case Form::reachable: return decide_reachable(search, target, searcher);
    case Form::losing_iff:
    case Form::grundy: return pursue_positions(search, target);
    case Form::wins:
    case Form::never_loses:
    case Form::drawn: return decide_winner(search, target);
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
  return search.pursue(target, Family::shaped);
}

}  // namespace

Outcome assist(const evidence::Question& question, size_t claim, search::Searcher& searcher,
               const prove::Options& options, const Deadline& deadline) {
  LemmaList lemmas(question, options, limits_for(deadline, searcher.options().memory_bytes));
  // As it stands, the claim gets the prover's full effort elsewhere.
  const Conjecture target{.claim = question.claim, .is_likely = false, .index = claim};
  return lemmas.run(claim, [&] { return decide(lemmas, target, searcher); });
}

}  // namespace pagoda::discover
