#include "rules/loop_guess.hpp"

#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

using model::PlanStep;
using model::Statement;

constexpr size_t max_steps_guessed = 200;

// Writes steps as the statements of their moves, as if every move were legal.
class Inliner {
 public:
  explicit Inliner(const model::Spec& spec) : spec_(spec) {}

  model::Block block_of(const model::Script& script) {
    model::Block block;
    for (const PlanStep& step : script) {
      if (++steps_ > max_steps_guessed || step.kind == PlanStep::Kind::repeat)
        throw Unsupported("a loop has no plain form");
      if (step.kind == PlanStep::Kind::move) {
        const model::Move& move = spec_.moves[step.callee];
        append(block, called(move.arguments, step, move.body));
      } else if (step.kind == PlanStep::Kind::plan) {
        const model::Plan& plan = spec_.plans[step.callee];
        append(block, called(plan.arguments, step, block_of(plan.body)));
      } else {
        block.push_back({.kind = step.kind == PlanStep::Kind::let    ? Statement::Kind::let
                                 : step.kind == PlanStep::Kind::loop ? Statement::Kind::loop
                                                                     : Statement::Kind::branch,
                         .binder = step.binder,
                         .value = step.value,
                         .body = block_of(step.body),
                         .otherwise = block_of(step.otherwise)});
      }
    }
    return block;
  }

 private:
  static model::Block called(const std::vector<model::Binder>& names, const PlanStep& call,
                             const model::Block& body) {
    model::Block block;
    for (size_t i = 0; i < names.size(); ++i)
      block.push_back({.kind = Statement::Kind::let, .binder = names[i], .value = call.arguments[i]});
    append(block, body);
    return block;
  }

  const model::Spec& spec_;
  size_t steps_ = 0;
};

model::ExprPtr reading_of(const model::Binder& binder) {
  return std::make_shared<const model::Expr>(
      model::Expr{.op = model::Op::local, .type = binder.domain->type, .index = binder.slot});
}

}  // namespace

StatePtr LoopGuess::before(const Term& other_round) const {
  encode::State other = *state;
  for (encode::Value& value : other.variables) {
    if (!value.is_collection()) value = logic::substitute(value.term(), {round}, {other_round});
  }
  return std::make_shared<const encode::State>(std::move(other));
}

std::optional<LoopGuess> guess_loop(Context& context, const model::PlanStep& loop, const encode::Frame& frame,
                                    const Term& low) try {
  if (loop.keeping || context.spec().players) return std::nullopt;
  // The loop's two names lend their slots to the bounds of the rounds that are done.
  model::Domain done = *loop.binder.domain;
  done.low = reading_of(loop.moves);
  done.high = reading_of(loop.binder);
  Statement rounds{.kind = Statement::Kind::loop,
                   .binder = loop.binder,
                   .body = Inliner(context.spec()).block_of(loop.body)};
  rounds.binder.domain = std::make_shared<const model::Domain>(std::move(done));
  const Term round = context.encoder().fresh(logic::Sort::integer);
  const encode::Frame before_round = frame.with(loop.moves, low).with(loop.binder, round - logic::integer(1));
  return LoopGuess{round, context.encoder().perform({rounds}, before_round).state};
} catch (const Unsupported&) {
  context.deadline().enforce();
  return std::nullopt;
}

}  // namespace pagoda::rules
