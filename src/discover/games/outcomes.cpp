#include "discover/games/outcomes.hpp"

#include <algorithm>

#include "discover/games/formula.hpp"
#include "discover/games/mirror.hpp"
#include "discover/games/positions.hpp"
#include "discover/guess/measures.hpp"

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
  Rounds(LemmaSearch& search, const evidence::Question& question, Policy policy)
      : search_(search),
        samples_(question, search.lemmas().limits(), std::move(policy)),
        quantities_(samples_) {}

  // Tries the hints as it is if play is known to end, and else with measures that fall in each round.
  Finding attempt(const Target& target, Hints hints, bool thorough) {
    const model::Claim& claim = target.question.claim;
    const Attempt plain = [&] { return target.attempt(hints); };
    const auto run = [&] { return thorough ? search_.pursue(plain, {}, Family::plain) : plain(); };
    const bool has_measure = !claim.hints.measure.empty() || claim.form == model::Form::never_loses;
    if (!claim.count && (search_.show_termination() || claim.form == model::Form::never_loses)) return run();
    Finding finding = has_measure ? run() : Finding{};
    int offers = 0;
    if (is_decided(finding) || samples_.moves().empty()) return finding;
    offer_measures(quantities_, search_.subterms(), samples_.moves(), {}, [&](const Measure& measure) {
      hints.measure = measure.components;
      finding = run();
      return is_decided(finding) || ++offers == 2;
    });
    return finding;
  }

  Terms kept_among(Terms conditions) const {
    const std::vector<size_t> points = spread(samples_.reached(), 200);
    std::erase_if(conditions,
                  [&](const Term& one) { return points.empty() || !samples_.holds_at_all(one, points); });
    return conditions;
  }

  // A symmetry; then with it, what an opening leaves in the middle of the board.
  Finding keep_symmetry(const Target& target, Hints hints, const Term& symmetry) {
    const Terms centre = kept_among(centre_conditions(*samples_.spec()));
    Terms choices = {symmetry};
    if (!centre.empty()) choices.insert(choices.begin(), conjunction({symmetry, centre.front()}));
    if (centre.size() > 1) choices.push_back(conjunction({symmetry, conjunction(centre)}));
    if (!centre.empty() && target.question.claim.player == 1) std::swap(choices[0], choices[1]);
    Finding finding;
    for (size_t i = 0; i < choices.size() && !is_decided(finding); ++i) {
      hints.keeping = choices[i];
      finding = attempt(target, hints, false);
    }
    return finding;
  }

  // Starts from the conditions that tell these states from the rest of the game, and adds or drops one for
  // each step at which the proof fails.
  Finding keep_conditions(const Target& target) {
    if (samples_.reached().empty()) return {};
    Candidates candidates(quantities_, search_.subterms());
    candidates.grow_conditions(Family::plain);
    for (const size_t index : candidates.open()) {
      if (candidates[index].guess.form != Form::always) candidates[index].status = Candidates::Status::failed;
    }
    std::vector<size_t> group =
        candidates.cover(after_one_move(candidates), false).value_or(std::vector<size_t>{});
    Finding finding;
    for (int round = 0; round < 8; ++round) {
      Terms conditions;
      for (const size_t index : group) conditions.push_back(candidates[index].condition);
      finding = attempt(target, {.keeping = group.empty() ? Term() : conjunction(conditions)}, round == 0);
      const auto note = std::find_if(finding.notes.begin(), finding.notes.end(),
                                     [](const evidence::Note& one) { return one.trace.has_value(); });
      if (is_decided(finding) || note == finding.notes.end()) break;
      const std::vector<size_t> step = samples_.add_trace(*note->trace, false);
      const auto more = step.empty() ? std::nullopt : candidates.cover({step.front()}, false, group);
      if (!more && group.empty()) break;
      if (more) {
        group.push_back(more->front());
      } else {
        candidates[group.back()].status = Candidates::Status::failed;
        group.pop_back();
      }
    }
    return finding;
  }

 private:
  // The opponent has moved and it is as if the player had passed: mostly, what was kept is now broken.
  std::vector<size_t> after_one_move(Candidates& candidates) {
    std::vector<size_t> points;
    for (const size_t point : spread(samples_.reached(), 40)) {
      samples_.attempt([&] {
        auto move = samples_.random().move(samples_.rules(point), samples_.point(point).state, 6);
        if (!move) return;
        move->second.turn = samples_.point(point).state.turn;
        const size_t next = samples_.add_stray(samples_.point(point).instance, std::move(move->second));
        if (candidates.cover({next}, false)) points.push_back(next);
      });
    }
    return points;
  }

  LemmaSearch& search_;
  Samples samples_;
  Quantities quantities_;
};

// Null if no formula fits the positions; none if there are no positions to fit.
std::optional<Term> losing_formula(LemmaSearch& search, size_t size) {
  std::optional<Table> table = losing_positions(search.samples(), spread(search.subterms().numbers, 6), size);
  if (!table) return std::nullopt;
  return fit_formula(std::move(*table), search.lemmas().limits().bytes);
}

}  // namespace

Finding pursue_positions(LemmaSearch& search, const Target& target) {
  const model::Claim& claim = target.question.claim;
  if (search.show_termination() || !claim.hints.measure.empty() || claim.form != model::Form::losing_iff) {
    return search.pursue([&] { return target.attempt({}); }, {}, Family::shaped);
  }
  Finding finding;
  for (const bool downwards : {true, false}) {
    if (is_decided(finding)) break;
    finding = Rounds(search, target.question, restoring(claim.subject, 1, claim.subject, downwards))
                  .attempt(target, {}, true);
  }
  return finding;
}

bool show_losing_positions(LemmaSearch& search, const std::function<bool(const Term&)>& on_guess) {
  LemmaList& lemmas = search.lemmas();
  std::optional<model::Claim> stubborn;
  Terms tried;
  const auto pursue = [&](const model::Claim& claim) {
    const Target target{lemmas.question(claim),
                        [&](const Hints& hints) { return lemmas.establish({claim}, hints); }};
    return is_proved(pursue_positions(search, target));
  };
  for (size_t size = 0; size < table_sizes; ++size) {
    const std::optional<Term> formula = losing_formula(search, size);
    if (!formula) break;
    if (!*formula) continue;
    const model::Claim claim = claim_of("losing_positions", Form::losing_iff, *formula, search.restriction());
    // A formula that a larger table bears out too is worth more lemmas.
    if (std::ranges::count(tried, *formula) > 0) return pursue(claim);
    tried.push_back(*formula);
    if (search.show_termination() ? is_proved(lemmas.establish({claim})) : pursue(claim)) return true;
    if (on_guess && on_guess(*formula)) return false;
    if (size > 0) stubborn = claim;
  }
  return stubborn && pursue(*stubborn);
}

Finding pursue_mirror(LemmaSearch& search, const Target& target) {
  const model::Claim& claim = target.question.claim;
  Finding finding;
  for (const auto& [name, condition] : symmetries_of(*search.samples().spec())) {
    const std::optional<model::Strategy> strategy = mirror_strategy(search.samples(), condition, claim);
    if (!strategy) continue;
    const Hints hints{strategy, "# Answer each move with its image " + name + ".\n"};
    finding = Rounds(search, target.question, following(*strategy, claim.from))
                  .keep_symmetry(target, hints, condition);
    if (is_decided(finding)) break;
  }
  return finding;
}

Finding pursue_strategy(LemmaSearch& search, const Target& target) {
  const model::Spec& spec = *target.question.spec;
  const model::Claim& claim = target.question.claim;
  Rounds rounds(search, target.question,
                claim.strategy ? following(spec.strategies[*claim.strategy], claim.from)
                               : restoring(claim.hints.keeping, claim.player, claim.from));
  Finding finding = claim.hints.keeping ? rounds.attempt(target, {}, true) : Finding{};
  if (is_decided(finding)) return finding;
  Terms symmetries;
  for (const Symmetry& symmetry : symmetries_of(spec)) symmetries.push_back(symmetry.condition);
  for (const Term& symmetry : spread(rounds.kept_among(symmetries), 2)) {
    finding = rounds.keep_symmetry(target, {}, symmetry);
    if (is_decided(finding)) return finding;
  }
  finding = rounds.keep_conditions(target);
  if (is_decided(finding)) return finding;
  // A winning strategy leaves losing positions.
  for (size_t size = 0; size < 2 && !is_decided(finding); ++size) {
    if (const Term formula = losing_formula(search, size).value_or(Term()))
      finding = rounds.attempt(target, {.keeping = formula}, true);
  }
  return finding;
}

}  // namespace pagoda::discover
