#include <fmt/core.h>

#include "elaborate/elaborator.hpp"
#include "elaborate/sets.hpp"
#include "elaborate/substitution.hpp"

namespace pagoda::elaborate {
namespace {

model::PlanStep step_for(Binder let, const Span& span) {
  const ExprPtr value = let.domain->members[0];
  let.domain = whole_domain(value->type, span);
  return {.kind = model::PlanStep::Kind::let, .binder = let, .value = value, .span = span};
}

}  // namespace

void Elaborator::plan(const syntax::Declaration& written) {
  const syntax::Plan& parts = written.plan;
  const size_t index = spec_.plans.size();
  if (moves_.has(written.name.text))
    fail(written.name.span, fmt::format("`{}` is the name of a move", written.name.text));
  plans_.declare(written.name, index);
  terms_.place = {access::claims, "a plan"};
  const Scope::Frame frame(terms_.scope);
  model::Plan& result = spec_.plans.emplace_back();
  result.name = written.name.text;
  result.span = written.span;
  Bound bound =
      terms_.bind(written.bindings, Use::declaration, {.takes_boards = true, .takes_compounds = true});
  append(bound.conditions, bound.of_sets);
  result.arguments = bound.binders;
  for (Binder& argument : result.arguments) argument.domain = without_windows(argument.domain);
  for (const Node& part : parts.measure) result.measure.push_back(terms_.expression(part, int_type));
  result.needs = terms_.optional(parts.needs, bool_type);
  const ExprPtr takes = terms_.optional(parts.takes, int_type);
  result.body = script(parts.body);
  if (!bound.conditions.empty()) {
    const ExprPtr fits = all_of(bound.conditions, written.span);
    const ExprPtr check = make_check(spec_, misfit_argument(result.name), fits, written.span);
    result.body.insert(result.body.begin(), step_for(terms_.typing.fresh_let(check), written.span));
  }

  const bool calls_itself = model::repertoire_of(spec_, result.body).plans.contains(index);
  if (calls_itself && result.measure.empty()) {
    fail(written.name.span, "a plan that calls itself needs a measure",
         "write `plan p(k in 0..) by k { ... }`, with an int that each call lowers");
  }
  if (!calls_itself) result.measure.clear();
  result.moves = bind_moves(written.name.span);
  if (parts.gives) result.gives.push_back(terms_.expression(*parts.gives, bool_type));
  if (!takes) return;
  const Span& span = parts.takes_span;
  result.gives.push_back(make(parts.takes_at_most ? Op::less_equal : Op::equal, bool_type,
                              {make_local(result.moves, span), make(Op::start, int_type, {takes}, span)},
                              span));
}

// A declared name hides it, as it does any built-in.
Binder Elaborator::bind_moves(const Span& span) {
  const DomainPtr ints = whole_domain(int_type, span);
  if (terms_.scope.find("moves") != nullptr) return terms_.typing.fresh_binder("moves", ints);
  return terms_.bind({"moves", span}, ints);
}

model::Script Elaborator::script(const std::vector<syntax::PlanStep>& written) {
  using Written = syntax::PlanStep::Kind;
  using Kind = model::PlanStep::Kind;
  const Scope::Frame frame(terms_.scope);
  model::Script steps;
  const auto add_step = [&](const syntax::PlanStep& each) {
    if (each.is_broken) give_up();
    if (each.kind == Written::call) {
      steps.push_back(plan_call(*each.value));
    } else if (each.kind == Written::let) {
      if (const auto lets = terms_.let_compound(each.word, {}, *each.value, [] { return std::nullopt; })) {
        for (const Binder& let : *lets) steps.push_back(step_for(let, each.span));
        return;
      }
      const ExprPtr value = terms_.expression(*each.value);
      const Binder name = terms_.bind(each.word, whole_domain(value->type, each.word.span));
      steps.push_back({.kind = Kind::let, .binder = name, .value = value, .span = each.span});
    } else if (each.kind == Written::branch) {
      steps.push_back({.kind = Kind::branch,
                       .value = terms_.expression(*each.value, bool_type),
                       .body = script(each.body),
                       .otherwise = script(each.otherwise),
                       .span = each.span});
    } else {
      append(steps, plan_loop(each));
    }
  };
  Attempts attempts;
  for (const syntax::PlanStep& each : written) {
    if (!attempts.make([&] { add_step(each); }) && each.kind == Written::let) terms_.scope.spoil(each.word);
  }
  attempts.conclude();
  return steps;
}

model::PlanStep Elaborator::plan_call(const Node& node) {
  if (!plans_.has(node.word.text)) {
    if (!moves_.has(node.word.text)) moves_.fail_unknown(node.word, &plans_);
    const model::MoveCall call = move_call(node);
    return {.callee = call.move, .arguments = call.arguments, .span = call.span};
  }
  if (moves_.has(node.word.text))
    fail(node.span, fmt::format("`{}` names a plan and a move", node.word.text));
  if (node.primed || node.kind == Node::Kind::fold) fail(node.span, "expected a plan and its arguments");
  const size_t plan = plans_.find(node.word);
  return {.kind = model::PlanStep::Kind::plan,
          .callee = plan,
          .arguments = terms_.arguments(node, spec_.plans[plan].arguments,
                                        fmt::format("the plan `{}`", node.word.text)),
          .span = node.span};
}

// Several names, or the parts of a cell, make one loop inside another.
model::Script Elaborator::plan_loop(const syntax::PlanStep& written) {
  using Kind = model::PlanStep::Kind;
  const Scope::Frame frame(terms_.scope);
  const bool counts = written.kind == syntax::PlanStep::Kind::loop;
  model::PlanStep result{.kind = counts ? Kind::loop : Kind::repeat, .span = written.span};
  Bound bound;
  if (counts) {
    bound = terms_.bind(written.bindings, Use::loop);
    if (written.keeping && (bound.binders.size() != 1 || !bound.conditions.empty()))
      fail(written.word.span, "a `for` with `keeping` binds one name", "put one loop inside another");
    result.binder = bound.binders.back();
    bound.binders.pop_back();
    if (written.keeping && result.binder.domain->kind != Domain::Kind::range)
      fail(written.keeping->span, "`keeping` is for a loop over a range `a..b`");
  } else if (written.measure.empty()) {
    fail(written.word.span, "`while` needs a measure",
         "write `while P by E { ... }`, with an int that each round lowers");
  }
  bound.conditions.push_back(terms_.optional(written.value, bool_type));
  const ExprPtr condition = conjoin(bound.conditions, written.span);
  for (const Node& part : written.measure) result.measure.push_back(terms_.expression(part, int_type));
  result.body = script(written.body);
  if (counts && condition) {
    result.body = {{.kind = Kind::branch, .value = condition, .body = result.body, .span = written.span}};
  } else {
    result.value = condition;
  }
  result.moves = bind_moves(written.word.span);
  result.keeping = terms_.optional(written.keeping, bool_type);
  model::Script steps{std::move(result)};
  for (auto outer = bound.binders.rbegin(); outer != bound.binders.rend(); ++outer) {
    if (outer->is_let) {
      steps.insert(steps.begin(), step_for(*outer, written.span));
      continue;
    }
    steps = {{.kind = Kind::loop,
              .binder = *outer,
              .body = steps,
              .moves = bind_moves(written.word.span),
              .span = written.span}};
  }
  return steps;
}

// `reachable P with ...` names a strategy, or has steps as a `line` does.
void Elaborator::way_to_goal(const std::vector<syntax::PlanStep>& written, model::Hints& result) {
  const syntax::PlanStep& first = written[0];
  const bool is_name = written.size() == 1 && first.kind == syntax::PlanStep::Kind::call &&
                       first.value->kind == Node::Kind::name;
  const auto is_played = [&](const std::string& name) { return plans_.has(name) || moves_.has(name); };
  if (is_name && (strategies_.has(first.value->word.text) || !is_played(first.value->word.text))) {
    if (spec_.players)
      fail(first.span, "in a game of two players, `reachable` takes a plan and not a strategy");
    result.strategy = strategies_.find(first.value->word);
    return;
  }
  terms_.place = {access::claims, "a plan"};
  result.plan = script(written);
}

}  // namespace pagoda::elaborate
