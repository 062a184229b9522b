// Bounds on the number of moves, from a quantity that each move changes by a limited amount.
#include "elaborate/build.hpp"
#include "report/sample.hpp"
#include "report/storyboard.hpp"
#include "solution/arguments/searches.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_cell_values = 6;
constexpr size_t most_quantities_tried = 3;

// Counts and sums of cells, sizes, variables, and the numbers that the goal compares.
Exprs plain_quantities(const Desk& desk) {
  Algebra& algebra = desk.algebra();
  Exprs found;
  const auto add = [&](const ExprPtr& quantity) {
    add_new(found, algebra.simplified(quantity));
    add_new(found, algebra.simplified(-quantity));
  };
  for (size_t i = 0; i < desk.spec().variables.size(); ++i) {
    const model::Variable each = desk.spec().variables[i];
    const ExprPtr cell = variable(desk.spec(), i, mapped(each.indices, local));
    const ExprPtr amount = cell->type.is_collection() ? apply(Op::size, {cell}) : cell;
    if (amount->type == elaborate::int_type)
      add(each.indices.empty() ? amount : fold(Fold::sum, each.indices, nullptr, amount));
    if (each.indices.empty() || cell->type.is_collection()) continue;
    Exprs tests{cell, cell->type == elaborate::bool_type ? negation(cell) : cell};
    if (cell->type != elaborate::bool_type)
      tests = mapped(algebra.values_of(*each.domain, most_cell_values).value_or(Exprs()),
                     [&](const ExprPtr& value) { return equal(cell, value); });
    for (const ExprPtr& test : tests)
      add_new(found, algebra.simplified(fold(Fold::count, each.indices, nullptr, test)));
  }
  for (const ExprPtr& test : parts_of(algebra.simplified(all_of({desk.claim().subject})),
                                      [](auto& part) { return is_comparison(part->op); })) {
    for (const ExprPtr& side : test->operands) {
      if (side->type == elaborate::int_type && reads_state(side)) add(side);
    }
  }
  return found;
}

// How a quantity falls along one play. It suggests the numbers of an argument, which are then checked.
struct Fall {
  ExprPtr quantity;
  Number first, last, least, most;
};

Fall fall_of(model::Interpreter& interpreter, const evidence::Trace& play, const ExprPtr& quantity) {
  const std::vector<Number> values = mapped(play.steps, [&](const evidence::Step& step) {
    return Number(interpreter.evaluate(*quantity, {&step.state, nullptr, &play.steps[0].state}).number());
  });
  std::vector<Number> drops;
  for (size_t i = 1; i < values.size(); ++i) drops.push_back(values[i - 1] - values[i]);
  return {quantity, values.front(), values.back(), std::ranges::min(drops), std::ranges::max(drops)};
}

// The start's value, and what each move does.
Steps start_and_moves(Desk& desk, const Fall& fall, const Text& promise, const Rewrite& wanted) {
  const ExprPtr at_first = equal(fall.quantity, number(fall.first));
  if (!Scene::at_start(desk).solver_shows(at_first)) return std::nullopt;
  Blocks blocks{paragraph(desk.say("At the start {}. {}", at_first, promise))};
  append(blocks, for_each_move(Scene::anywhere(desk), fall.quantity, "it is so",
                               [&](const Scene& moved, const Turn&) {
                                 return change_of(moved, fall.quantity, wanted);
                               }));
  // The claim's own proof does not cover these steps, so none may be left to it.
  return mentions(blocks, "solver") ? std::nullopt : Steps(blocks);
}

std::optional<Argument> no_play_is_shorter(Desk& desk, const Fall& fall, const Number& moves) {
  const ExprPtr &quantity = fall.quantity, stride = number(fall.most);
  const ExprPtr at_last = is_fold(quantity, Fold::count) && fall.last == 0
                              ? equal(quantity, number(0))
                              : at_most(quantity, number(fall.last));
  Scene end = Scene::anywhere(desk);
  Blocks ending{
      paragraph(desk.say("Now suppose that the goal is met: {}.", end.before(desk.claim().subject)))};
  write(ending, end.assume(end.before(desk.claim().subject)));
  if (!end.check(equal(end.before(apply(Op::start, {desk.claim().count})), number(moves))))
    return std::nullopt;
  desk.algebra().name(quantity, "STUVW");
  const Steps reason = argue(end, at_last, false);
  const Steps steps =
      !reason ? reason
              : start_and_moves(desk, fall, desk.say("No move lowers {} by more than {}:", quantity, stride),
                                [&](const ExprPtr& change) { return at_most(-stride, change); });
  if (!steps) return std::nullopt;
  write(ending, reason->empty() ? Blocks{paragraph(desk.say("Then {}.", at_last))} : *reason);
  write(ending, desk.say("Thus {} has fallen by at least {}. Fewer than {} moves lower it by at "
                         "most {}·{} = {}, which is less. So no play is shorter.",
                         quantity, number(fall.first - fall.last), number(moves), number(moves - 1), stride,
                         number((moves - 1) * fall.most)));
  Argument argument{
      desk.say("Give such a play. No move lowers {} by more than {}, so none is shorter.", quantity, stride),
      {"How much can one move achieve?", "Follow " + Text(desk.in_full(quantity)) + "."},
      the_play(desk, "This play reaches the goal as claimed:")};
  append(argument.steps, *steps);
  append(argument.steps, ending);
  return argument;
}

std::optional<Argument> no_play_is_longer(Desk& desk, const Fall& fall) {
  const ExprPtr &quantity = fall.quantity, stride = number(fall.least);
  const Scene scene = Scene::anywhere(desk);
  const ExprPtr most = desk.algebra().simplified(apply(Op::floor_divide, {number(fall.first), stride}));
  const ExprPtr& count = desk.claim().count;
  if (count && !scene.check(at_most(most, scene.before(apply(Op::start, {count}))))) return std::nullopt;
  desk.algebra().name(quantity, "STUVW");
  const ExprPtr has_floor = at_most(number(0), quantity);
  const bool is_count =
      is_fold(quantity, Fold::count) ||
      std::ranges::all_of(summands(quantity), [](const ExprPtr& term) { return term->op == Op::to_int; });
  const Steps floor = is_count && scene.check(has_floor) ? Blocks() : argue(scene, has_floor, false);
  Steps steps =
      !floor ? floor
             : start_and_moves(desk, fall, desk.say("Every move lowers {} by at least {}:", quantity, stride),
                               [&](const ExprPtr& change) { return at_most(change, -stride); });
  if (!steps) return std::nullopt;
  write(*steps, *floor);
  write(*steps, desk.say("As {} is never negative, no play has more than {} moves.", quantity, most));
  return Argument{
      desk.say("Every move lowers {}, and that cannot go on for ever.", quantity),
      {"Look for something that every move makes smaller.", "Follow " + Text(desk.in_full(quantity)) + "."},
      *steps};
}

std::optional<Argument> along(Desk& desk, const evidence::Trace& play) {
  const model::InstancePtr instance =
      report::instance_if_sound(desk.algebra().shared_spec(), play.parameters);
  if (!instance || play.steps.size() < 2) return std::nullopt;
  const Number moves(static_cast<int64_t>(play.steps.size() - 1));
  const bool is_shortest = desk.claim().form == Form::reachable;
  size_t tried = 0;
  for (const ExprPtr& quantity : plain_quantities(desk)) {
    model::Interpreter interpreter(instance, desk.deadline());
    const Fall fall = fall_of(interpreter, play, quantity);
    const bool fits = is_shortest ? fall.most > 0 && fall.most * (moves - 1) < fall.first - fall.last
                                  : fall.least > 0 && fall.last >= 0;
    if (!fits || ++tried > most_quantities_tried) continue;
    if (auto argument = is_shortest ? no_play_is_shorter(desk, fall, moves) : no_play_is_longer(desk, fall))
      return argument;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Argument> argue_by_counting(Desk& desk) {
  const model::Claim& claim = desk.claim();
  if (claim.exactly_when || claim.from) return std::nullopt;
  try {
    std::optional<evidence::Trace> play;
    if (claim.form == Form::reachable && claim.count && desk.finding().searched.size() == 1)
      play = desk.finding().trace;
    if (claim.form == Form::terminates && !(claim.count && claim.count_is_exact))
      play = report::sample_play(desk.results(), claim);
    return play ? along(desk, *play) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // the work is spent, or a quantity has no value; the search is told instead
  }
}

}  // namespace pagoda::solution
