#include "discover/games/outcomes.hpp"

#include "discover/games/pairing.hpp"
#include "discover/games/rewriting.hpp"
#include "discover/games/rounds.hpp"
#include "discover/games/symmetry.hpp"
#include "elaborate/build.hpp"
#include "model/follower.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;

// Where the marks are kept in several arrays, a fitted measure is seldom the plain one.
void show_cells_run_out(LemmaSearch& search) {
  const Samples& samples = search.samples();
  const Terms counts = untouched_cells(*samples.spec());
  if (counts.size() < 2 || search.lemmas().knows(Form::terminates, search.restriction())) return;
  const Term measure = chain(Op::add, counts);
  const auto falls = [&](const Edge& move) {
    const auto before = samples.value(measure, move.from);
    const auto after = samples.value(measure, move.to);
    return before && after && *after < *before;
  };
  if (!std::ranges::all_of(spread(samples.moves(), 100), falls)) return;
  const Conjecture ends{claim_of("play_ends", Form::terminates, {}, search.restriction())};
  search.lemmas().attempt(ends.by({measure}));
}

// For a game in which each player may stall in a way of their own: what falls when the player to move is kept
// in losing positions. Null unless both have such a measure.
Term room_to_retreat(LemmaSearch& search, const model::Claim& claim) {
  const Term turn = turn_term(*search.samples().spec());
  if (!turn) return {};
  Terms measures(2);
  for (const size_t winner : {size_t{0}, size_t{1}}) {
    const Term from = winner == 0 ? negation(claim.subject) : claim.subject;
    for (const bool downwards : {true, false}) {
      if (!measures[winner])
        measures[winner] =
            Rounds(search, claim, restoring(claim.subject, winner, from.expr(), downwards)).progress();
    }
  }
  return choice(equal(turn, literal(turn->type, 0)), measures[1], measures[0]);
}

bool is_long(const Term& formula) {
  int tests = 0;
  return formula.contains(
      [&](const Term& part) { return (is_comparison(part->op) || part.is(Op::member)) && ++tests > 6; });
}

// A bound on an exponent is there only for search. After an unknown move it is more than the prover can read.
Term with_open_exponents(const Term& formula) {
  Term open = formula;
  formula.contains([&](const Term& part) {
    if (!part.is(Op::fold) || !part.is_bool() || part->binders.size() != 1 || !part->binders[0].domain->high)
      return false;
    model::Binder exponent = part->binders[0];
    const auto is_power = [&](const Term& inner) {
      return inner.is(Op::power) &&
             inner.operand(1).contains([&](const Term& leaf) { return leaf == local(exponent); });
    };
    if (!part.contains(is_power) || Term(exponent.domain->high).is(Op::literal)) return false;
    exponent.domain = elaborate::range_domain(exponent.domain->low, nullptr, {});
    open = replaced(
        open, {part},
        {fold(part->fold, {exponent}, part.operand(1), part.operand(0) ? part.operand(0) : truth(true))});
    return false;
  });
  return open;
}

// Null if no formula fits the positions; none if there are no positions to fit.
std::optional<Term> losing_formula(LemmaSearch& search, size_t size) {
  std::optional<Table> table = losing_positions(search.samples(), spread(search.subterms().numbers, 6), size);
  if (!table) return std::nullopt;
  return fit_formula(std::move(*table), search.lemmas().limits().bytes);
}

}  // namespace

Finding pursue_positions(LemmaSearch& search, const Conjecture& target) {
  const model::Claim& claim = target.claim;
  Finding finding = claim.form == Form::losing_iff ? pursue_forced(search, target) : Finding{};
  if (is_decided(finding)) return finding;
  if (const Term open = with_open_exponents(claim.subject);
      claim.form == Form::losing_iff && open != claim.subject && search.show_termination()) {
    const Conjecture unbounded{claim_of("losing_positions", Form::losing_iff, open, search.restriction())};
    if (is_proved(search.lemmas().attempt(unbounded))) return search.lemmas().attempt(target);
  }
  if (search.show_termination() || !claim.hints.measure.empty() || claim.form != Form::losing_iff)
    return search.pursue(target, Family::shaped);
  if (const Term measure = room_to_retreat(search, claim))
    finding = search.pursue(target.by({measure}), Family::plain);
  for (const bool downwards : {true, false}) {
    if (!is_decided(finding))
      finding =
          Rounds(search, claim, restoring(claim.subject, 1, claim.subject, downwards)).attempt(target, true);
  }
  return finding;
}

bool show_losing_positions(LemmaSearch& search, const std::function<bool(const Term&)>& on_guess) {
  std::optional<Conjecture> stubborn;
  Terms tried;
  for (size_t size = 0; size < table_sizes; ++size) {
    const std::optional<Term> formula = losing_formula(search, size);
    if (!formula) break;
    // A long formula from the smallest table mostly just lists its rows.
    const bool is_doubtful = !*formula || (size == 0 && is_long(*formula));
    if (is_doubtful && on_guess && on_guess({})) return false;
    if (is_doubtful) continue;
    const Conjecture losing{claim_of("losing_positions", Form::losing_iff, *formula, search.restriction())};
    if (size > 0) stubborn = losing;
    // A formula that a larger table bears out too is worth more lemmas.
    if (std::ranges::count(tried, *formula) > 0) break;
    tried.push_back(*formula);
    if (is_proved(search.show_termination() ? search.lemmas().attempt(losing)
                                            : pursue_positions(search, losing)))
      return true;
    if (on_guess && on_guess(is_long(*formula) && size + 1 < table_sizes ? Term() : *formula)) return false;
  }
  return stubborn && is_proved(pursue_positions(search, *stubborn));
}

Finding pursue_strategy(LemmaSearch& search, const Conjecture& target) {
  const model::Spec& spec = *search.samples().spec();
  const model::Claim& claim = target.claim;
  const bool lacks_measure = claim.form == Form::wins && claim.hints.measure.empty();
  if (lacks_measure) show_cells_run_out(search);
  // Samples hold no memory, so only lemmas about the game can be guessed.
  if (model::remembers(spec, claim)) {
    if (lacks_measure) search.show_termination();
    return search.pursue(target, Family::plain);
  }
  Rounds rounds(search, claim,
                claim.strategy ? following(spec.strategies[*claim.strategy], claim.from)
                               : restoring(claim.hints.keeping, claim.player, claim.from));
  Finding finding = claim.hints.keeping ? rounds.attempt(target, true) : Finding{};
  if (!is_decided(finding) && claim.strategy)
    finding = rounds.keep_pairing(target, spec.strategies[*claim.strategy]);
  // With nothing to keep, the prover tries keeping every move answerable.
  if (!is_decided(finding) && !claim.hints.keeping) finding = rounds.attempt(target, false);
  if (is_decided(finding)) return finding;
  std::vector<Symmetry> symmetries = symmetries_of(spec);
  const auto is_kept = [&](const Term& condition) { return rounds.keeps(condition); };
  std::erase_if(symmetries, [&](const Symmetry& symmetry) { return !is_kept(symmetry.condition); });
  for (size_t i = 0; i < symmetries.size() && i < 2 && !is_decided(finding); ++i)
    finding = rounds.keep(target, recipe_for(search.samples(), symmetries[i], is_kept));
  if (!is_decided(finding)) finding = rounds.keep_conditions(target);
  // A winning strategy leaves losing positions.
  for (size_t size = 0; size < 2 && !is_decided(finding); ++size) {
    if (const Term formula = losing_formula(search, size).value_or(Term()))
      finding = rounds.attempt(target.keeping(formula), true);
  }
  return finding;
}

}  // namespace pagoda::discover
