// Why play ends, and how.
#include "elaborate/build.hpp"
#include "model/inspect.hpp"
#include "rules/measure_parts.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_measure_cases = 8;

bool is_bag(const ExprPtr& part) { return part->type.kind == Type::Kind::bag; }
ExprPtr is_negative(const ExprPtr& change) { return less(change, number(0)); }

Text measure_text(const Desk& desk, const Exprs& measure) {
  const Text parts = joined(mapped(measure, [&](const ExprPtr& part) { return desk.text(part); }), ", ");
  return measure.size() == 1 ? parts : "(" + parts + ")";
}

// The items that a move takes out of a bag, and a bag of those that it puts in.
struct Exchange {
  Exprs gone;
  Exprs came;
};

std::optional<Exchange> exchange_in(const Scene& scene, const ExprPtr& bag) {
  Exchange exchange;
  if (is_fold(bag, Fold::collect)) {
    for (const ExprPtr& cell : parts_of(
             bag, [](auto& part) { return part->op == Op::variable; }, true)) {
      if (!scene.position().stores.contains(cell->index) || !is_true(bag->operands[0])) return std::nullopt;
      for (const Store& store : scene.position().stores.at(cell->index)) {
        Substitution found;
        solve(cell->operands, store.subscripts, bag->binders, found);
        if (found.size() < bag->binders.size() || !store.over.empty()) return std::nullopt;
        const ExprPtr item = scene.algebra().simplified(scene.algebra().substituted(bag->operands[1], found));
        const ExprPtr later = scene.resolved(scene.after(item));
        if (!scene.check(equal(primed(item), later))) return std::nullopt;
        if (add_new(exchange.gone, item))
          exchange.came.push_back(elaborate::make(Op::collection, bag->type, {later}, {}));
      }
    }
    return exchange;
  }
  const ExprPtr later = scene.resolved(scene.after(bag));
  if (!scene.check(equal(primed(bag), later))) return std::nullopt;
  exchange.came = operands_of(Op::join, later);
  ExprPtr rest = exchange.came[0];
  exchange.came.erase(exchange.came.begin());
  for (; rest->op == Op::remove && rest->operands[1]->op == Op::collection; rest = rest->operands[0])
    append(exchange.gone, rest->operands[1]->operands);
  return same(rest, bag) ? std::optional(exchange) : std::nullopt;
}

Steps bag_falls(const Scene& scene, const ExprPtr& bag) {
  const Desk& desk = scene.desk();
  const auto exchange = exchange_in(scene, bag);
  if (!exchange || exchange->gone.empty() || !model::is_number(*bag->type.element)) return std::nullopt;
  const auto below = [&](const ExprPtr& a, const ExprPtr& b) {
    return desk.arguments().has("rising") ? less(b, a) : less(a, b);
  };
  ExprPtr came = elaborate::make(Op::collection, bag->type, {}, {});
  for (const ExprPtr& part : exchange->came)
    came = came->op == Op::collection && came->operands.empty() ? part : apply(Op::join, {came, part});
  const Binder item = scene.algebra().fresh("u", elaborate::items_domain(came));
  Exprs goals = mapped(exchange->gone, [&](const ExprPtr& old) { return below(local(item), old); });
  goals = desk.arguments().has("least_first")
              ? Exprs{fold(Fold::exists, {item}, nullptr, all_of(goals))}
              : mapped(goals, [&](const ExprPtr& each) { return fold(Fold::forall, {item}, nullptr, each); });
  for (ExprPtr& each : goals) each = scene.algebra().simplified(each);
  const ExprPtr goal = any_of(goals);
  Blocks blocks{paragraph(desk.say("This takes out {} and puts in {}.",
                                   elaborate::make(Op::collection, bag->type, exchange->gone, {}), came))};
  const Steps steps = argue(scene, goal);
  if (steps && steps->empty()) write(blocks, "That is as required.");
  if (steps) write(blocks, *steps);
  return steps ? Steps(blocks) : steps;
}

// Of several parts: the first that changes falls.
Steps falls_in_order(const Scene& scene, const Exprs& measure, size_t part) {
  if (part == measure.size() || !model::is_number(measure[part]->type)) return std::nullopt;
  const Desk& desk = scene.desk();
  const ExprPtr earlier = scene.resolved(scene.before(measure[part])),
                later = scene.resolved(scene.after(measure[part]));
  const ExprPtr falls = scene.algebra().simplified(all_of(
      {less(later, earlier), desk.arguments().has("bounded") ? nullptr : at_most(number(0), earlier)}));
  if (!scene.check(all_of({equal(primed(measure[part]), later), equal(measure[part], earlier)})))
    return std::nullopt;
  Blocks blocks{
      paragraph(same(later, earlier)
                    ? desk.say("Part {} does not change.", std::to_string(part + 1))
                    : desk.say("Part {} goes from {} to {}.", std::to_string(part + 1), earlier, later))};
  if (const auto change = constant_difference(later, earlier); change && !same(later, earlier))
    write(blocks,
          *change == 0 ? Text("That is the same.") : desk.say("That is a change of {}.", number(*change)));
  const auto then = [&](const Steps& steps) {
    if (steps) write(blocks, *steps);
    return steps.has_value();
  };
  if (scene.check(falls)) return then(argue(scene, falls)) ? Steps(blocks) : std::nullopt;
  if (!then(argue(scene, at_most(later, earlier)))) return std::nullopt;
  if (then(falls_in_order(scene, measure, part + 1))) return blocks;
  write(blocks, desk.say("If {}, this part falls. So suppose not.", falls));
  return then(falls_in_order(scene.assuming(negation(falls)), measure, part + 1)) ? Steps(blocks)
                                                                                  : std::nullopt;
}

// That a single number cannot fall for ever.
Blocks bounded_below(Desk& desk, const ExprPtr& measure) {
  const std::set<size_t> read = model::reads_of(desk.spec(), measure).variables;
  const bool is_finite = std::ranges::all_of(read, [&](size_t index) {
    const model::Variable& each = desk.spec().variables[index];
    return model::is_finite(*each.domain) && std::ranges::all_of(each.indices, [](const Binder& side) {
             return model::is_finite(*side.domain);
           });
  });
  const Block finite =
      paragraph(desk.say("What {} depends on can be in only finitely many states, so it takes only finitely "
                         "many values, and cannot fall for ever.",
                         measure));
  const Text what = desk.arguments().has("finite") ? desk.say("{} takes only finitely many values", measure)
                    : measure->type == elaborate::int_type
                        ? desk.say("{} is bounded below", measure)
                        : desk.say("{} is bounded below, and falls by at least a fixed amount,", measure);
  return or_else_solver(what, [&]() -> Steps {
    const Scene scene = Scene::anywhere(desk);
    const ExprPtr goal = at_most(number(0), scene.before(measure));
    Steps steps = measure->type == elaborate::int_type ? argue(scene, goal, false) : std::nullopt;
    if (steps) {
      write(*steps, desk.say("So {} is a whole number that is never negative, and it cannot fall for ever.",
                             measure));
      return steps;
    }
    if (is_finite) return Blocks{finite};
    if (measure->type != elaborate::int_type || desk.arguments().has("finite")) return std::nullopt;
    if (!desk.arguments().has("bounded")) {
      Blocks blocks{paragraph(desk.say("Whenever a move can be made, {}:", goal))};
      append(blocks, for_each_move(scene, measure, desk.text(goal),
                                   [&](const Scene& moved, const Turn&) { return argue(moved, goal); }));
      write(blocks, "A whole number cannot fall for ever without becoming negative.");
      return blocks;
    }
    Exprs floors;
    for (const Fact& fact : scene.facts()) {
      for (const ExprPtr& side : is_comparison(fact.formula->op) ? fact.formula->operands : Exprs()) {
        if (model::is_number(side->type) && !reads_state(side) && add_new(floors, side))
          add_new(floors, -side);
      }
    }
    for (const ExprPtr& floor : floors) {
      steps = argue(scene, at_most(floor, measure), false);
      if (!steps) continue;
      write(*steps, "A whole number with a fixed lower bound cannot fall for ever.");
      return steps;
    }
    return std::nullopt;
  });
}

// That no move is left; just one clause of that, if it says the same.
ExprPtr end_of_play(const Scene& scene) {
  const ExprPtr ended = scene.before(elaborate::make(Op::stuck, elaborate::bool_type, {}, {}));
  for (const ExprPtr& part : parts_of(ended, [](auto& each) { return is_comparison(each->op); })) {
    if (scene.desk().follows({}, apply(Op::iff, {part, ended}))) return part;
  }
  return ended;
}

Blocks where_play_ends(Desk& desk, const ExprPtr& condition) {
  Blocks all;
  if (const int depth = desk.arguments().number("depth", 1, 0, 8); depth > 0) {
    const ExprPtr ended = end_of_play(Scene::anywhere(desk));
    all.push_back(
        paragraph(desk.say("Play has ended just where {}. So it remains to show that in every position, {}.",
                           ended, implies(ended, condition))));
    write(all, by_induction(desk, implies(ended, condition), depth));
    return all;
  }
  all.push_back(paragraph("Now take a position where play has ended."));
  write(all, or_else_solver(desk.say("{} there", condition), [&]() -> Steps {
          Scene scene = Scene::anywhere(desk);
          const ExprPtr stuck = elaborate::make(Op::stuck, elaborate::bool_type, {}, {});
          const ExprPtr ended = end_of_play(scene);
          scene.assume(stuck);
          if (!scene.check(ended)) return std::nullopt;
          Blocks blocks{paragraph(desk.say("No move is possible, which means that {}.", ended))};
          write(blocks, scene.assume(ended));
          const Steps steps = argue(scene, scene.before(condition));
          if (steps) write(blocks, *steps);
          return steps ? Steps(blocks) : steps;
        }));
  return all;
}

Blocks count_of_moves(Desk& desk, const ExprPtr& measure) {
  const model::Claim& claim = desk.claim();
  const Scene scene = Scene::anywhere(desk);
  const auto first = [&](const ExprPtr& expr) { return scene.before(apply(Op::start, {expr})); };
  const ExprPtr lost = first(measure) - measure, count = first(claim.count);
  const Rewrite wanted = [&](const ExprPtr& change) {
    return claim.count_is_exact ? equal(change, number(-1)) : is_negative(change);
  };
  Blocks blocks{paragraph(desk.say(
      claim.count_is_exact
          ? "We show that each move lowers {} by exactly 1, and that a move is possible only while {}."
          : "We show that each move lowers the whole number {}, and that a move is possible only while {}.",
      measure, less(lost, count)))};
  append(blocks,
         for_each_move(scene, measure, "this move does so", [&](const Scene& moved, const Turn&) -> Steps {
           Steps steps = change_of(moved, measure, wanted);
           const Steps room = steps ? argue(moved, less(lost, count)) : steps;
           if (room) write(*steps, *room);
           return room ? steps : room;
         }));
  write(blocks, desk.say("So no play has more than {} moves.", count));
  if (!claim.count_is_exact) return blocks;
  append(blocks, where_play_ends(desk, equal(lost, count)));
  write(blocks, "So exactly that many moves have been made.");
  return blocks;
}

}  // namespace

Exprs measure_of(Desk& desk) {
  if (desk.arguments().value("ends")) return {};
  const std::vector<rules::MeasurePart> parts = rules::measure_parts(desk.context());
  return mapped(parts, [&](const rules::MeasurePart& part) {
    const ExprPtr plain = with_sums_named(desk, part.expr);
    if (plain->op != Op::negate && (parts.size() == 1 || contains(plain, Op::conditional)))
      desk.algebra().name(plain, "MPQ");
    return plain;
  });
}

Steps measure_falls(const Scene& scene, const Exprs& measure) {
  if (measure.size() == 1)
    return is_bag(measure[0])                   ? bag_falls(scene, measure[0])
           : model::is_number(measure[0]->type) ? change_of(scene, measure[0], is_negative)
                                                : std::nullopt;
  ExprPtr all = number(0);
  for (const ExprPtr& part : measure) {
    if (model::is_number(part->type)) all = all + scene.before(part) + scene.after(part);
  }
  const std::vector<Case> cases = cases_of(scene, all, most_measure_cases);
  Blocks blocks;
  for (const Case& each : cases) {
    const Steps steps = falls_in_order(each.scene, measure, 0);
    if (!steps || cases.size() == 1) return steps;
    blocks.push_back(item(scene.desk().say("If {}:", all_of(each.conditions)), *steps));
  }
  return blocks;
}

Text why_it_cannot_fall_for_ever(const Exprs& measure) {
  if (measure.size() == 1) return "A whole number with a fixed lower bound cannot fall for ever.";
  return "The first part never rises, and falls only from a value that is not below its floor, so it falls "
         "finitely often. "
         "From then on the same is true of the next part, and so on.";
}

Blocks why_play_ends(Desk& desk) {
  if (const auto lemma = desk.arguments().value("ends"))
    return {paragraph("Every play ends, by " + cited(*lemma) + ".")};
  const Exprs measure = measure_of(desk);
  if (measure.empty()) return {paragraph("That play ends is checked by the solver.")};
  const bool is_number = measure.size() == 1 && model::is_number(measure[0]->type);
  const std::string smaller = desk.arguments().has("rising") ? "larger" : "smaller";
  const bool is_least_first = desk.arguments().has("least_first");
  Blocks blocks;
  const auto lender = std::ranges::find_if(desk.lemmas(), [&](const model::Claim* lemma) {
    const auto [direction, is_strict] = row_of(lemma->form).trend;
    if (!is_number || !is_strict) return false;
    return constant_difference(measure[0], number(-direction) * desk.algebra().simplified(lemma->subject)) ==
           Number(0);
  });
  if (lender != desk.lemmas().end()) {
    write(blocks, desk.say("By {}, every move lowers {}.", cited((*lender)->name), measure[0]));
  } else {
    write(blocks,
          desk.say(
              is_number ? "We show that every move lowers {}."
              : measure.size() > 1
                  ? "We show that every move lowers {} in dictionary order: some part falls, from a value "
                    "that is not negative or is otherwise bounded below, and no earlier part rises."
              : !is_bag(measure[0])
                  ? "We show that every move makes {} shorter, or else " + smaller + " in dictionary order."
              : is_least_first
                  ? "We show that every move either makes {} lose an item, or keeps their number and brings "
                    "in one that is " +
                        smaller + " than all that it takes out."
                  : "We show that every move takes an item out of {}, and puts in only items that are " +
                        smaller + " than that one.",
              measure_text(desk, measure)));
    ExprPtr subject = truth(true);
    for (const ExprPtr& part : measure)
      subject = apply(Op::logical_and, {subject, apply(Op::equal, {primed(part), part})});
    append(blocks, for_each_move(Scene::anywhere(desk), subject, "this move does so",
                                 [&](const Scene& scene, const Turn&) -> Steps {
                                   Blocks opening;
                                   write(opening, new_values(scene, subject));
                                   const Steps steps = measure_falls(scene, measure);
                                   if (steps) write(opening, *steps);
                                   return steps ? Steps(opening) : steps;
                                 }));
  }
  if (is_number) write(blocks, bounded_below(desk, measure[0]));
  if (measure.size() > 1) write(blocks, why_it_cannot_fall_for_ever(measure));
  if (!is_number && measure.size() == 1) {
    write(blocks, !is_bag(measure[0]) || is_least_first
                      ? "The items are bounded in that direction. So, written in order, the first can change "
                        "only finitely often at one length; then the second; and so on."
                      : "The items are bounded in that direction. So the most extreme value can be taken out "
                        "only finitely often, as nothing brings it back; after that the same is true of the "
                        "next; and so on.");
  }
  write(blocks, "So every play ends.");
  return blocks;
}

Argument argue_descent(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const Exprs measure = measure_of(desk);
  Argument argument;
  if (!measure.empty()) {
    argument.idea =
        desk.say("Every move lowers {}, and that cannot go on for ever.", measure_text(desk, measure));
    argument.hints = {
        "Look for something that every move makes smaller.",
        "Follow " + listed(mapped(measure, [&](auto& part) { return Text(desk.in_full(part)); })) + "."};
  }
  argument.steps =
      claim.count && measure.size() == 1 ? count_of_moves(desk, measure[0]) : why_play_ends(desk);
  if (claim.count && measure.size() != 1)
    write(argument.steps, "The number of moves is checked by the solver.");
  if (claim.form != Form::finally) return argument;
  const ExprPtr condition = with_sums_named(desk, claim.subject);
  append(argument.steps, where_play_ends(desk, condition));
  return argument;
}

}  // namespace pagoda::solution
