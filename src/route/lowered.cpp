#include "route/lowered.hpp"

#include "model/cost.hpp"
#include "native/store/memory.hpp"

namespace pagoda::route {
namespace {

constexpr size_t most_starts = 4096;

native::Request request_for(const Problem& problem) {
  native::Request request{problem.game, {{.condition = problem.goal, .negated = !problem.wanted}}};
  const std::vector<model::Move>& moves = problem.game.instance->spec->moves;
  for (size_t move = 0; problem.with_costs && move < moves.size(); ++move) {
    if (!moves[move].cost) continue;
    request.watches.push_back(
        {.condition = moves[move].cost, .on_moves = true, .after = {{move, moves[move].arguments}}});
  }
  return request;
}

}  // namespace

Lowered::Lowered(const Problem& problem, const native::Options& options)
    : problem(problem),
      starts(native::find_starts(problem.game, options.memory_bytes)),
      program(request_for(problem), starts, {problem.game.reach}, {}, options.tuning, options.memory_bytes),
      packing(program) {
  if (program.cells.turn_marks_passes()) throw Unsupported("the game has extra turns");
}

const native::Term* Lowered::cost_of(size_t move) const {
  for (size_t probe = 1; probe < program.probes.size(); ++probe) {
    if (program.probes[probe].after.value().move == move) return &program.probe_terms[probe];
  }
  return nullptr;
}

Packed Lowered::packed(const model::State& state) const {
  Packed words(packing.words());
  packing.pack(state, words.data());
  return words;
}

std::vector<Packed> Lowered::packed_starts() const {
  std::vector<Packed> all;
  native::for_each_start(program, packing, [&](const uint64_t* state) {
    if (all.size() == most_starts) throw Unsupported("there are too many starts");
    all.emplace_back(state, state + packing.words());
  });
  return all;
}

bool Lowered::is_goal(const model::State& state) {
  return program.interpreter.holds(problem.goal, {&state, nullptr, starts.listed.data()}) == problem.wanted;
}

uint64_t Lowered::cost(const model::State& state, const model::Action& action) {
  return problem.with_costs
             ? static_cast<uint64_t>(model::cost_of(program.interpreter, state, action).small())
             : 1;
}

Route Lowered::route_through(const std::vector<Packed>& states, size_t memory_bytes) {
  Route route{{problem.game.instance->parameters, {{std::nullopt, packing.unpack(states[0].data())}}}};
  for (size_t i = 1; i < states.size(); ++i) {
    const model::State& state = route.play.steps.back().state;
    std::optional<evidence::Step> best;
    uint64_t least = UINT64_MAX;
    const auto consider = [&](const model::Action& action, model::State&& next) {
      if (packed(next) != states[i] || cost(state, action) >= least) return true;
      least = cost(state, action);
      best = {action, std::move(next)};
      return problem.with_costs;
    };
    program.interpreter.for_each_move(state, consider, problem.game.reach);
    if (!best) throw InternalError("the interpreter has no move that follows a route");
    native::append_step(route.play, std::move(*best), memory_bytes);
    route.cost += least;
  }
  return route;
}

}  // namespace pagoda::route
