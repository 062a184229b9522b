// Who wins each position of a game.
#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

// One scene for an impartial game, and else one for each player to move.
Blocks for_each_mover(Desk& desk, const std::function<Blocks(Scene)>& argue_it) {
  const bool is_alike =
      desk.spec().impartial && !contains(desk.algebra().simplified(desk.claim().subject), Op::turn);
  if (is_alike) return argue_it(Scene::anywhere(desk, 0));
  Blocks blocks;
  for (const size_t mover : {size_t{0}, size_t{1}})
    blocks.push_back(
        item("With " + desk.player(mover) + " to move.", argue_it(Scene::anywhere(desk, mover))));
  return blocks;
}

Steps with_new_values(const Scene& scene, const ExprPtr& condition, const Text& what) {
  Blocks blocks;
  write(blocks, new_values(scene, condition));
  const Steps steps = argue_after(scene, condition, what);
  if (steps) write(blocks, *steps);
  return steps ? Steps(blocks) : steps;
}

// Where the ordinary rule holds, that having no move loses, there is nothing to show of finished games.
Blocks finished_games(Desk& desk, const ExprPtr& losing) {
  if (desk.spec().end_rules.empty() && desk.spec().stuck_rules.empty()) return {};
  return for_each_mover(desk, [&](const Scene& scene) {
    return or_else_solver(
        "a finished game is lost for the player to move just if it is cold", [&]() -> Steps {
          Algebra& algebra = desk.algebra();
          const ExprPtr over = is_over(algebra, scene.position()), cold = scene.before(losing);
          const ExprPtr result =
              declared_result(algebra, scene.position(), scene.position().turn->value.ordinal());
          const ExprPtr stuck = all_of({negation(over), has_no_move(algebra, scene.position()), cold});
          return argue(scene,
                       algebra.simplified(all_of(
                           {implies(all_of({over, cold}), equal(result, number(-1))),
                            implies(all_of({over, negation(cold)}), equal(result, number(1))),
                            implies(stuck, equal(stuck_result(algebra, scene.position()), number(-1)))})));
        });
  });
}

}  // namespace

Argument argue_kernel(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const ExprPtr losing = with_sums_named(desk, claim.subject);
  Argument argument{
      desk.say("The winner always hands over a position where {}, and the loser never can.", losing),
      {"Work backwards from the end: which small positions are lost for the player to move?",
       desk.say("The lost ones are those where {}.", losing),
       "Show that a player who is given such a position cannot give one back, and that the other player "
       "always can."}};
  Blocks& steps = argument.steps;
  write(steps,
        desk.say("Call a position cold if {}, and hot otherwise. A prime marks a value after the move.",
                 losing));
  const Blocks finished = finished_games(desk, losing);
  if (!finished.empty())
    steps.push_back(item(
        "A finished game is lost for the player to move if it is cold, and won if it is hot.", finished));
  steps.push_back(item(
      "Every move from a cold position leads to a hot one.", for_each_mover(desk, [&](Scene scene) {
        Blocks blocks{paragraph(desk.say("Suppose that {}.", scene.before(losing)))};
        write(blocks, scene.assume(scene.before(losing)));
        append(blocks, for_each_move(scene, losing, "this move does", [&](const Scene& moved, const Turn&) {
                 return with_new_values(moved, negation(losing), "the new position is hot");
               }));
        return blocks;
      })));
  const std::optional<std::string> named = desk.arguments().value("strategy");
  const model::Strategy* strategy =
      claim.hints.strategy ? &desk.spec().strategies[*claim.hints.strategy] : nullptr;
  for (const model::Strategy& each : desk.spec().strategies) strategy = each.name == named ? &each : strategy;
  const bool needs_rounds = desk.arguments().has("rounds") || desk.arguments().has("stalling");
  steps.push_back(item(
      "From a hot position, unless it is won already, some move leads to a cold one.",
      for_each_mover(desk, [&](Scene scene) {
        return or_else_solver("there is such a move", [&]() -> Steps {
          Algebra& algebra = desk.algebra();
          const ExprPtr wins_stuck =
              all_of({algebra.simplified(equal(stuck_result(algebra, scene.position()), number(1))),
                      has_no_move(algebra, scene.position())});
          const ExprPtr hot = all_of({negation(scene.before(losing)),
                                      negation(is_over(algebra, scene.position())), negation(wins_stuck)});
          Blocks blocks{paragraph(desk.say("Suppose that {}.", hot))};
          write(blocks, scene.assume(hot));
          const Steps found = reply(
              scene,
              {[&](const Position& there) { return value_at(algebra, there, losing); },
               [&](const Scene& moved) { return with_new_values(moved, losing, "the new position is cold"); },
               strategy, nullptr, desk.arguments().has("any")});
          if (found) write(blocks, *found);
          return found ? Steps(blocks) : found;
        });
      })));
  steps.push_back(
      item("Play ends.", needs_rounds ? rounds_between_lost_positions(desk) : why_play_ends(desk)));
  steps.push_back(
      paragraph("So a player who is given a hot position can hand over a cold one, turn after turn, and is "
                "never the one to lose. "
                "Play ends, so that player wins. A player who is given a cold position must hand over a hot "
                "one, and loses."));
  return argument;
}

Argument argue_grundy(Desk& desk) {
  const ExprPtr value = with_sums_named(desk, desk.claim().subject);
  Argument argument{
      desk.say("No move keeps the value of {}, and some move takes it to any smaller value.", value),
      {"The Grundy value of a position is the least whole number that is not the value of a position one "
       "move on. Work it out for small positions.",
       desk.say("It is {}.", value)}};
  Blocks& steps = argument.steps;
  write(steps,
        "The Grundy value of a position is the least whole number, from 0 up, that is not the Grundy value "
        "of a position one move on. A prime marks a value after the move.");
  const Scene scene = Scene::anywhere(desk, 0);
  steps.push_back(item("The formula is never negative.",
                       or_else_solver("it is not", [&] { return argue(scene, at_most(number(0), value)); })));
  steps.push_back(
      item("No move keeps it.",
           for_each_move(scene, value, "this move changes it", [&](const Scene& moved, const Turn&) {
             return moved.check(equal(primed(value), moved.after(value)))
                        ? argue(moved, negation(equal(moved.after(value), value)))
                        : std::nullopt;
           })));
  steps.push_back(item(
      "Some move takes it to each smaller value.", or_else_solver("there is such a move", [&]() -> Steps {
        Scene below = scene;
        const Binders smaller =
            below.fix({desk.algebra().fresh("v", elaborate::range_domain(number(0), value - number(1), {}))});
        const ExprPtr wanted = equal(value, local(smaller[0]));
        const Steps found =
            reply(below, {[&](const Position& there) { return value_at(desk.algebra(), there, wanted); },
                          [&](const Scene& moved) {
                            return with_new_values(moved, wanted, "the new value is as wanted");
                          }});
        Blocks blocks{paragraph(desk.say("Take any {}.", smaller))};
        if (found) write(blocks, *found);
        return found ? Steps(blocks) : found;
      })));
  steps.push_back(item("Play ends.", why_play_ends(desk)));
  steps.push_back(
      paragraph("So the formula is the least value that no move leads to. By induction from the ends of the "
                "plays, it is the Grundy value."));
  return argument;
}

Argument argue_known_result(Desk& desk) {
  const model::Claim& claim = desk.claim();
  Argument argument;
  Exprs covered;
  for (const model::Claim* lemma : desk.lemmas()) {
    const Text name = cited(lemma->name);
    if (lemma->form == Form::losing_iff || lemma->form == Form::grundy) {
      const ExprPtr cold = lemma->form == Form::grundy ? equal(lemma->subject, number(0)) : lemma->subject;
      if (lemma->form == Form::grundy)
        write(argument.steps, "The player to move loses just where the Grundy value is 0.");
      write(argument.steps, or_else_solver("the claim agrees with " + name, [&]() -> Steps {
              const bool is_everywhere = claim.form == Form::losing_iff;
              Scene scene = is_everywhere ? Scene::anywhere(desk) : Scene::at_start(desk);
              const ExprPtr lost = scene.before(cold), wins = claim.player == 0 ? negation(lost) : lost;
              Blocks blocks{paragraph(
                  is_everywhere ? desk.say("By {}, the player to move loses just if {}.", name, lost)
                                : desk.say("By {}, with the starting position put in, {} wins just if {}.",
                                           name, desk.player(claim.player), wins))};
              scene.assume(scene.before(all_of({claim.from})));
              const Steps steps =
                  argue(scene, is_everywhere        ? apply(Op::iff, {lost, scene.before(claim.subject)})
                               : claim.exactly_when ? apply(Op::iff, {wins, scene.before(claim.exactly_when)})
                                                    : wins);
              if (steps) write(blocks, *steps);
              return steps ? Steps(blocks) : steps;
            }));
    } else if (row_of(lemma->form).about >= model::FormRow::About::results) {
      const ExprPtr scope = desk.algebra().tidied(all_of({lemma->restriction, lemma->from}));
      const Text result =
          lemma->form == Form::drawn
              ? "neither player wins"
              : desk.player(lemma->player) +
                    (lemma->form == Form::wins
                         ? " wins"
                         : " does not lose, so " + desk.player(1 - lemma->player) + " cannot force a win");
      write(argument.steps, is_true(scope) ? desk.say("By {}, {}.", name, result)
                                           : desk.say("If {}, then {} ({}).", scope, result, name));
      covered.push_back(scope);
    }
  }
  if (covered.size() > 1 &&
      Scene::at_start(desk).check(desk.algebra().simplified(implies(all_of({claim.from}), any_of(covered)))))
    write(argument.steps, "These cases leave nothing out.");
  return argument;
}

Argument argue_stealing(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const std::string first = desk.player(0), second = desk.player(1);
  const std::string like = desk.arguments().value("like").value_or("");
  const std::optional<model::MoveCall> opening = claim.stealing ? claim.stealing->opening : std::nullopt;
  Argument argument{
      filled("Steal the strategy: if {} had a way to win, {} could use it first.", {second, first}),
      {"You need not find the winning moves.",
       filled("Suppose that {} had a winning strategy. How could {} use it?", {second, first})}};
  Blocks& steps = argument.steps;
  const Text move =
      opening ? desk.move(opening->move,
                          mapped(opening->arguments, [&](auto& each) { return desk.algebra().tidied(each); }))
              : "any legal move";
  if (desk.arguments().has("known")) {
    write(steps, filled("By the lemmas, {} never loses.", {first}));
  } else if (like == "same") {
    write(steps, filled("Suppose that {} has a winning strategy. Let {} open with {}, and let {} answer as "
                        "that strategy says. "
                        "The position after these two moves is lost for the player to move.",
                        {second, first, move, second}));
    write(steps,
          or_else_solver(
              "the same position could have been reached from the start in one move", [&]() -> Steps {
                if (!opening) return std::nullopt;
                Scene start = Scene::at_start(desk);
                start.assume(start.before(all_of({claim.from, claim.exactly_when})));
                const Exprs arguments =
                    mapped(opening->arguments, [&](auto& each) { return start.before(each); });
                Scene opened = start;
                opened.make(opening->move, arguments);
                Blocks blocks{paragraph(
                    "We show that the answer, played as the very first move, leads to that same position.")};
                append(blocks,
                       for_each_move(
                           opened, truth(true), "some first move leads there",
                           [&](const Scene& answered, const Turn& turn) -> Steps {
                             const Effect direct = start.effect_of(turn.move, turn.arguments);
                             Exprs goals{direct.legal};
                             for (size_t i = 0; i < desk.spec().variables.size(); ++i) {
                               const Binders& indices = desk.spec().variables[i].indices;
                               const ExprPtr cell = variable(desk.spec(), i, mapped(indices, local));
                               const ExprPtr agrees =
                                   equal(answered.after(cell),
                                         start.before(value_at(desk.algebra(), direct.next, cell)));
                               goals.push_back(
                                   indices.empty() ? agrees : fold(Fold::forall, indices, nullptr, agrees));
                             }
                             Steps agreement = argue(answered, desk.algebra().simplified(all_of(goals)));
                             if (agreement)
                               write(*agreement,
                                     "So it is legal at the start, and whatever the opening changed, it "
                                     "changes in the same way.");
                             return agreement;
                           }));
                return blocks;
              }));
    write(steps, filled("So {} could have handed over that lost position at once, and won. That contradicts "
                        "the supposition, so {} has no winning strategy.",
                        {first, second}));
  } else {
    const Text relation =
        claim.stealing && claim.stealing->relation
            ? desk.say("With primes for the imagined game, the two positions are to satisfy: {}.",
                       desk.algebra().tidied(claim.stealing->relation))
            : filled(
                  "The imagined position is the real one with the players' marks exchanged{}, except that {} "
                  "has one more mark in the real one.",
                  {like == "transposed" ? " and the board reflected in its diagonal" : "", first});
    write(steps, filled("Suppose that {} has a winning strategy. {} opens with {}, and then imagines a "
                        "second game from the same start, with the parts exchanged. {} "
                        "Each real move of {}'s is copied into the imagined game, and the answer that the "
                        "strategy gives there is copied back. "
                        "If the real game has that mark already, any other legal move is played instead, and "
                        "becomes the spare mark.",
                        {second, first, move, relation, second}));
    steps.push_back(paragraph(
        filled("The rules treat the two players alike under this exchange, and a spare mark never hurts its "
               "owner: so the moves can always be copied, and when "
               "the strategy wins the imagined game, {} has not lost the real one. This is checked by the "
               "solver. But the strategy was to win the real game too. So {} has no winning strategy.",
               {first, second})));
  }
  if (claim.form != Form::wins) return argument;
  steps.push_back(item("Play ends.", why_play_ends(desk)));
  const bool may_draw = !desk.spec().stuck_rules.empty() || !desk.spec().end_rules.empty();
  steps.push_back(paragraph(
      filled("{}In a game that always ends and is never drawn, one of the players has a winning strategy. So "
             "{} has.",
             {may_draw ? "That no finished game is drawn is checked by the solver. " : "", first})));
  if (!claim.exactly_when) return argument;
  const ExprPtr otherwise = negation(desk.algebra().simplified(claim.exactly_when));
  steps.push_back(paragraph(desk.say("Finally suppose that {}.", otherwise)));
  write(steps, or_else_solver(first + " does not win then", [&]() -> Steps {
          Scene start = Scene::at_start(desk);
          start.assume(start.before(otherwise));
          Steps is_stuck =
              may_draw ? std::nullopt
                       : argue(start, start.before(has_no_move(desk.algebra(), start.position())), false);
          if (is_stuck) write(*is_stuck, "So " + first + " has no move, and loses.");
          return is_stuck;
        }));
  return argument;
}

}  // namespace pagoda::solution
