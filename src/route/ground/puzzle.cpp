#include "route/ground/puzzle.hpp"

#include <random>

#include "replay/blame.hpp"
#include "support/lists.hpp"

namespace pagoda::route {
namespace {

std::vector<State> all_starts(const Lowered& lowered, const Variables& variables) {
  if (!lowered.starts.all) throw Unsupported("the starts cannot all be listed");
  if (lowered.program.within_windows != native::Circuit::yes) throw Unsupported("a window cuts states off");
  return mapped(lowered.packed_starts(), [&](const Packed& packed) {
    State state(variables.size());
    variables.unpack(packed.data(), state.data());
    return state;
  });
}

}  // namespace

Puzzle::Puzzle(Lowered& lowered)
    : variables(lowered.program, lowered.packing),
      words(lowered.packing.words()),
      starts(all_starts(lowered, variables)),
      invariants(variables, lowered.program.cells, starts),
      operators(ground_rules(lowered, variables, starts, invariants)),
      goals(ground_goal(lowered, variables, invariants)),
      legal(operators, variables.sizes),
      at_goal(goals, variables.sizes) {
  cross_check(wander(lowered.program.tuning.force_full_check ? 200 : 12, 3), lowered);
}

Packed Puzzle::packed(const Value* state) const {
  Packed result(words);
  variables.pack(state, result.data());
  return result;
}

std::vector<State> Puzzle::wander(size_t count, size_t stride) const {
  std::minstd_rand random;
  std::vector<State> states = {starts[0]};
  State state = starts[0];
  std::vector<size_t> moves;
  for (size_t step = 1; states.size() < count; ++step) {
    spend(0.2 + legal.work());
    moves.clear();
    legal.for_each(state.data(), [&](size_t move) { moves.push_back(move); });
    if (moves.empty()) {
      state = starts[random() % starts.size()];
    } else {
      operators[moves[random() % moves.size()]].apply(State(state).data(), state.data());
    }
    if (step % stride == 0) states.push_back(state);
  }
  return states;
}

void Puzzle::cross_check(const std::vector<State>& states, Lowered& lowered) const {
  for (const State& state : states) {
    std::set<std::pair<Packed, uint64_t>> ours;
    legal.for_each(state.data(), [&](size_t move) {
      State next = state;
      operators[move].apply(state.data(), next.data());
      ours.emplace(packed(next.data()), operators[move].cost);
    });
    const model::State whole = lowered.packing.unpack(packed(state.data()).data());
    std::set<std::pair<Packed, uint64_t>> theirs;
    const auto keep = [&](const model::Action& action, model::State&& next) {
      theirs.emplace(lowered.packed(next), lowered.cost(whole, action));
      return true;
    };
    try {
      lowered.program.interpreter.for_each_move(whole, keep, lowered.problem.game.reach);
      if (ours == theirs && lowered.is_goal(whole) == at_goal.any(state.data())) continue;
    } catch (const model::Fault&) {
      // It was shown that there is none.
    }
    throw InternalError("the grounded rules and the interpreter disagree, in the state with " +
                        replay::state_text(*lowered.problem.game.instance, whole));
  }
}

}  // namespace pagoda::route
