#include "discover/games/outcomes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "discover/games/formula.hpp"
#include "discover/games/mirror.hpp"
#include "discover/games/positions.hpp"
#include "discover/guess/measures.hpp"
#include "elaborate/load.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using model::State;

Conduct following(const model::Strategy& strategy, const model::ExprPtr& from) {
  const auto answer = [strategy](model::Interpreter& rules, Dice& dice, const model::Moment& moment,
                                 const model::Action* last) -> std::optional<State> {
    if (rules.declared_outcome(*moment.now)) return std::nullopt;
    const model::StrategyChoice choice = rules.choose(strategy, moment, last);
    if (choice.kind == model::StrategyChoice::Kind::named) return rules.play(*moment.now, choice.action);
    auto move =
        choice.kind == model::StrategyChoice::Kind::any ? dice.move(rules, *moment.now, 6) : std::nullopt;
    return move ? std::optional(std::move(move->second)) : std::nullopt;
  };
  return {strategy.player, answer, from};
}

// Of the moves that make the condition true, the one to the least state, or to the greatest: one of the two
// is likely to be progress.
Conduct restoring(const model::ExprPtr& condition, size_t player, const model::ExprPtr& from,
                  bool downwards = true) {
  const auto answer = [condition, downwards](model::Interpreter& rules, Dice&, const model::Moment& moment,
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
  Rounds(Inquiry& inquiry, const evidence::Question& question, Conduct conduct)
      : inquiry_(inquiry),
        samples_(question, inquiry.notebook().deadline(), std::move(conduct)),
        quantities_(samples_) {}

  // Tries the advice as it is if play is known to end, and else with measures that fall in each round.
  Finding attempt(const Target& target, Advice advice, bool thorough) {
    const model::Claim& claim = target.question.claim;
    const Attempt plain = [&] { return target.attempt(advice); };
    const auto run = [&] { return thorough ? inquiry_.pursue(plain, {}, Tier::plain) : plain(); };
    const bool has_measure = !claim.hints.measure.empty() || claim.form == model::Form::never_loses;
    if (!claim.count && (inquiry_.show_termination() || claim.form == model::Form::never_loses)) return run();
    Finding finding = has_measure ? run() : Finding{};
    int offers = 0;
    if (is_decided(finding) || samples_.moves().empty()) return finding;
    offer_measures(quantities_, inquiry_.mentions(), samples_.moves(), {}, [&](const Measure& measure) {
      advice.measure = measure.phrase();
      finding = run();
      return is_decided(finding) || ++offers == 2;
    });
    return finding;
  }

  Texts kept_among(const Texts& conditions) const {
    const std::vector<Probe> probes = Probe::conditions(samples_, as_phrases(conditions));
    Texts kept;
    for (size_t i = 0; i < conditions.size() && !samples_.reached().empty(); ++i) {
      if (probes[i].holds_at_all(spread(samples_.reached(), 200))) kept.push_back(conditions[i]);
    }
    return kept;
  }

  // A symmetry; then with it, what an opening leaves in the middle of the board.
  Finding keep_symmetry(const Target& target, const std::string& strategy, const std::string& symmetry) {
    const Texts centre = kept_among(centre_conditions(*samples_.spec()));
    Texts choices = {symmetry};
    if (!centre.empty()) choices.insert(choices.begin(), symmetry + " and " + centre.front());
    if (centre.size() > 1) choices.push_back(symmetry + " and " + joined(centre, " and "));
    if (!centre.empty() && target.question.claim.player == 1) std::swap(choices[0], choices[1]);
    Finding finding;
    for (size_t i = 0; i < choices.size() && !is_decided(finding); ++i)
      finding = attempt(target, {strategy, choices[i]}, false);
    return finding;
  }

  // Starts from the conditions that tell these states from the rest of the game, and adds or drops one for
  // each step at which the proof fails.
  Finding keep_conditions(const Target& target) {
    if (samples_.reached().empty()) return {};
    Pool pool(quantities_, inquiry_.mentions());
    pool.grow_conditions(Tier::plain);
    for (const size_t index : pool.open()) {
      if (pool[index].guess.kind != Guess::Kind::always) pool[index].status = Pool::Status::failed;
    }
    std::vector<size_t> group = pool.cover(after_one_move(pool), false).value_or(std::vector<size_t>{});
    Finding finding;
    for (int round = 0; round < 8; ++round) {
      Texts conditions;
      for (const size_t index : group)
        conditions.push_back(group.size() > 1 ? bracketed(pool[index].guess.subject.text)
                                              : pool[index].guess.subject.text);
      finding = attempt(target, {.keeping = joined(conditions, " and ")}, round == 0);
      const auto note = std::find_if(finding.notes.begin(), finding.notes.end(),
                                     [](const evidence::Note& one) { return one.trace.has_value(); });
      if (is_decided(finding) || note == finding.notes.end()) break;
      const std::vector<size_t> step = samples_.add_trace(*note->trace, false);
      const auto more = step.empty() ? std::nullopt : pool.cover({step.front()}, false, group);
      if (!more && group.empty()) break;
      if (more) {
        group.push_back(more->front());
      } else {
        pool[group.back()].status = Pool::Status::failed;
        group.pop_back();
      }
    }
    return finding;
  }

 private:
  // The opponent has moved and it is as if the player had passed: mostly, what was kept is now broken.
  std::vector<size_t> after_one_move(Pool& pool) {
    std::vector<size_t> points;
    for (const size_t point : spread(samples_.reached(), 40)) {
      survives([&] {
        auto move = samples_.dice().move(samples_.rules(point), samples_.point(point).state, 6);
        if (!move) return;
        move->second.turn = samples_.point(point).state.turn;
        const size_t next = samples_.add_stray(samples_.point(point).world, std::move(move->second));
        if (pool.cover({next}, false)) points.push_back(next);
      });
    }
    return points;
  }

  Inquiry& inquiry_;
  Samples samples_;
  Quantities quantities_;
};

}  // namespace

Finding pursue_positions(Inquiry& inquiry, const Target& target) {
  const model::Claim& claim = target.question.claim;
  if (inquiry.show_termination() || !claim.hints.measure.empty() || claim.form != model::Form::losing_iff) {
    return inquiry.pursue([&] { return target.attempt({}); }, {}, Tier::shaped);
  }
  Finding finding;
  for (const bool downwards : {true, false}) {
    if (is_decided(finding)) break;
    finding = Rounds(inquiry, target.question, restoring(claim.subject, 1, claim.subject, downwards))
                  .attempt(target, {}, true);
  }
  return finding;
}

bool show_losing_positions(Inquiry& inquiry, const std::function<bool(const std::string&)>& on_guess) {
  Notebook& notebook = inquiry.notebook();
  std::optional<Draft> stubborn;
  std::set<std::string> tried;
  const auto pursue = [&](const Draft& draft) {
    const Target target{notebook.question(draft),
                        [&](const Advice& advice) { return notebook.establish(draft, advice); }};
    return is_proved(pursue_positions(inquiry, target));
  };
  for (size_t size = 0; size < table_sizes; ++size) {
    const std::optional<Table> table =
        losing_positions(inquiry.samples(), spread(inquiry.mentions().numbers, 6), size);
    if (!table) break;
    const std::optional<std::string> formula = fit_formula(*table, notebook.deadline());
    if (!formula) continue;
    const Draft draft{"losing_positions", {"losing iff " + *formula}, inquiry.restriction()};
    // A formula that a larger table bears out too is worth more lemmas.
    if (!tried.insert(*formula).second) {
      stubborn = draft;
      break;
    }
    if (inquiry.show_termination() ? is_proved(notebook.establish(draft)) : pursue(draft)) return true;
    if (on_guess && on_guess(*formula)) return false;
    if (size > 0) stubborn = draft;
  }
  return stubborn && pursue(*stubborn);
}

Finding pursue_mirror(Inquiry& inquiry, const Target& target) {
  const model::Spec& spec = *target.question.spec;
  const model::Claim& claim = target.question.claim;
  Finding finding;
  for (const Symmetry& symmetry : symmetries_of(spec)) {
    const std::optional<std::string> rules = mirror_strategy(inquiry.samples(), symmetry, claim);
    evidence::Question question = target.question;
    const bool loads =
        rules && survives([&] {
          const std::string& player = spec.enumerations[spec.players.value_or(0)].members[claim.player];
          question.spec = elaborate::extend(
              question.spec,
              fmt::format("strategy {} for {} {{\n{}\n}}", fresh_name(spec, "mirror"), player, *rules));
        });
    if (!loads) continue;
    const std::string commented =
        fmt::format("  # Answer each move with its image {}.\n{}", symmetry.name, *rules);
    finding = Rounds(inquiry, question, following(question.spec->strategies.back(), claim.from))
                  .keep_symmetry(target, commented, symmetry.condition(spec));
    if (is_decided(finding)) break;
  }
  return finding;
}

Finding pursue_strategy(Inquiry& inquiry, const Target& target) {
  const model::Spec& spec = *target.question.spec;
  const model::Claim& claim = target.question.claim;
  Rounds rounds(inquiry, target.question,
                claim.strategy ? following(spec.strategies[*claim.strategy], claim.from)
                               : restoring(claim.hints.keeping, claim.player, claim.from));
  Finding finding = claim.hints.keeping ? rounds.attempt(target, {}, true) : Finding{};
  if (is_decided(finding)) return finding;
  Texts symmetries;
  for (const Symmetry& symmetry : symmetries_of(spec)) symmetries.push_back(symmetry.condition(spec));
  for (const std::string& symmetry : spread(rounds.kept_among(symmetries), 2)) {
    finding = rounds.keep_symmetry(target, "", symmetry);
    if (is_decided(finding)) return finding;
  }
  finding = rounds.keep_conditions(target);
  if (is_decided(finding)) return finding;
  // A winning strategy leaves losing positions.
  for (size_t size = 0; size < 2 && !is_decided(finding); ++size) {
    const std::optional<Table> table =
        losing_positions(inquiry.samples(), spread(inquiry.mentions().numbers, 6), size);
    const std::optional<std::string> formula =
        table ? fit_formula(*table, inquiry.notebook().deadline()) : std::nullopt;
    if (formula) finding = rounds.attempt(target, {.keeping = *formula}, true);
  }
  return finding;
}

}  // namespace pagoda::discover
