#include "model/follower.hpp"

namespace pagoda::model {
namespace {

SpecPtr with_variables_of(const Spec& spec, const Strategy& strategy) {
  auto larger = std::make_shared<Spec>(spec);
  append(larger->variables, strategy.memory);
  return larger;
}

}  // namespace

bool remembers(const Spec& spec, const Claim& claim) {
  return claim.strategy && !spec.strategies[*claim.strategy].memory.empty();
}

std::vector<ExprPtr> lent_measure(const Spec& spec, const Claim& claim) {
  return remembers(spec, claim) ? std::vector<ExprPtr>() : claim.hints.measure;
}

SpecPtr with_memory(const SpecPtr& spec, const Claim& claim) {
  return remembers(*spec, claim) ? with_variables_of(*spec, spec->strategies[*claim.strategy]) : spec;
}

Follower::Follower(Interpreter& game, const Strategy& strategy) : game_(game), strategy_(strategy) {
  if (strategy.memory.empty()) return;
  try {
    own_.emplace(instantiate(with_variables_of(game.spec(), strategy), game.instance().parameters));
    first_ = starting_values();
  } catch (const Fault&) {
    own_.reset();
    faulty_start_ = std::current_exception();
  }
}

Memory Follower::starting_values() {
  Interpreter& own = reader();
  State state = own.blank_state();
  for (size_t index = game_.spec().variables.size(); index < own.spec().variables.size(); ++index)
    own.initialise(state, index);
  return {state.cells.begin() + static_cast<ptrdiff_t>(game_.instance().cell_count), state.cells.end()};
}

Interpreter& Follower::reader() {
  if (faulty_start_) std::rethrow_exception(faulty_start_);
  if (!own_) return game_;
  own_->set_deadline(game_.deadline());
  return *own_;
}

State Follower::joined(State state, const Memory& memory) {
  append(state.cells, memory);
  return state;
}

StrategyChoice Follower::choose(const Moment& moment, const Action* last, Memory& memory) {
  Interpreter& own = reader();
  if (!own_) return own.choose(strategy_, moment, last);
  State state = joined(*moment.now, memory);
  StrategyChoice choice = own.choose(strategy_, {&state}, last);
  if (choice.kind == StrategyChoice::Kind::no_rule) return choice;
  own.perform(strategy_.rules[choice.rule].stores, state);
  memory.assign(state.cells.end() - std::ssize(memory), state.cells.end());
  return choice;
}

}  // namespace pagoda::model
