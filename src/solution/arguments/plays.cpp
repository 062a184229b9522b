// Constructions: lines, plans, and ways to come ever closer to a goal.
#include <climits>
#include <span>

#include "elaborate/build.hpp"
#include "rules/distance.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

using Step = model::PlanStep;

constexpr size_t most_steps_walked = 200;

Blocks plans_in_words(const Desk& desk, const model::Script& script) {
  Blocks blocks;
  for (const size_t index : model::repertoire_of(desk.spec(), script).plans) {
    const model::Plan& plan = desk.spec().plans[index];
    const Pen pen = desk.with(plan.arguments).with({plan.moves});
    const Math call = call_math(
        plan.name, mapped(plan.arguments, [&](const Binder& each) { return pen.math(local(each)); }));
    Blocks body{paragraph(capitalised(script_in_words(pen, plan.body)) + ".")};
    if (plan.needs) write(body, pen.say("It is used where {}.", desk.algebra().tidied(plan.needs)));
    if (!plan.gives.empty())
      write(body, pen.say("Afterwards {}, where “start” refers to the position in which it began.",
                          desk.algebra().tidied(all_of(plan.gives))));
    blocks.push_back(item(pen.say("The routine {}.", call), body));
  }
  blocks.push_back(paragraph("The construction is: " + script_in_words(desk, script) + "."));
  return blocks;
}

// Follows a script by Hoare's rules. It gives none for a contract, or a loop whose effect it cannot state.
class Walk {
 public:
  Steps follow(Scene scene, std::span<const Step> script, Substitution locals, const Onwards& rest) {
    if (script.empty()) return rest(scene);
    if (++walked_ > most_steps_walked) return std::nullopt;
    const Step& step = script[0];
    const Desk& desk = scene.desk();
    const auto here = [&](const ExprPtr& expr) {
      return scene.resolved(scene.algebra().substituted(scene.after(expr), locals));
    };
    const Onwards onwards = [&, locals](const Scene& next) {
      return follow(next, script.subspan(1), locals, rest);
    };
    switch (step.kind) {
      case Step::Kind::let:
        locals[step.binder.slot] = here(step.value);
        return follow(scene, script.subspan(1), locals, rest);
      case Step::Kind::plan: {
        const model::Plan& plan = desk.spec().plans[step.callee];
        if (!plan.measure.empty()) return std::nullopt;
        return follow(scene, plan.body, binding(plan.arguments, mapped(step.arguments, here)), onwards);
      }
      case Step::Kind::branch: {
        const ExprPtr test = here(step.value);
        if (const auto taken = scene.decide(test); taken && scene.check(*taken ? test : negation(test)))
          return follow(scene, *taken ? step.body : step.otherwise, locals, onwards);
        const Steps yes = follow(scene.assuming(test), step.body, locals, onwards),
                    no = yes ? follow(scene.assuming(negation(test)), step.otherwise, locals, onwards) : yes;
        return no ? Steps(
                        {item(desk.say("If {}:", test), *yes), item(desk.say("If {}:", negation(test)), *no)})
                  : no;
      }
      case Step::Kind::move: {
        const Exprs arguments = mapped(step.arguments, here);
        const Steps legality = scene.can_make(step.callee, arguments)
                                   ? argue(scene, scene.effect_of(step.callee, arguments).legal)
                                   : std::nullopt;
        if (!legality) return legality;
        Blocks blocks{paragraph("The move " + desk.move(step.callee, arguments) +
                                (legality->empty() ? " is legal." : " is legal:"))};
        write(blocks, *legality);
        scene.make(step.callee, arguments);
        return then(blocks, onwards(scene));
      }
      case Step::Kind::loop:
      case Step::Kind::repeat: break;
    }
    const bool has_old_values =
        std::ranges::any_of(locals, [](const auto& each) { return reads_state(each.second); });
    return has_old_values || (step.keeping && reads(step.keeping, {step.moves}))
               ? std::nullopt
               : loop(scene, step, locals, onwards);
  }

 private:
  static Steps then(Blocks blocks, const Steps& more) {
    if (more) write(blocks, *more);
    return more ? Steps(blocks) : more;
  }

  // What a row holds, where each round gives one value to the next stretch of it; null if that is not so.
  static ExprPtr swept_row(const Scene& scene, size_t array, const Position& round, const Binder& counter,
                           const ExprPtr& rounds) {
    Algebra& algebra = scene.algebra();
    const Binders& indices = algebra.spec().variables[array].indices;
    if (indices.size() != 1) return nullptr;
    const Binder place = algebra.fresh("j", indices[0].domain);
    const ExprPtr cell = variable(algebra.spec(), array, {local(place)});
    ExprPtr value = scene.after(cell);
    if (round.stores.contains(array)) {
      const std::vector<Store>& stores = round.stores.at(array);
      const ExprPtr& first = stores[0].subscripts[0];
      const auto stride =
          constant_difference(algebra.instance(first, {counter}, {local(counter) + number(1)}), first);
      if (!stride) return nullptr;
      const auto before = [&](const ExprPtr& a, const ExprPtr& b) {
        return *stride > 0 ? less(a, b) : less(b, a);
      };
      ExprPtr next = first;
      for (const Store& store : stores) {
        if (is_true(algebra.simplified(before(store.subscripts[0], next)))) next = store.subscripts[0];
      }
      const ExprPtr origin = expanded(next - number(*stride) * rounds);
      const ExprPtr is_swept = all_of({negation(before(local(place), origin)), before(local(place), next)});
      value = choice(is_swept, scene.after(stores[0].value), value);
    }
    return reads_state(value) ? nullptr
                              : algebra.simplified(fold(Fold::forall, {place}, nullptr, equal(cell, value)));
  }

  // That each variable moves on by the same amount in each round; null if the rounds are not so simple.
  static ExprPtr guess(const Scene& scene, const Step& loop, const Substitution& locals,
                       const ExprPtr& rounds) {
    Algebra& algebra = scene.algebra();
    Position next{.turn = scene.position().turn};
    for (const Step& step : loop.body) {
      if (step.kind != Step::Kind::move) return nullptr;
      next =
          play(algebra, next, step.callee,
               mapped(step.arguments,
                      [&](auto& each) { return algebra.substituted(value_at(algebra, next, each), locals); }))
              .next;
    }
    Exprs equations;
    for (size_t i = 0; i < algebra.spec().variables.size(); ++i) {
      const ExprPtr each = variable(algebra.spec(), i);
      if (!algebra.spec().variables[i].indices.empty()) {
        equations.push_back(swept_row(scene, i, next, loop.binder, rounds));
        if (!equations.back()) return nullptr;
        continue;
      }
      if (!model::is_number(each->type)) return nullptr;
      const ExprPtr gain = expanded(value_at(algebra, next, each) - each), first = scene.after(each);
      if (reads_state(gain) || reads(gain, {loop.binder}) || reads_state(first)) return nullptr;
      equations.push_back(equal(each, expanded(first + gain * rounds)));
    }
    return all_of(equations);
  }

  Steps loop(const Scene& scene, const Step& step, Substitution locals, const Onwards& onwards) {
    Algebra& algebra = scene.algebra();
    const Desk& desk = scene.desk();
    const auto given = [&](const ExprPtr& expr) {
      return algebra.simplified(algebra.substituted(expr, locals));
    };
    const bool is_counted = step.kind == Step::Kind::loop;
    if (is_counted && (!step.binder.domain->low || !step.binder.domain->high)) return std::nullopt;
    const auto bound = [&](const ExprPtr& end) { return scene.resolved(given(scene.after(end))); };
    const ExprPtr low = is_counted ? bound(step.binder.domain->low) : number(0),
                  high = is_counted ? bound(step.binder.domain->high) : number(0);
    const ExprPtr kept = step.keeping ? given(step.keeping)
                         : is_counted ? guess(scene, step, locals, local(step.binder) - low)
                                      : truth(true);
    if (!kept || reads_state(low) || reads_state(high) || !scene.check(at_most(low, high + number(1))))
      return std::nullopt;
    const auto kept_at = [&](const ExprPtr& round) {
      return is_counted ? algebra.instance(kept, {step.binder}, {expanded(round)}) : kept;
    };
    Scene inside = scene.later(), outside = scene.later();
    ExprPtr round = number(0);
    if (is_counted)
      locals[step.binder.slot] = round =
          local(inside.fix({algebra.fresh(step.binder.name, elaborate::range_domain(low, high, {}))})[0]);
    inside.assume(all_of({kept_at(round), is_counted ? nullptr : given(step.value)}));
    outside.assume(all_of({kept_at(high + number(1)), is_counted ? nullptr : negation(given(step.value))}));
    const Steps first = argue_after(scene, kept_at(low), "it holds at first");
    const Steps each = !first ? first : follow(inside, step.body, locals, [&](const Scene& done) -> Steps {
      Blocks blocks;
      write(blocks, new_values(done, kept));
      const Steps next =
          is_true(kept)
              ? blocks
              : then(blocks, argue_after(done, kept_at(round + number(1)), "it holds for the next round"));
      return !next || is_counted ? next : then(*next, measure_falls(done, mapped(step.measure, given)));
    });
    if (!each) return each;
    Blocks blocks{paragraph(is_counted ? desk.say("We show by induction that {} before the round for {}.",
                                                  kept_at(round), round)
                                       : desk.say("We show by induction that {} before each round.", kept)),
                  item("At first.", *first), item("A round.", *each)};
    if (is_true(kept)) blocks = {item("A round.", *each)};
    if (!is_counted) write(blocks, why_it_cannot_fall_for_ever(step.measure));
    write(blocks,
          desk.say("So after the last round {}.",
                   all_of({kept_at(high + number(1)), is_counted ? nullptr : negation(given(step.value))})));
    return then(blocks, onwards(outside));
  }

  size_t walked_ = 0;
};

Blocks construction(Desk& desk, const model::Script& script) {
  const model::Claim& claim = desk.claim();
  Blocks blocks = plans_in_words(desk, script);
  const ExprPtr goal = with_sums_named(desk, all_of({claim.subject}));
  write(blocks, or_else_solver("each step is legal, that each routine and loop does what is said of it, and "
                               "that the play ends as claimed,",
                               [&] {
                                 Scene scene = Scene::at_start(desk);
                                 scene.assume(scene.before(all_of({claim.from, claim.exactly_when})));
                                 return Walk().follow(scene, script, {}, [&](const Scene& done) -> Steps {
                                   Blocks last;
                                   write(last, new_values(done, goal));
                                   const Steps steps =
                                       done.position().values.empty() && done.position().stores.empty()
                                           ? argue(done, done.before(goal))
                                           : argue_after(done, goal, "the goal is met");
                                   if (steps) write(last, *steps);
                                   return steps ? Steps(last) : steps;
                                 });
                               }));
  return blocks;
}

// The most moves that a script plays; null if that hangs on the position or on the round of a loop.
ExprPtr length_of(Algebra& algebra, const model::Script& script, Substitution locals) {
  ExprPtr length = number(0);
  const auto given = [&](const ExprPtr& expr) {
    return algebra.simplified(algebra.substituted(expr, locals));
  };
  for (const Step& step : script) {
    ExprPtr more = step.kind == Step::Kind::move ? number(1) : nullptr;
    if (step.kind == Step::Kind::let) {
      locals[step.binder.slot] = given(step.value);
      continue;
    }
    if (step.kind == Step::Kind::plan && algebra.spec().plans[step.callee].measure.empty()) {
      const model::Plan& plan = algebra.spec().plans[step.callee];
      more = length_of(algebra, plan.body, binding(plan.arguments, mapped(step.arguments, given)));
    } else if (step.kind == Step::Kind::branch) {
      const ExprPtr yes = length_of(algebra, step.body, locals),
                    no = length_of(algebra, step.otherwise, locals);
      if (yes && no)
        more = reads_state(given(step.value)) ? apply(Op::maximum, {yes, no})
                                              : choice(given(step.value), yes, no);
    } else if (step.kind == Step::Kind::loop && step.binder.domain->low && step.binder.domain->high) {
      const ExprPtr each = length_of(algebra, step.body, locals);
      const ExprPtr rounds = expanded(given(step.binder.domain->high - step.binder.domain->low + number(1)));
      if (each && !reads(each, {step.binder})) more = apply(Op::maximum, {number(0), rounds}) * each;
    }
    if (!more || reads_state(more)) return nullptr;
    length = algebra.simplified(length + more);
  }
  return length;
}

Blocks is_short_enough(Desk& desk, const model::Script& script) {
  return or_else_solver("the moves add up to no more than the stated number", [&]() -> Steps {
    const ExprPtr length = script.empty() ? nullptr : length_of(desk.algebra(), script, {});
    if (!length) return std::nullopt;
    Scene scene = Scene::at_start(desk);
    scene.assume(scene.before(all_of({desk.claim().from, desk.claim().exactly_when})));
    const ExprPtr most = scene.resolved(length);
    const Steps steps = scene.check(equal(length, most))
                            ? argue(scene, at_most(most, scene.before(desk.claim().count)))
                            : std::nullopt;
    Blocks blocks{paragraph(
        desk.say("Counting the steps, and each loop once for each round, gives at most {} moves.", most))};
    if (steps) write(blocks, *steps);
    return steps ? Steps(blocks) : steps;
  });
}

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

Argument argue_line(Desk& desk) {
  Argument argument{"We give the moves outright.",
                    {"Try the smallest cases by hand, and look for a pattern that repeats."},
                    construction(desk, desk.claim().line)};
  if (desk.claim().count) write(argument.steps, is_short_enough(desk, desk.claim().line));
  return argument;
}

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
