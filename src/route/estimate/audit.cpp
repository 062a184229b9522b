#include "route/estimate/audit.hpp"

#include <random>

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr size_t audited_walks = 3;  // back from the goal
constexpr size_t steps_of_a_walk = 12;
constexpr size_t most_audited_moves = 8;  // from one state
constexpr size_t most_tries_to_go_back = 8;
constexpr size_t audited_operators = 48;
constexpr Work most_work_on_operators = 10e3;

bool lies_in(const State& state, const Box& box) {
  return std::ranges::equal(state, box,
                            [](Value value, Values values) { return (values & only(value)) != 0; });
}

State state_after(const Operator& move, const State& state) {
  State next = state;
  move.apply(state.data(), next.data());
  return next;
}

// It may not be reachable, but it satisfies the invariants, and estimates rest on nothing more.
std::optional<State> random_state_in(Box box, const Puzzle& puzzle, std::minstd_rand& random) {
  if (!puzzle.invariants.narrow(box)) return std::nullopt;
  for (Values& values : box) {
    if (is_single(values)) continue;
    for (auto skipped = random() % static_cast<unsigned>(std::popcount(values)); skipped > 0; --skipped)
      values &= values - 1;
    values = only(lowest(values));
    if (!puzzle.invariants.narrow(box)) return std::nullopt;
  }
  return mapped(box, lowest);
}

// The states from which the move leads to this one.
std::optional<Box> box_before(const Operator& move, const State& state) {
  const auto may_give = [&](const Effect& effect) {
    return (effect.image(move.box[effect.source]) & only(state[effect.variable])) != 0;
  };
  spend(0.03);
  if (move.effects.empty() || !std::ranges::all_of(move.effects, may_give)) return std::nullopt;
  spend(0.05 + 0.002 * static_cast<Work>(state.size()));
  Box box = mapped(state, only);
  for (const Effect& effect : move.effects) box[effect.variable] = move.box[effect.variable];
  std::ranges::transform(box, move.box, box.begin(), std::bit_and<>());
  for (const Effect& effect : move.effects) {
    for (const Value value : Members{box[effect.source]}) {
      if (effect.map[value] != state[effect.variable]) box[effect.source] &= ~only(value);
    }
  }
  return is_in(Values{0}, box) ? std::nullopt : std::optional(std::move(box));
}

// Takes a random move back, and gives it.
std::optional<size_t> go_back(State& state, const Puzzle& puzzle, std::minstd_rand& random) {
  const size_t count = puzzle.operators.size();
  const size_t first = random();
  for (size_t i = 0, tries = 0; i < count && tries < most_tries_to_go_back; ++i) {
    const size_t move = (first + i) % count;
    std::optional<Box> box = box_before(puzzle.operators[move], state);
    if (!box) continue;
    ++tries;
    if (std::optional<State> earlier = random_state_in(std::move(*box), puzzle, random)) {
      state = std::move(*earlier);
      return move;
    }
  }
  return std::nullopt;
}

}  // namespace

Audit::Audit(const Puzzle& puzzle, bool is_thorough) : puzzle_(puzzle) {
  const size_t walks = is_thorough ? 4 * audited_walks : audited_walks;
  for (const State& state : puzzle.wander(walks * steps_of_a_walk, 5)) add(state, {});
  std::minstd_rand random;
  for (size_t walk = 0; walk < walks && !puzzle.goals.empty(); ++walk) {
    std::optional<State> state =
        random_state_in(puzzle.goals[random() % puzzle.goals.size()].box, puzzle, random);
    if (!state) continue;
    add(*state, {});
    for (size_t step = 0; step < steps_of_a_walk; ++step) {
      const std::optional<size_t> move = go_back(*state, puzzle, random);
      if (!move) break;
      add(*state, {*move});
    }
  }
  // Random plays seldom make a rare move, such as one that picks something up.
  const size_t count = puzzle.operators.size();
  const Work end = spent() + most_work_on_operators;
  for (size_t i = 0; i < audited_operators && count > 0 && spent() < end; ++i) {
    const size_t move = (count <= audited_operators ? i : random()) % count;
    if (const auto state = random_state_in(puzzle.operators[move].box, puzzle, random)) add(*state, {move});
  }
}

void Audit::add(const State& state, std::vector<size_t> moves) {
  std::vector<size_t> legal;
  puzzle_.legal.for_each(state.data(), [&](size_t move) { legal.push_back(move); });
  const size_t stride = 1 + legal.size() / most_audited_moves;
  for (size_t i = samples_.size() % stride; i < legal.size(); i += stride) {
    if (lies_in(state, puzzle_.operators[legal[i]].box)) add_once(moves, legal[i]);
  }
  bool is_goal = false;
  puzzle_.at_goal.for_each(
      state.data(), [&](size_t goal) { is_goal = is_goal || lies_in(state, puzzle_.goals[goal].box); });
  spend(0.3 + puzzle_.legal.work() + puzzle_.at_goal.work());
  samples_.push_back({state, std::move(moves), is_goal});
}

void Audit::check(const Estimate& estimate) const {
  for (const auto& [state, moves, is_goal] : samples_) {
    spend(static_cast<Work>(1 + moves.size()) *
          (0.03 + estimate.work() + 0.003 * static_cast<Work>(state.size())));
    const Keys keys = estimate.keys_of(state.data());
    const Cost left = std::min(estimate.of(state.data(), keys), dead_end);
    if (is_goal && left != 0) throw InternalError("an estimate is not 0 at the goal");
    for (const size_t index : moves) {
      const Operator& move = puzzle_.operators[index];
      const State next = state_after(move, state);
      const Keys after = estimate.keys_of(next.data());
      if (after.words != estimate.after(index, state.data(), keys).words)
        throw InternalError("an estimate loses track of a move");
      if (left > move.cost + estimate.of(next.data(), after))
        throw InternalError("an estimate falls by more than a move costs");
    }
  }
}

void audit_play(const Puzzle& puzzle, const Estimate& estimate, const std::vector<Packed>& path) {
  uint64_t cost_left = 0;
  State state(puzzle.variables.size());
  State later;
  for (size_t place = path.size(); place-- > 0; later = state) {
    puzzle.variables.unpack(path[place].data(), state.data());
    Cost least = later.empty() ? 0 : dead_end;
    puzzle.legal.for_each(state.data(), [&](size_t index) {
      const Operator& move = puzzle.operators[index];
      spend(0.03);
      if (move.cost < least && state_after(move, state) == later) least = move.cost;
    });
    cost_left += least;
    const Cost left = estimate.of(state.data());
    if (left > cost_left || left >= dead_end)
      throw InternalError("an estimate is more than the rest of a play costs");
  }
}

}  // namespace pagoda::route
