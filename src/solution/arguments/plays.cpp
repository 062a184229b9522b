// Constructions: lines and plans.
#include <span>

#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

using Step = model::PlanStep;

constexpr size_t most_steps_walked = 200;
constexpr std::string_view first_case = "If {}:";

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
      case Step::Kind::branch: return branch(scene, step, locals, onwards, first_case);
      case Step::Kind::move: {
        const auto run = script.first(static_cast<size_t>(
            std::ranges::find_if(script, [](const Step& each) { return each.kind != Step::Kind::move; }) -
            script.begin()));
        if (const Steps legality = run.size() > 1 ? make_all(scene, run, locals) : std::nullopt)
          return then(*legality, follow(scene, script.subspan(run.size()), locals, rest));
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

  // The cases of a chain of `else if` stand side by side.
  Steps branch(const Scene& scene, const Step& step, const Substitution& locals, const Onwards& onwards,
               std::string_view label) {
    const Desk& desk = scene.desk();
    const ExprPtr test = scene.resolved(scene.algebra().substituted(scene.after(step.value), locals));
    const bool is_chain = step.otherwise.size() == 1 && step.otherwise[0].kind == Step::Kind::branch;
    if (const auto taken = scene.decide(test); taken && scene.check(*taken ? test : negation(test))) {
      if (!*taken && is_chain) return branch(scene, step.otherwise[0], locals, onwards, label);
      const Steps only = follow(scene, *taken ? step.body : step.otherwise, locals, onwards);
      return only && label != first_case ? Steps({item("Otherwise:", *only)}) : only;
    }
    const Steps yes = follow(scene.assuming(test), step.body, locals, onwards);
    if (!yes) return yes;
    const Scene other = scene.assuming(negation(test));
    const Blocks blocks{item(desk.say(label, test), *yes)};
    if (is_chain) return then(blocks, branch(other, step.otherwise[0], locals, onwards, "Otherwise, if {}:"));
    const Steps no = follow(other, step.otherwise, locals, onwards);
    return no ? then(blocks, Blocks{item(desk.say("Otherwise {}:", negation(test)), *no)}) : no;
  }

  // Makes a run of moves whose guards are all bounds. Of those that differ by a number, the tightest is
  // enough.
  static Steps make_all(Scene& scene, std::span<const Step> run, const Substitution& locals) {
    Scene moved = scene;
    Texts moves;
    Exprs needs, tightest;
    const auto slack = [](const ExprPtr& bound) { return bound->operands[1] - bound->operands[0]; };
    for (const Step& step : run) {
      const Exprs arguments = mapped(step.arguments, [&](const ExprPtr& each) {
        return moved.resolved(moved.algebra().substituted(moved.after(each), locals));
      });
      for (const ExprPtr& need :
           operands_of(Op::logical_and, moved.effect_of(step.callee, arguments).legal)) {
        if (is_true(need)) continue;
        if (need->op != Op::less && need->op != Op::less_equal) return std::nullopt;
        needs.push_back(need);
        const auto twin = std::ranges::find_if(tightest, [&](const ExprPtr& each) {
          return each->op == need->op && constant_difference(slack(need), slack(each));
        });
        if (twin == tightest.end()) {
          tightest.push_back(need);
        } else if (constant_difference(slack(need), slack(*twin)) < Number(0)) {
          *twin = need;
        }
      }
      if (!moved.can_make(step.callee, arguments)) return std::nullopt;
      moves.push_back(scene.desk().move(step.callee, arguments));
      moved.make(step.callee, arguments);
    }
    const ExprPtr enough = all_of(tightest);
    const Steps steps =
        scene.desk().follows(tightest, all_of(needs)) ? argue(scene, enough, false) : std::nullopt;
    if (!steps) return steps;
    Blocks blocks{paragraph(
        "The moves " + joined(moves, ", ") +
        (needs.empty() ? Text(" are legal.")
                       : scene.desk().say(" are legal, as the most that they need is {}.", enough)))};
    write(blocks, *steps);
    scene = moved;
    return blocks;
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
    if (!is_counted) {
      const Texts parts = mapped(step.measure, [&](const ExprPtr& part) { return desk.text(given(part)); });
      blocks.insert(blocks.begin(), paragraph(desk.say("We show that while {}, a round can be played and "
                                                       "lowers {}. A prime marks a value after the round.",
                                                       given(step.value), listed(parts, "or else"))));
    }
    if (!is_counted) write(blocks, why_it_cannot_fall_for_ever(step.measure));
    write(blocks,
          desk.say("So after the last round {}.",
                   all_of({kept_at(high + number(1)), is_counted ? nullptr : negation(given(step.value))})));
    return then(blocks, onwards(outside));
  }

  size_t walked_ = 0;
};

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

}  // namespace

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

Argument argue_line(Desk& desk) {
  Argument argument{"We give the moves outright.",
                    {"Try the smallest cases by hand, and look for a pattern that repeats."},
                    construction(desk, desk.claim().line)};
  if (desk.claim().count) write(argument.steps, is_short_enough(desk, desk.claim().line));
  return argument;
}

}  // namespace pagoda::solution
