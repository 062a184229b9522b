// A strategy: what it plays, why that is legal, what it keeps, and why play ends.
#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

class Rounds {
 public:
  Rounds(Desk& desk, size_t player, bool must_win)
      : desk_(desk),
        algebra_(desk.algebra()),
        player_(player),
        must_win_(must_win),
        me_(desk.player(player)),
        other_(desk.player(1 - player)) {
    const model::Claim& claim = desk.claim();
    const auto named = claim.strategy ? claim.strategy : claim.hints.strategy;
    if (named && desk.spec().strategies[*named].player == player) strategy_ = &desk.spec().strategies[*named];
    const model::Claim* lender = desk.context().lemma_named_by("keeping");
    keeping_ = with_sums_named(desk, all_of({claim.form == Form::losing_iff ? claim.subject
                                             : lender                       ? lender->subject
                                                                            : claim.hints.keeping}));
    if (must_win) measure_ = measure_of(desk);
  }

  const ExprPtr& keeping() const { return keeping_; }

  Blocks round() const {
    Scene scene = Scene::anywhere(desk_, 1 - player_);
    Blocks blocks{paragraph(is_true(keeping_) ? filled("Let {} be to move.", {other_})
                                              : filled("Let {} be to move in a safe position.", {other_}))};
    write(blocks, scene.assume(scene.before(keeping_)));
    append(blocks, for_each_move(scene, keeping_, filled("{} has a good answer to this move", {me_}),
                                 [&](const Scene& moved, const Turn& turn) { return answer(moved, &turn); }));
    return blocks;
  }

  Blocks ending() const {
    if (measure_.empty()) return why_play_ends(desk_);
    Blocks blocks{paragraph(
        desk_.say("We saw that each round lowers {}.",
                  listed(mapped(measure_, [&](auto& part) { return desk_.text(part); }), "and then")))};
    if (measure_.size() == 1 && model::is_number(measure_[0]->type)) {
      write(blocks, has_a_floor());
    }
    write(blocks, is_counted() ? desk_.say("It falls by at least {} in each round, from a value below {}. So "
                                           "{} answers at most {} times.",
                                           stride(), ceiling(), me_, replies())
                               : why_it_cannot_fall_for_ever(measure_));
    if (desk_.claim().count && !is_counted())
      write(blocks, "That it allows no more than the stated number of moves is checked by the solver.");
    return blocks;
  }

  Blocks argue_from(const ExprPtr& starts) const {
    Blocks blocks = strategy_ ? strategy_in_words(desk_, *strategy_) : Blocks();
    if (const Steps steps = whatever_is_played(starts)) {
      write(blocks, *steps);
      if (must_win_) blocks.push_back(item("Play ends.", ending()));
      return blocks;
    }
    blocks.push_back(paragraph(
        is_true(keeping_)
            ? desk_.say("We show that {} always has a move, and does not lose by it.", me_)
            : desk_.say(
                  "Call a position safe if {}. We show that {} can leave a safe position for {} every time.",
                  keeping_, me_, other_)));
    write(blocks, "A prime marks a value after the last move that has been made.");
    blocks.push_back(item("The start.",
                          or_else_solver(filled("{} can begin so", {me_}), [&] { return opening(starts); })));
    blocks.push_back(item("A round.", round()));
    Scene scene = Scene::anywhere(desk_, 1 - player_);
    scene = scene.assuming(scene.before(keeping_));
    const ExprPtr stuck_is_bad = negation(is_good(-stuck_result(algebra_, scene.position())));
    if (!is_false(stuck_is_bad)) {
      blocks.push_back(item(filled("If {} has no move.", {other_}),
                            or_else_solver(filled("this is then no bad end for {}", {me_}), [&] {
                              const ExprPtr goes_on = negation(is_over(algebra_, scene.position()));
                              return argue(scene.assuming(all_of({goes_on, stuck_is_bad})),
                                           negation(has_no_move(algebra_, scene.position())));
                            })));
    }
    write(blocks,
          filled(must_win_ ? "So {} always has an answer, and if the game ends, it ends in a win for {}."
                           : "So {} always has an answer, and the game never ends in a loss for {}.",
                 {me_, me_}));
    if (must_win_) blocks.push_back(item("Play ends.", ending()));
    return blocks;
  }

 private:
  // With `within`, the measure starts below the ceiling and loses a stride in each round. While an answer is
  // needed, it is not below the floor.
  bool is_counted() const {
    return must_win_ && desk_.claim().count && !reads_state(algebra_.simplified(desk_.claim().count)) &&
           measure_.size() == 1;
  }
  ExprPtr stride() const { return number(desk_.arguments().number("stride", 1, 1, 1000)); }
  ExprPtr floor() const {
    return number(is_counted() ? desk_.arguments().number("floor", 1, -1000, 1000) : 0);
  }
  ExprPtr replies() const {
    return expanded(algebra_.simplified(desk_.claim().count) - number(player_ == 0 ? 1 : 0));
  }
  ExprPtr ceiling() const { return expanded(floor() + stride() * replies()); }

  Blocks has_a_floor() const {
    const Scene scene = Scene::anywhere(desk_, 1 - player_).assuming(keeping_);
    const ExprPtr goal = at_most(floor(), scene.before(measure_[0]));
    Blocks blocks;
    if (then(blocks, argue(scene, goal, false))) return blocks;
    write(blocks, desk_.say("Whenever a round starts in which {} has to answer, {}:", me_, goal));
    append(blocks, for_each_move(scene, goal, desk_.text(goal), [&](const Scene& moved, const Turn&) {
             return argue(moved.assuming(negation(is_done(moved))), goal);
           }));
    return blocks;
  }

  Blocks leaves_time(const Scene& scene) const {
    Blocks blocks{paragraph(
        desk_.say("For the count of moves we shall need that here {}.", less(measure_[0], ceiling())))};
    write(blocks, or_else_solver("this is so", [&] {
            const ExprPtr value = scene.after(measure_[0]);
            return scene.check(equal(primed(measure_[0]), value)) ? argue(scene, less(value, ceiling()))
                                                                  : std::nullopt;
          }));
    return blocks;
  }

  // On the player's turn, that no move is needed.
  ExprPtr is_done(const Scene& scene) const {
    const ExprPtr stuck_is_good = is_good(stuck_result(algebra_, scene.position()));
    return scene.before(any_of({is_over(algebra_, scene.position()),
                                all_of({stuck_is_good, has_no_move(algebra_, scene.position())})}));
  }

  ExprPtr is_good(const ExprPtr& result) const {
    return algebra_.simplified(at_most(number(must_win_ ? 1 : 0), result));
  }

  // The rules that end the game, each where it is the first to apply.
  ExprPtr ends_badly(const Position& there) const {
    Exprs bad, earlier;
    for (const model::EndRule& rule : desk_.spec().end_rules) {
      const ExprPtr applies = value_at(algebra_, there, rule.condition);
      if (rule.winner == player_ || (!rule.winner && !must_win_))
        earlier.push_back(negation(applies));
      else
        bad.push_back(all_of({all_of(earlier), applies}));
    }
    return any_of(bad);
  }

  ExprPtr is_excused(const Position& there) const {
    const ExprPtr beaten =
        desk_.arguments().has("stuck_ends")
            ? all_of({has_no_move(algebra_, there), is_good(-stuck_result(algebra_, there))})
            : truth(false);
    return any_of({is_over(algebra_, there), beaten});
  }

  bool then(Blocks& blocks, const Steps& steps) const {
    if (steps) write(blocks, *steps);
    return steps.has_value();
  }

  bool is_not_lost(const Scene& scene, Blocks& blocks) const {
    const ExprPtr bad = scene.before(ends_badly(scene.position()));
    if (is_false(bad)) return true;
    write(blocks, filled("The game does not end badly for {} here.", {me_}));
    return then(blocks, argue(scene, negation(bad)));
  }

  Steps leaves_safe(Scene scene, bool is_round) const {
    Blocks blocks;
    write(blocks, new_values(scene, keeping_));
    if (!is_not_lost(scene, blocks)) return std::nullopt;
    const ExprPtr excuse = scene.before(is_excused(scene.position()));
    const bool is_excusable = !is_false(excuse) && (!is_true(keeping_) || !measure_.empty()) &&
                              (is_counted() || !scene.check(scene.after(keeping_)));
    if (is_excusable) {
      write(blocks, "If that decides the game, we are done. So suppose that it does not.");
      scene = scene.assuming(negation(excuse));
    }
    if (!is_true(keeping_) && !then(blocks, argue_after(scene, keeping_, "the position is safe")))
      return std::nullopt;
    if (is_round && !measure_.empty()) {
      blocks.push_back(paragraph(
          desk_.say("The two moves together lower {}.",
                    listed(mapped(measure_, [&](auto& part) { return desk_.text(part); }), "and then"))));
      write(blocks, or_else_solver("they do", [&] {
              const Rewrite by_a_stride = [&](const ExprPtr& change) { return at_most(change, -stride()); };
              return is_counted() ? change_of(scene, measure_[0], by_a_stride)
                                  : measure_falls(scene, measure_);
            }));
    }
    if (!is_round && is_counted()) write(blocks, leaves_time(scene));
    if (blocks.empty()) write(blocks, "It cannot be a loss.");
    return blocks;
  }

  Steps answer(Scene scene, const Turn* turn) const {
    Blocks blocks;
    if (!is_not_lost(scene, blocks)) return std::nullopt;
    const ExprPtr done = is_done(scene);
    if (!is_false(done)) write(blocks, "If the game is over, we are done. So suppose that it is not.");
    write(blocks, scene.assume(negation(done)));
    if (turn) write(blocks, filled("It is now {}'s turn.", {me_}));
    const auto condition = [&](const Position& there) {
      const ExprPtr falls = turn && measure_.size() == 1 && model::is_number(measure_[0]->type)
                                ? less(value_at(algebra_, there, measure_[0]), measure_[0])
                                : nullptr;
      return scene.before(
          all_of({negation(ends_badly(there)),
                  any_of({is_excused(there), all_of({value_at(algebra_, there, keeping_), falls})})}));
    };
    const Aim aim{condition, [&](const Scene& moved) { return leaves_safe(moved, turn != nullptr); },
                  strategy_, turn, desk_.arguments().has("any")};
    return then(blocks, reply(scene, aim)) ? Steps(blocks) : std::nullopt;
  }

  // Where no play at all ends badly.
  Steps whatever_is_played(const ExprPtr& starts) const {
    const bool plays_anything =
        strategy_ ? strategy_->rules.size() == 1 && !strategy_->rules[0].play : desk_.arguments().has("any");
    if (!plays_anything || !is_true(keeping_) || !measure_.empty() || reads_state(starts))
      return std::nullopt;
    Blocks blocks{paragraph(
        filled("It does not matter what is played: we show that no play ends badly for {}.", {me_}))};
    for (const size_t mover : {player_, 1 - player_}) {
      const Scene scene = Scene::anywhere(desk_, mover).assuming(algebra_.simplified(starts));
      const Position& here = scene.position();
      const ExprPtr result = mover == player_ ? stuck_result(algebra_, here) : -stuck_result(algebra_, here);
      const ExprPtr bad = ends_badly(here),
                    stuck_is_bad = all_of({negation(is_good(result)), negation(is_over(algebra_, here))});
      if (!is_false(bad) &&
          (mover == player_ || contains(algebra_.simplified(is_over(algebra_, {})), Op::turn))) {
        write(blocks, desk_.say("A rule would end it badly only where {}.", bad));
        if (!then(blocks, argue(scene.assuming(bad), truth(false)))) return std::nullopt;
      }
      if (is_false(stuck_is_bad)) continue;
      const ExprPtr stuck = all_of({stuck_is_bad, has_no_move(algebra_, here)});
      blocks.push_back(paragraph(
          desk_.say("Suppose that {} is left without a move, so that {}.", desk_.player(mover), stuck)));
      if (!then(blocks, argue(scene.assuming(stuck), truth(false)))) return std::nullopt;
    }
    return blocks;
  }

  Steps opening(const ExprPtr& starts) const {
    Scene scene = Scene::at_start(desk_);
    Blocks blocks;
    if (!is_true(starts)) write(blocks, desk_.say("We are given that {}.", scene.before(starts)));
    write(blocks, scene.assume(scene.before(starts)));
    if (player_ == 0) return then(blocks, answer(scene, nullptr)) ? Steps(blocks) : std::nullopt;
    if (!is_not_lost(scene, blocks)) return std::nullopt;
    write(blocks, filled(is_true(keeping_) ? "{} moves first." : "{} moves first, so the start must be safe.",
                         {other_}));
    if (!is_true(keeping_)) write(blocks, holds_at_start(scene, keeping_));
    if (is_counted()) write(blocks, leaves_time(scene));
    return blocks;
  }

  Desk& desk_;
  Algebra& algebra_;
  size_t player_;
  bool must_win_;
  std::string me_;
  std::string other_;
  const model::Strategy* strategy_ = nullptr;
  ExprPtr keeping_;
  Exprs measure_;
};

}  // namespace

Blocks strategy_in_words(const Pen& outer, const model::Strategy& strategy) {
  Algebra& algebra = outer.algebra();
  const bool is_game = outer.spec().players.has_value();
  Texts rules;
  for (const model::StrategyRule& rule : strategy.rules) {
    const Pen pen = outer.with(rule.after ? rule.after->arguments : Binders());
    const Text after =
        rule.after ? "after " + pen.move(rule.after->move, mapped(rule.after->arguments, local)) : Text();
    const Text when = rule.condition ? pen.say("if {}", algebra.tidied(rule.condition)) : Text();
    const Text move =
        rule.play ? pen.move(rule.play->move,
                             mapped(rule.play->arguments, [&](auto& each) { return algebra.tidied(each); }))
                  : "any legal move";
    const Text notes = rule.stores.empty() ? Text() : " (and " + statements_in_words(pen, rule.stores) + ")";
    rules.push_back(
        joined({after, when, "play " + move + (rule.is_pair ? " if that is legal" : "") + notes}, ", "));
  }
  const Text whose = is_game ? outer.player(strategy.player) + "'s strategy" : "The strategy";
  Blocks blocks{
      paragraph(whose + (rules.size() == 1 ? " is this: " + rules[0] + "."
                                           : " is to follow the first of these rules that applies."))};
  for (const Text& rule : rules.size() == 1 ? Texts() : rules)
    blocks.push_back(item({}, {paragraph(capitalised(rule) + ".")}));
  for (const model::Variable& note : strategy.memory)
    write(blocks, outer.with(note.indices)
                      .say("It keeps a note {}, which at first is {}.", name_math(note.name),
                           algebra.tidied(note.initial)));
  return blocks;
}

Blocks rounds_between_lost_positions(Desk& desk) {
  Blocks blocks{paragraph("Here safe means cold.")};
  for (const size_t winner : {size_t{1}, size_t{0}}) {
    const Rounds rounds(desk, winner, true);
    Blocks steps = rounds.round();
    write(steps, rounds.ending());
    if (desk.spec().impartial) {
      write(blocks, "The players are alike, so let " + desk.player(winner) + " be the winner.");
      write(blocks, steps);
      break;
    }
    blocks.push_back(item("If " + desk.player(winner) + " is the winner.", steps));
  }
  return blocks;
}

Argument argue_strategy(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const ExprPtr from = all_of({claim.from});
  const size_t player = claim.form == Form::drawn ? 0 : claim.player;
  const Rounds rounds(desk, player, claim.form == Form::wins);
  Argument argument;
  if (!is_true(rounds.keeping())) {
    argument.idea =
        desk.say("{} always hands over a position where {}.", desk.player(player), rounds.keeping());
    argument.hints = {
        filled("Look for a kind of position that {} can restore after any move of the opponent's.",
               {desk.player(player)}),
        desk.say("Try the positions where {}.", rounds.keeping())};
  }
  argument.steps = rounds.argue_from(all_of({from, claim.exactly_when}));
  if (claim.form != Form::drawn && !claim.exactly_when) return argument;
  const ExprPtr others =
      all_of({from, claim.exactly_when ? negation(desk.algebra().simplified(claim.exactly_when)) : nullptr});
  argument.steps.push_back(
      paragraph(desk.say("It remains to show that {} holds out{}.", desk.player(1 - player),
                         is_true(others) ? Text() : desk.say(" where {}", others))));
  write(argument.steps, desk.arguments().has("both") ? Rounds(desk, 1 - player, false).argue_from(others)
                                                     : argue_known_result(desk).steps);
  return argument;
}

}  // namespace pagoda::solution
