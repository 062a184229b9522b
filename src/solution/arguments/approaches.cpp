// Ways to come ever closer to a goal, and why fewer moves will not do.
#include <climits>

#include "elaborate/build.hpp"
#include "rules/distance.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

// A distance to the goal, and what one move is worth.
struct Gauge {
  Exprs measure;
  ExprPtr stride;
};

Gauge gauge_of(Desk& desk, const std::string& use) {
  const rules::Arguments words = rules::words_in(desk.arguments().value(use).value_or(""));
  Gauge gauge{{}, number(1)};
  const std::string stride = words.value("stride").value_or(desk.arguments().value("stride").value_or("1"));
  if (const auto value = Number::parse(stride)) gauge.stride = number(*value);
  for (size_t i = 0; i < desk.spec().parameters.size(); ++i) {
    if (desk.spec().parameters[i].name == stride)
      gauge.stride = elaborate::make_reference(Op::parameter, elaborate::int_type, i, {}, {});
  }
  if (!words.value("quantity")) return {measure_of(desk), gauge.stride};
  const std::vector<rules::Quantity> quantities =
      rules::quantities_in(*desk.results().spec, rules::claim_named_in(desk.context(), words));
  const ExprPtr quantity =
      with_sums_named(desk, quantities.at(static_cast<size_t>(words.number("quantity", 0, 0, INT_MAX))).expr);
  gauge.measure = {words.has("rising") ? -quantity : quantity};
  return gauge;
}

// What the distance has lost since the start.
ExprPtr progress_of(const Scene& scene, const ExprPtr& distance) {
  return shortest(scene.before(apply(Op::start, {distance})) - distance);
}

Blocks has_a_floor(const Scene& scene, const ExprPtr& goal, const Gauge& gauge) {
  const Desk& desk = scene.desk();
  const ExprPtr& distance = gauge.measure[0];
  if (desk.claim().count) {
    const ExprPtr room = less(progress_of(scene, distance), scene.before(gauge.stride * desk.claim().count));
    Blocks blocks{paragraph(desk.say(
        "Each such move lowers {} by at least {}. So fewer than {} have been made, provided that {}.",
        distance, gauge.stride, scene.before(desk.claim().count), room))};
    write(blocks, or_else_solver("this holds", [&] { return argue(scene, room); }));
    return blocks;
  }
  return or_else_solver("the distance is bounded below", [&]() -> Steps {
    Exprs floors{number(0)};
    for (const ExprPtr& part :
         parts_of(goal, [](auto& each) { return model::is_number(each->type) && !reads_state(each); }))
      append(floors, {-part, part});
    for (const ExprPtr& floor : floors) {
      if (Steps steps = argue(scene, at_most(floor, distance), false)) return steps;
    }
    return std::nullopt;
  });
}

Blocks no_fewer_moves(Desk& desk, const ExprPtr& goal) {
  return or_else_solver("fewer moves will not do", [&]() -> Steps {
    const Gauge gauge = gauge_of(desk, "bound");
    if (gauge.measure.size() != 1) return std::nullopt;
    const ExprPtr& distance = gauge.measure[0];
    Scene scene = Scene::anywhere(desk);
    const ExprPtr count = scene.before(desk.claim().count),
                  needed = less(expanded(gauge.stride * (count - number(1))), progress_of(scene, distance));
    Blocks blocks{paragraph(desk.say("No move lowers {} by more than {}:", distance, gauge.stride))};
    append(blocks, for_each_move(scene, distance, "this move does not", [&](const Scene& moved, const Turn&) {
             return change_of(moved, distance,
                              [&](const ExprPtr& change) { return at_most(-gauge.stride, change); });
           }));
    write(blocks, desk.say("Suppose that the goal is met. Then {} has lost {} in all.", distance,
                           progress_of(scene, distance)));
    write(blocks, scene.assume(scene.before(goal)));
    const Steps steps = argue(scene, needed);
    if (!steps) return steps;
    write(blocks, *steps);
    write(blocks, desk.say("That is more than {} moves can take away.", expanded(count - number(1))));
    return blocks;
  });
}

Blocks by_distance(Desk& desk, const ExprPtr& goal, const Gauge& gauge) {
  const Exprs& measure = gauge.measure;
  const bool is_number = measure.size() == 1 && model::is_number(measure[0]->type);
  const Rewrite gains = [&](const ExprPtr& change) { return at_most(change, -gauge.stride); };
  const model::Claim& claim = desk.claim();
  const model::Strategy* strategy =
      claim.hints.strategy ? &desk.spec().strategies[*claim.hints.strategy] : nullptr;
  Exprs kept{claim.hints.keeping};
  if (const rules::Arguments words = rules::words_in(desk.arguments().value("way").value_or("")); is_number) {
    const Scene anywhere = Scene::anywhere(desk);
    const ExprPtr left =
        words.has("relative") && claim.count
            ? shortest(anywhere.before(gauge.stride * claim.count) - progress_of(anywhere, measure[0]))
            : measure[0];
    append(kept, {words.has("floor") ? at_most(number(0), left) : nullptr,
                  words.has("whole") ? equal(mod(left, gauge.stride), number(0)) : nullptr});
  }
  const ExprPtr keeping = with_sums_named(desk, all_of(kept));
  const Text distance =
      listed(mapped(measure, [&](const ExprPtr& part) { return desk.text(part); }), "and then");
  Blocks blocks = strategy ? strategy_in_words(desk, *strategy) : Blocks();
  write(blocks, "We show that until the goal is reached there is a move" +
                    joined({measure.empty() ? Text() : " that lowers " + distance,
                            is_true(keeping) ? Text() : desk.say(" that keeps {}", keeping)},
                           " and") +
                    ".");
  Scene start = Scene::at_start(desk);
  start.assume(start.before(all_of({claim.exactly_when})));
  if (!is_true(keeping)) blocks.push_back(item("The start.", holds_at_start(start, keeping)));
  Scene scene = Scene::anywhere(desk);
  Blocks step{paragraph(desk.say("Suppose that {}.", all_of({keeping, negation(goal)})))};
  write(step, scene.assume(scene.before(all_of({claim.exactly_when, keeping, negation(goal)}))));
  const auto condition = [&](const Position& there) {
    return all_of({value_at(desk.algebra(), there, keeping),
                   is_number ? gains(value_at(desk.algebra(), there, measure[0]) - measure[0]) : nullptr});
  };
  const auto achieves = [&](const Scene& moved) -> Steps {
    Steps steps = is_true(keeping) ? Blocks() : argue_after(moved, keeping, "the condition is kept");
    const Steps closer = !steps || measure.empty() ? steps
                         : is_number               ? change_of(moved, measure[0], gains)
                                                   : measure_falls(moved, measure);
    if (closer && !measure.empty()) write(*steps, *closer);
    return closer ? steps : closer;
  };
  write(step, or_else_solver("there is such a move", [&] {
          return reply(scene, {condition, achieves, strategy});
        }));
  if (is_number) write(step, has_a_floor(scene, goal, gauge));
  blocks.push_back(item("A step.", step));
  write(blocks,
        measure.empty() ? why_play_ends(desk) : Blocks{paragraph(why_it_cannot_fall_for_ever(measure))});
  write(blocks, "So the goal is reached.");
  return blocks;
}

}  // namespace

Argument argue_approach(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const ExprPtr goal = with_sums_named(desk, claim.subject);
  Argument argument;
  const model::Claim* lender = desk.context().lemma_named_by("along");
  if (!lender) lender = desk.context().lemma_named_by("reached");
  if (lender) {
    write(argument.steps, "Follow the play of " + cited(lender->name) + ".");
    write(argument.steps, or_else_solver("the goal holds at its end", [&] {
            const Scene scene = Scene::anywhere(desk);
            return argue(scene.assuming(scene.before(all_of({lender->subject}))), scene.before(goal));
          }));
  } else if (!claim.hints.plan.empty()) {
    argument = {"We give the moves outright.",
                {"Try the smallest cases by hand, and look for a pattern that repeats."},
                construction(desk, claim.hints.plan)};
  } else {
    argument = {"Some move always comes closer to the goal.",
                {"Find a way to measure how far a position is from the goal."},
                by_distance(desk, goal, gauge_of(desk, "way"))};
  }
  if (claim.count && (lender || !claim.hints.plan.empty()))
    write(argument.steps, is_short_enough(desk, lender ? lender->line : claim.hints.plan));
  if (claim.count) argument.steps.push_back(item("Fewer moves will not do.", no_fewer_moves(desk, goal)));
  if (!claim.exactly_when) return argument;
  argument.steps.push_back(
      paragraph(desk.say("Now suppose that {}, and that play reaches the goal all the same.",
                         negation(desk.algebra().simplified(claim.exactly_when)))));
  write(argument.steps, or_else_solver("this is impossible", [&] {
          const Scene scene = Scene::anywhere(desk);
          return argue(scene.assuming(scene.before(
                           all_of({negation(desk.algebra().simplified(claim.exactly_when)), goal}))),
                       truth(false));
        }));
  return argument;
}

}  // namespace pagoda::solution
