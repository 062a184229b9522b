#include <algorithm>

#include "encode/encoder.hpp"

namespace pagoda::encode {

namespace {

constexpr size_t max_rounds_written_out = 128;

bool in_ascending_order(const model::Domain& domain, const Values& values) {
  return domain.kind != model::Domain::Kind::set || values.size() < 2 ||
         std::ranges::all_of(values, [](const Value& v) { return v.is_constant(); });
}

Term by_cases(const Term& condition, const Term& then, const Term& otherwise) {
  if (then == otherwise) return then;
  return logic::logical_and({provided(condition, then), provided(logic::logical_not(condition), otherwise)});
}

}  // namespace

Effect in_turn(const Effect& first, const Effect& second) {
  const Term goes_on = logic::logical_and({first.defined, first.passes});
  return {second.state, logic::logical_and({first.passes, second.passes}),
          logic::logical_and({first.defined, provided(first.passes, second.defined)}),
          logic::logical_and({first.exact, logic::implies(goes_on, second.exact)})};
}

Effect Encoder::run(const model::Block& block, Frame frame) {
  using Kind = model::Statement::Kind;
  Effect all{frame.now};
  for (const model::Statement& statement : block) {
    count_work();
    Effect one{frame.now};
    switch (statement.kind) {
      case Kind::assign: one = run_assignment(statement, frame); break;
      case Kind::branch: one = run_branch(statement, frame); break;
      case Kind::loop: one = run_loop(statement, frame); break;
      case Kind::let: {
        const Encoded value = encode(*statement.value, frame);
        one.defined = value.defined;
        frame = frame.with(statement.binder, value.value);
        break;
      }
      case Kind::require: {
        const Encoded required = encode(*statement.value, frame);
        one.passes = required.term();
        one.defined = required.defined;
        break;
      }
    }
    all = in_turn(all, one);
    frame.now = all.state;
  }
  return all;
}

// Everything is read in the old state. Each store goes over the earlier ones, so the last wins a shared cell.
Effect Encoder::run_assignment(const model::Statement& statement, const Frame& frame) {
  State next = *frame.now;
  Terms defined;
  for (size_t i = 0; i < statement.targets.size(); ++i) {
    const model::Expr& target = *statement.targets[i];
    const model::Variable& variable = spec_->variables[target.index];
    const Terms formals = formal_subscripts(variable.indices);
    Terms subscripts;
    Terms is_this_cell;
    for (const auto& operand : target.operands) {
      const Encoded subscript = encode(*operand, frame);
      is_this_cell.push_back(logic::equal(formals[subscripts.size()], subscript.term()));
      subscripts.push_back(subscript.term());
      defined.push_back(subscript.defined);
    }
    const Values cell(subscripts.begin(), subscripts.end());
    const Encoded value = encode(*statement.values[i], frame);
    defined.push_back(value.defined);
    defined.push_back(contains(variable.indices, cell, Frame()).term());
    defined.push_back(contains(*variable.domain, value.value, Frame().with(variable.indices, cell)).term());
    next.variables[target.index] =
        choose(logic::logical_and(is_this_cell), value.value, next.variables[target.index]);
    stores_.push_back({target.index, subscripts});
  }
  return {std::make_shared<const State>(std::move(next)), logic::boolean(true), logic::logical_and(defined)};
}

Effect Encoder::run_branch(const model::Statement& statement, const Frame& frame) {
  const Encoded test = encode(*statement.value, frame);
  const Effect tested{frame.now, logic::boolean(true), test.defined};
  if (test.term().is_constant()) {
    return in_turn(tested, run(test.term().is_true() ? statement.body : statement.otherwise, frame));
  }
  const Effect then = run(statement.body, frame);
  const Effect otherwise = run(statement.otherwise, frame);
  return in_turn(tested, {choose(test.term(), then.state, otherwise.state),
                          by_cases(test.term(), then.passes, otherwise.passes),
                          by_cases(test.term(), then.defined, otherwise.defined),
                          by_cases(test.term(), then.exact, otherwise.exact)});
}

Effect Encoder::run_loop(const model::Statement& loop, const Frame& frame) {
  const model::Domain& domain = *loop.binder.domain;
  Effect all{frame.now, logic::boolean(true), bounds_defined(domain, frame)};
  const auto rounds = list(domain, frame, max_rounds_written_out);
  if (!rounds || !in_ascending_order(domain, *rounds)) return in_turn(all, summarise_loop(loop, frame));
  for (const Value& value : *rounds)
    all = in_turn(all, run(loop.body, frame.at(all.state).with(loop.binder, value)));
  return all;
}

}  // namespace pagoda::encode
