#include "discover/games/outcomes.hpp"

#include "discover/games/pairing.hpp"
#include "model/follower.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using model::State;

Policy following(const model::Strategy& strategy, const model::ExprPtr& from) {
  const auto answer = [strategy](model::Interpreter& rules, Random& random, const model::Moment& moment,
                                 const model::Action* last) -> std::optional<State> {
    if (rules.declared_outcome(*moment.now)) return std::nullopt;
    const model::StrategyChoice choice = rules.choose(strategy, moment, last);
    if (choice.kind == model::StrategyChoice::Kind::named) return rules.play(*moment.now, choice.action);
    auto move =
        choice.kind == model::StrategyChoice::Kind::any ? random.move(rules, *moment.now, 6) : std::nullopt;
    return move ? std::optional(std::move(move->second)) : std::nullopt;
  };
  return {strategy.player, answer, from};
}

// Of the moves that make the condition true, the one to the least state, or to the greatest: one of the two
// is likely to be progress.
Policy restoring(const model::ExprPtr& condition, size_t player, const model::ExprPtr& from,
                 bool downwards = true) {
  const auto answer = [condition, downwards](model::Interpreter& rules, Random&, const model::Moment& moment,
                                             const model::Action*) {
    std::optional<State> best;
    size_t seen = 0;
    rules.for_each_move(*moment.now, [&](const model::Action&, State&& next) {
      if ((!best || (next < *best) == downwards) && rules.holds(condition, {&next, nullptr, moment.start}))
        best = std::move(next);
      return ++seen < 300;
    });
    return best;
  };
  return {player, answer, from};
}

// The states in which the opponent is to move, when one player keeps to a way of playing.
class Rounds {
 public:
  Rounds(LemmaSearch& game, const model::Claim& claim, Policy policy)
      : game_(game), rounds_(game.lemmas(), claim, std::move(policy)), samples_(rounds_.samples()) {}

  // Tries the target as it is if play is known to end, and else with measures that fall in each round.
  Finding attempt(const Conjecture& target, bool thorough) {
    const auto run = [&](const Conjecture& one) {
      return thorough ? game_.pursue(one, Family::plain) : game_.lemmas().attempt(one);
    };
    const bool may_go_on = target.claim.form == Form::never_loses;
    if (!target.claim.count && (may_go_on || game_.show_termination())) return run(target);
    Finding finding = may_go_on || !target.claim.hints.measure.empty() ? run(target) : Finding{};
    int offers = 0;
    if (is_decided(finding) || samples_.moves().empty()) return finding;
    offer_measures(rounds_.quantities(), game_.subterms(), false, [&](const Terms& measure, bool) {
      finding = run(target.by(measure));
      return is_decided(finding) || ++offers == 2;
    });
    return finding;
  }

  bool keeps(const Term& condition) const {
    return !rounds_.has_no_samples() && samples_.holds_at_all(condition, spread(samples_.reached(), 200));
  }

  // A symmetry; then with it, what an opening leaves in the middle of the board.
  Finding keep_symmetry(const Conjecture& target, const Term& symmetry) {
    Terms centre = centre_conditions(*samples_.spec());
    std::erase_if(centre, [&](const Term& condition) { return !keeps(condition); });
    Terms choices = {symmetry};
    if (!centre.empty())
      choices = {conjunction({symmetry, centre.front()}), symmetry,
                 conjunction({symmetry, conjunction(centre)})};
    Finding finding;
    for (const Term& kept : merged({{target.claim.player == 1 ? symmetry : Term()}, choices})) {
      if (!is_decided(finding)) finding = attempt(target.keeping(kept), false);
    }
    return finding;
  }

  // All that the samples bear out of the strategy's pairing, less what each failed step breaks.
  Finding keep_pairing(const Conjecture& target, const model::Strategy& strategy) {
    Terms kept = pairing_conditions(*samples_.spec(), strategy, [&](const Term& one) { return keeps(one); });
    Finding finding;
    for (int round = 0; round < 4 && !kept.empty(); ++round) {
      finding = attempt(target.keeping(conjunction(kept)), false);
      const std::vector<size_t> step =
          is_decided(finding) ? std::vector<size_t>{} : rounds_.failed_step(finding);
      const auto is_broken = [&](const Term& one) { return !samples_.holds_at_all(one, {step.back()}); };
      if (step.empty() || std::erase_if(kept, is_broken) == 0) break;
    }
    return finding;
  }

  // Starts from the conditions that tell these states from the rest of the game, and adds or drops one for
  // each step at which the proof fails.
  Finding keep_conditions(const Conjecture& target) {
    if (rounds_.has_no_samples()) return {};
    rounds_.candidates().grow_conditions(Family::plain);
    Group group = cover(after_one_move(), {});
    Finding finding;
    for (int round = 0; round < 8; ++round) {
      finding = attempt(group.empty() ? target : target.keeping(conjunction_of(group)), round == 0);
      const std::vector<size_t> step =
          is_decided(finding) ? std::vector<size_t>{} : rounds_.failed_step(finding);
      const Group more = step.empty() ? Group{} : cover({step.front()}, group);
      if (step.empty() || (more.empty() && group.empty())) break;
      if (more.empty()) group.back()->status = Candidate::Status::failed;
      more.empty() ? group.pop_back() : group.push_back(more.front());
    }
    return finding;
  }

 private:
  Group cover(const std::vector<size_t>& points, const Group& except) {
    return rounds_.candidates().cover(points, false, [&](Candidate& one) {
      return one.is_condition() && std::ranges::count(except, &one) == 0;
    });
  }

  // The opponent has moved and it is as if the player had passed: mostly, what was kept is now broken.
  std::vector<size_t> after_one_move() {
    std::vector<size_t> points;
    for (const size_t point : spread(samples_.reached(), 40)) {
      samples_.attempt([&] {
        auto move = samples_.random().move(samples_.rules(point), samples_.point(point).state, 6);
        if (!move) return;
        move->second.turn = samples_.point(point).state.turn;
        points.push_back(samples_.add_stray(samples_.point(point).instance, std::move(move->second)));
      });
    }
    std::erase_if(points, [&](size_t point) { return cover({point}, {}).empty(); });
    return points;
  }

  LemmaSearch& game_;
  LemmaSearch rounds_;
  Samples& samples_;
};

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

// Null if no formula fits the positions; none if there are no positions to fit.
std::optional<Term> losing_formula(LemmaSearch& search, size_t size) {
  std::optional<Table> table = losing_positions(search.samples(), spread(search.subterms().numbers, 6), size);
  if (!table) return std::nullopt;
  return fit_formula(std::move(*table), search.lemmas().limits().bytes);
}

}  // namespace

Finding pursue_positions(LemmaSearch& search, const Conjecture& target) {
  const model::Claim& claim = target.claim;
  if (search.show_termination() || !claim.hints.measure.empty() || claim.form != Form::losing_iff)
    return search.pursue(target, Family::shaped);
  Finding finding;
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
    if (!*formula) continue;
    const Conjecture losing{claim_of("losing_positions", Form::losing_iff, *formula, search.restriction())};
    if (size > 0) stubborn = losing;
    // A formula that a larger table bears out too is worth more lemmas.
    if (std::ranges::count(tried, *formula) > 0) break;
    tried.push_back(*formula);
    if (is_proved(search.show_termination() ? search.lemmas().attempt(losing)
                                            : pursue_positions(search, losing)))
      return true;
    if (on_guess && on_guess(*formula)) return false;
  }
  return stubborn && is_proved(pursue_positions(search, *stubborn));
}

Finding pursue_mirror(LemmaSearch& search, Conjecture target) {
  Finding finding;
  for (const auto& [name, condition] : symmetries_of(*search.samples().spec())) {
    target.strategy = mirror_strategy(search.samples(), condition, target.claim);
    if (!target.strategy) continue;
    target.comment = "# Answer each move with its image " + name + ".\n";
    finding = Rounds(search, target.claim, following(*target.strategy, target.claim.from))
                  .keep_symmetry(target, condition);
    if (is_decided(finding)) break;
  }
  return finding;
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
  std::erase_if(symmetries, [&](const Symmetry& symmetry) { return !rounds.keeps(symmetry.condition); });
  for (const Symmetry& symmetry : spread(symmetries, 2)) {
    if (!is_decided(finding)) finding = rounds.keep_symmetry(target, symmetry.condition);
  }
  if (!is_decided(finding)) finding = rounds.keep_conditions(target);
  // A winning strategy leaves losing positions.
  for (size_t size = 0; size < 2 && !is_decided(finding); ++size) {
    if (const Term formula = losing_formula(search, size).value_or(Term()))
      finding = rounds.attempt(target.keeping(formula), true);
  }
  return finding;
}

}  // namespace pagoda::discover
