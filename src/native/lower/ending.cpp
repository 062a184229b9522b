// Lowers the ends of play.
#include "native/circuit/facts.hpp"
#include "native/lower/moves.hpp"

namespace pagoda::native {
namespace {

// Whether the rule gives a move, and whether trying it meets trouble.
Term outcome_of(const Rule& rule, Circuit& circuit) {
  Term rest = {Circuit::yes, Circuit::no};
  for (auto step = rule.steps.rbegin(); step != rule.steps.rend(); ++step) {
    if (step->action == Step::Action::signal) {
      rest.trouble = circuit.any({step->node, rest.trouble});
      continue;
    }
    for (Id* part : {&rest.value, &rest.trouble}) {
      *part = step->action == Step::Action::test
                  ? circuit.all({step->node, *part})
                  : circuit.fold(Reduction::any, step->mark, step->low, step->high, *part);
    }
  }
  return rest;
}

}  // namespace

Id lower_stuck(Lowerer& lowerer) {
  Circuit& circuit = lowerer.circuit;
  const Term ended = lower_ending(lowerer).ended;
  std::vector<Id> possible;
  std::vector<Id> troubles;
  for (const Rule& rule : lower_legality(lowerer)) {
    const Term outcome = outcome_of(rule, circuit);
    possible.push_back(outcome.value);
    troubles.push_back(outcome.trouble);
  }
  lowerer.fault_unless(circuit.negation(
      circuit.any({ended.trouble, circuit.all({circuit.negation(ended.value), circuit.any(troubles)})})));
  return circuit.any({ended.value, circuit.negation(circuit.any(possible))});
}

Ending lower_ending(Lowerer& lowerer) {
  Circuit& circuit = lowerer.circuit;
  const model::Spec& spec = lowerer.interpreter.spec();
  const auto code = [&](model::Outcome outcome) { return circuit.constant(static_cast<int64_t>(outcome)); };
  const auto condition_of = [&](const model::ExprPtr& condition) {
    return condition ? lowerer.term(*condition) : Term{Circuit::yes};
  };
  const auto first_of = [&](const Term& condition, Id later) {
    return circuit.any({condition.trouble, circuit.all({circuit.negation(condition.value), later})});
  };
  Ending ending = {{}, code(model::Outcome::loss)};
  for (auto rule = spec.stuck_rules.rbegin(); rule != spec.stuck_rules.rend(); ++rule) {
    const Term condition = condition_of(rule->condition);
    ending.outcome = circuit.choose(condition.value, code(rule->outcome), ending.outcome);
    ending.stuck_trouble = first_of(condition, ending.stuck_trouble);
  }
  for (auto rule = spec.end_rules.rbegin(); rule != spec.end_rules.rend(); ++rule) {
    const Term condition = condition_of(rule->condition);
    Id outcome = code(model::Outcome::draw);
    if (rule->winner) {
      const Id to_move =
          circuit.equal(lowerer.turn(lowerer.now), circuit.constant(static_cast<int64_t>(*rule->winner)));
      outcome = circuit.choose(to_move, code(model::Outcome::win), code(model::Outcome::loss));
    }
    ending.outcome = circuit.choose(condition.value, outcome, ending.outcome);
    ending.ended = {circuit.any({condition.value, ending.ended.value}),
                    first_of(condition, ending.ended.trouble)};
  }
  ending.ended.trouble = Facts(circuit).simplify(ending.ended.trouble);
  ending.stuck_trouble = Facts(circuit).simplify(ending.stuck_trouble);
  return ending;
}

}  // namespace pagoda::native
