// Claims about the start, about every move and about every position.
#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

ExprPtr trend_wanted(Form form, const ExprPtr& change) {
  const auto [direction, is_strict] = row_of(form).trend;
  const auto below = is_strict ? less : at_most;
  return direction == 0  ? equal(change, number(0))
         : direction < 0 ? below(change, number(0))
                         : below(number(0), change);
}

std::string trend_words(Form form) {
  const auto [direction, is_strict] = row_of(form).trend;
  if (direction == 0) return "never changes";
  return direction < 0 ? (is_strict ? "falls on every move" : "never rises")
                       : (is_strict ? "rises on every move" : "never falls");
}

ExprPtr claimed_condition(Desk& desk) {
  const ExprPtr subject = with_sums_named(desk, desk.claim().subject);
  return desk.claim().form == Form::never ? negation(subject) : subject;
}

// How each sum in the condition changes, where that is one line.
Blocks changes_of_sums(const Scene& scene, const ExprPtr& condition) {
  Blocks blocks;
  for (const ExprPtr& total :
       parts_of(condition, [](auto& part) { return is_total(part) || is_fold(part, Fold::xorsum); })) {
    const ExprPtr whole = scene.after(total), later = scene.resolved(whole);
    if (same(whole, total) || size_of(later) > 3 * size_of(total) + 60) continue;
    const bool is_readable = !contains(
        whole, [&](auto& part) { return part->op == Op::conditional && !contains(total, Op::conditional); });
    if (const auto lines = calculation(scene, primed(total), {is_readable ? whole : later, later}))
      blocks.push_back(*lines);
  }
  return blocks;
}

Steps keeps(const Scene& scene, const ExprPtr& condition) {
  Blocks blocks;
  write(blocks, new_values(scene, condition));
  write(blocks, changes_of_sums(scene, condition));
  const Steps steps = argue_after(scene, condition, "the claim still holds");
  if (steps) write(blocks, *steps);
  return steps ? Steps(blocks) : steps;
}

Argument argue_relation(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const ExprPtr subject = desk.algebra().simplified(claim.subject);
  const ExprPtr plain = claim.after ? subject : with_sums_named(desk, primed(subject, false));
  const auto argue_move = [&](const Scene& scene, const Turn& turn) -> Steps {
    const ExprPtr said = desk.algebra().instance(
        claim.subject, claim.after ? claim.after->arguments : Binders(), turn.arguments);
    const ExprPtr goal = scene.resolved(scene.before(with_primes_at(desk.algebra(), scene.position(), said)));
    if (!scene.check(implies(goal, said))) return std::nullopt;
    Blocks blocks;
    write(blocks, new_values(scene, said));
    write(blocks, changes_of_sums(scene, primed(said, false)));
    const Steps steps = argue(scene, goal);
    if (!steps) return steps;
    write(blocks, steps->empty() ? Blocks{paragraph("That is as claimed.")} : *steps);
    return blocks;
  };
  Argument argument{
      "Work out what each move does.", {}, {paragraph("A prime marks a value after the move.")}};
  append(argument.steps, for_each_move(Scene::anywhere(desk), plain, "this move does so", argue_move,
                                       claim.after ? std::optional(claim.after->move) : std::nullopt));
  return argument;
}

Blocks directly(Desk& desk, const ExprPtr& condition) {
  return or_else_solver("this follows", [&]() -> Steps {
    Scene scene = Scene::anywhere(desk);
    Blocks blocks{paragraph("Take any position that play reaches.")};
    ExprPtr goal = scene.before(condition);
    if (desk.claim().form == Form::never) {
      blocks = {paragraph(desk.say("Suppose that play reaches a position where {}.",
                                   desk.algebra().tidied(desk.claim().subject)))};
      write(blocks, scene.assume(negation(std::exchange(goal, truth(false)))));
    }
    const Steps steps = argue(scene, goal);
    if (steps) write(blocks, *steps);
    return steps ? Steps(blocks) : steps;
  });
}

}  // namespace

ExprPtr with_sums_named(Desk& desk, const ExprPtr& expr) {
  const ExprPtr plain = desk.algebra().simplified(expr);
  const auto is_sum = [](const ExprPtr& part) {
    return part->op == Op::fold && model::is_number(part->type) && reads_state(part);
  };
  for (const ExprPtr& total : parts_of(plain, is_sum)) {
    desk.algebra().name_weight(total);
    desk.algebra().name(total, "STUVW");
  }
  return plain;
}

Blocks holds_at_start(Scene scene, const ExprPtr& condition) {
  return or_else_solver("this holds at the start", [&]() -> Steps {
    Desk& desk = scene.desk();
    const ExprPtr goal = scene.before(condition);
    if (!scene.check(implies(goal, condition)) && !scene.check(condition)) return std::nullopt;
    Exprs values;
    for (const ExprPtr& part : parts_of(condition, [](auto& each) {
           return each->op == Op::variable || each->op == Op::size || is_total(each);
         })) {
      const ExprPtr value = scene.before(part);
      if (model::is_number(part->type) && !same(value, part) && !contains(value, Op::fold) &&
          values.size() < 8)
        values.push_back(equal(part, value));
    }
    Blocks blocks;
    if (!values.empty() && scene.check(all_of(values)))
      write(blocks, desk.say("At the start {}.", all_of(values)));
    const Steps steps = argue(scene, goal);
    if (!steps) return steps;
    if (steps->empty())
      write(blocks, blocks.empty() ? "Putting in the starting position makes this true at once."
                                   : "With these values it is true.");
    if (!steps->empty())
      write(blocks,
            framed(desk, goal, *steps, desk.say("With the starting position put in, we need that {}.", goal),
                   "So it holds at the start."));
    return blocks;
  });
}

Argument argue_initially(Desk& desk) {
  return {"Work it out from the starting position.",
          {},
          holds_at_start(Scene::at_start(desk), claimed_condition(desk))};
}

Argument argue_step(Desk& desk) {
  const Form form = desk.claim().form;
  if (form == Form::step) return argue_relation(desk);
  const ExprPtr subject = with_sums_named(desk, desk.claim().subject);
  const bool is_residue =
      form == Form::invariant && subject->op == Op::modulo && !reads_state(subject->operands[1]);
  const ExprPtr quantity = is_residue ? subject->operands[0] : subject;
  const bool is_additive = model::is_number(quantity->type) && quantity->op != Op::gcd &&
                           quantity->op != Op::bitwise_xor && !is_fold(quantity, Fold::xorsum);
  if (is_additive) desk.algebra().name(quantity, form == Form::invariant ? "IJK" : "MPQ");
  const Blocks weights = weights_shown(desk);
  const bool is_weighted = !weights.empty();
  const Rewrite wanted = [&](const ExprPtr& change) {
    return trend_wanted(form, is_residue ? mod(change, subject->operands[1]) : change);
  };
  const auto argue_move = [&](const Scene& scene, const Turn&) -> Steps {
    Blocks blocks;
    if (!is_weighted || quantity->op != Op::fold) write(blocks, new_values(scene, quantity));
    Steps steps = is_additive ? change_of(scene, quantity, wanted) : std::nullopt;
    const ExprPtr later = scene.after(subject);
    if (!steps && form == Form::invariant && scene.check(equal(primed(subject), later))) {
      write(blocks, changes_of_sums(scene, subject));
      steps = argue(scene, equal(later, subject));
      if (steps && steps->empty()) write(*steps, desk.say("So {} is as it was.", subject));
    }
    if (steps) write(blocks, *steps);
    return steps ? Steps(blocks) : steps;
  };
  const Text trend =
      is_residue
          ? desk.say("the remainder of {} on division by {} never changes", quantity, subject->operands[1])
          : desk.say((is_weighted && !is_residue ? "the total {} " : "{} ") + trend_words(form), subject);
  Argument argument{(is_weighted  ? "Give each cell a weight, chosen so that "
                     : is_residue ? "Whatever is played, "
                                  : "The quantity ") +
                    trend + "."};
  argument.hints = {is_weighted
                        ? "Give each place a weight or a colour, and see what one move does to the total."
                    : is_residue ? "Look for a remainder that no move changes."
                                 : "Look for a quantity that " + trend_words(form) + ".",
                    Text("Follow ") + desk.in_full(quantity) + " through one move."};
  if (is_weighted) write(argument.steps, desk.say("The picture shows what each cell adds to {}.", quantity));
  append(argument.steps, weights);
  write(argument.steps, desk.spec().moves.size() > 1 ? "We take the moves in turn." : "");
  write(argument.steps, "A prime marks a value after the move.");
  append(argument.steps, for_each_move(Scene::anywhere(desk), subject, trend + " here", argue_move));
  return argument;
}

Argument argue_induction(Desk& desk) {
  const ExprPtr condition = claimed_condition(desk);
  const int depth = desk.arguments().number("depth", 1, 0, 8);
  if (depth == 0) return {{}, {}, directly(desk, condition)};
  Argument argument{desk.say("It is true at the start that {}, and no move can spoil that.", condition),
                    {"Find something that is true at the start, and that each move keeps true.",
                     desk.say("Show that always {}.", condition)}};
  argument.steps = by_induction(desk, condition, depth);
  return argument;
}

Blocks by_induction(Desk& desk, const ExprPtr& condition, int depth) {
  if (depth > 2) {
    return {paragraph(desk.say(
        "We use induction on the number of moves. That the claim holds in the first {} positions, and in any "
        "position that follows so many in which it holds, is checked by the solver.",
        number(depth)))};
  }
  const auto each_move_keeps = [&](const Scene& scene) {
    return for_each_move(scene, condition, "this move keeps it true",
                         [&](const Scene& moved, const Turn&) { return keeps(moved, condition); });
  };
  Blocks blocks{
      paragraph("We use induction on the number of moves. A prime marks a value after the last move."),
      item("The start.", holds_at_start(Scene::at_start(desk), condition))};
  if (depth == 2) blocks.push_back(item("After the first move.", each_move_keeps(Scene::at_start(desk))));
  Scene scene = Scene::anywhere(desk);
  const bool is_general = contains(condition, [](auto& part) { return is_fold(part, Fold::forall); });
  const Text witnesses = scene.assume(scene.before(condition), is_general ? "the induction hypothesis" : "");
  blocks.push_back(
      paragraph(joined({desk.say("Now suppose that before a move {}.", condition), witnesses}, " ")));
  const auto second_move_keeps = [&](const Scene& moved, const Turn&) -> Steps {
    const ExprPtr between = moved.after(condition);
    if (!moved.check(apply(Op::iff, {between, primed(condition)}))) return std::nullopt;
    Blocks steps{paragraph(desk.say(
        "Suppose that the claim holds after this move too, so that {}. Then take one more.", between))};
    append(steps, each_move_keeps(moved.assuming(between)));
    return steps;
  };
  append(blocks,
         depth == 1 ? each_move_keeps(scene)
                    : for_each_move(scene, condition, "it holds one move after this one", second_move_keeps));
  return blocks;
}

Argument argue_lemma(Desk& desk) {
  const model::Lemma& lemma = *desk.claim().lemma;
  Algebra& algebra = desk.algebra();
  const Pen pen = desk.with(lemma.binders);
  const Text measure = listed(
      mapped(lemma.measure, [&](const ExprPtr& part) { return pen.text(algebra.tidied(part)); }), "and then");
  const Text opening = lemma.measure.empty() ? Text() : "We use strong induction on " + measure + ".";
  Argument argument{opening, {}, {}};
  write(argument.steps, opening);
  write(argument.steps,
        or_else_solver(
            lemma.measure.empty() ? "this holds" : "each case follows from the smaller ones", [&]() -> Steps {
              Scene scene = Scene::anywhere(desk);
              const Binders fixed = scene.fix(lemma.binders);
              const auto here = [&](const ExprPtr& expr) {
                return algebra.instance(expr, lemma.binders, mapped(fixed, local));
              };
              const auto hypothesis = [&](const Exprs& values) {
                const auto there = [&](const ExprPtr& expr) {
                  return algebra.instance(expr, lemma.binders, values);
                };
                ExprPtr smaller = truth(false);
                for (size_t i = lemma.measure.size(); i-- > 0;) {
                  const ExprPtr low = there(lemma.measure[i]), high = here(lemma.measure[i]);
                  smaller = any_of({all_of({at_most(number(0), low), less(low, high)}),
                                    all_of({equal(low, high), smaller})});
                }
                return algebra.simplified(
                    implies(all_of({within(lemma.binders, values), smaller}), there(lemma.body)));
              };
              if (!lemma.measure.empty()) {
                const Binders others = mapped(lemma.binders, [&](const Binder& each) {
                  return algebra.fresh(each.name, elaborate::whole_domain(each.domain->type, {}));
                });
                scene.assume(fold(Fold::forall, others, nullptr, hypothesis(mapped(others, local))),
                             "the induction hypothesis");
              }
              for (const model::LemmaInstance& given : desk.claim().instances) {
                const model::Claim& used = desk.spec().claims[given.lemma];
                if (!used.lemma || is_in(nullptr, given.arguments) ||
                    given.arguments.size() != used.lemma->binders.size())
                  continue;
                const Exprs values = mapped(given.arguments, here);
                if (used.name == desk.claim().name) {
                  scene.suggest(hypothesis(values), "the induction hypothesis");
                } else {
                  scene.suggest(algebra.simplified(
                                    implies(within(used.lemma->binders, values),
                                            algebra.instance(used.lemma->body, used.lemma->binders, values))),
                                cited(used.name));
                }
              }
              Blocks blocks;
              if (!fixed.empty()) write(blocks, desk.say("Take any {}.", fixed));
              const Steps steps = argue(scene, here(lemma.body));
              if (steps) write(blocks, *steps);
              return steps ? Steps(blocks) : steps;
            }));
  return argument;
}

}  // namespace pagoda::solution
