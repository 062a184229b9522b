#include "discover/discover.hpp"
#include "discover/games/outcomes.hpp"
#include "discover/plays/reaching.hpp"
#include "discover/scaling/scaling.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;

// Stealing may show that the first player never loses. That is a win if play ends and is never drawn.
bool holds_out_on_a_board(LemmaSearch& search, const model::Claim& claim) {
  const auto is_array = [](const model::Variable& variable) { return !variable.indices.empty(); };
  if (claim.form != Form::wins || claim.player != 0 || claim.count || claim.hints.keeping ||
      std::ranges::none_of(search.lemmas().spec()->variables, is_array))
    return false;
  model::Claim weaker = claim_of("holds_out", Form::never_loses, {}, claim.restriction);
  weaker.from = claim.from ? claim.from : claim.exactly_when;
  if (claim.from && claim.exactly_when) weaker.from = conjunction({claim.from, claim.exactly_when}).expr();
  return is_proved(search.lemmas().attempt({weaker, false}));
}

Finding once_play_ends(LemmaSearch& search, const Conjecture& target) {
  return search.show_termination() ? search.lemmas().attempt(target) : Finding{};
}

Finding decide_winner(LemmaSearch& search, const Conjecture& target) {
  const model::Claim& claim = target.claim;
  if (claim.stealing) return claim.form == Form::wins ? once_play_ends(search, target) : Finding{};
  Finding finding = claim.strategy || claim.hints.keeping ? pursue_strategy(search, target) : Finding{};
  if (is_decided(finding) || claim.strategy) return finding;
  if (holds_out_on_a_board(search, claim)) finding = once_play_ends(search, target);
  if (is_decided(finding)) return finding;
  if (claim.form != Form::drawn && !claim.exactly_when) finding = pursue_mirror(search, target);
  if (is_decided(finding)) return finding;
  const auto keeps = [&](const Term& formula) {
    return is_decided(finding = search.lemmas().attempt(target.keeping(formula)));
  };
  const bool is_solved =
      search.lemmas().knows(Form::losing_iff, search.restriction()) || show_losing_positions(search, keeps);
  return is_solved ? search.pursue(target, Family::plain) : finding;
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
  const Discovery discovery = [&](const evidence::Question& asked, const Deadline& until) {
    LemmaList lemmas(asked, options, limits_for(until, searcher.options().memory_bytes));
    // As it stands, the claim gets the prover's full effort elsewhere.
    const Conjecture target{.claim = asked.claim, .is_likely = false, .index = claim};
    return lemmas.run(claim, [&] { return decide(lemmas, target, searcher); });
  };
  return at_any_size(question, claim, discovery, searcher, options, deadline);
}

}  // namespace pagoda::discover
