#include "search/hunt/hunt.hpp"

#include "native/store/memory.hpp"
#include "search/hunt/planning.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kLeastEffortPerStart = 256;
constexpr uint64_t kLongestWitness = 10'000;
// A search that sets off the wrong way should not spend all its effort there.
constexpr uint64_t kShortWitness = 24;

// The plan as a play, up to the first state that meets the goal; none if it never does.
std::optional<evidence::Trace> played_out(const WitnessRequest& request, model::Interpreter& interpreter,
                                          const model::State& start, const Plan& plan) {
  evidence::Trace trace{request.instance->parameters, {{std::nullopt, start}}};
  for (size_t made = 0;; ++made) {
    const model::State& state = trace.steps.back().state;
    if (interpreter.holds(request.question.claim.subject, {.now = &state, .start = &start}) == request.wanted)
      return trace;
    auto next = made < plan.size() ? interpreter.play(state, plan[made]) : std::nullopt;
    if (!next) return std::nullopt;
    native::append_step(trace, {plan[made], std::move(*next)}, request.memory_bytes);
  }
}

uint64_t most_moves_for(const model::Claim& claim, model::Interpreter& interpreter) {
  if (!claim.count) return kLongestWitness;
  const model::Number claimed = interpreter.evaluate(*claim.count).number();
  return claimed < 0 || claimed > static_cast<int64_t>(kLongestWitness)
             ? kLongestWitness
             : static_cast<uint64_t>(claimed.small());
}

std::optional<evidence::Trace> search_from(const WitnessRequest& request, model::Interpreter& interpreter,
                                           const model::State& start, const std::vector<Conjunct>& goal,
                                           uint64_t effort) {
  Pruning pruning(request.question, interpreter, goal, start);
  const uint64_t most_moves = most_moves_for(request.question.claim, interpreter);
  const size_t most_states = request.memory_bytes / 4 / native::state_bytes(start);
  struct Method {
    std::optional<Plan> (*plan)(const PlanningProblem&);
    uint64_t effort;
    uint64_t most_moves;
  };
  for (const Method& method :
       {Method{plan_part_by_part, effort / 2, most_moves}, Method{plan_backwards, effort, most_moves},
        Method{plan_depth_first, effort / 8, std::min(most_moves, kShortWitness)},
        Method{plan_depth_first, effort / 8, most_moves}}) {
    const auto plan = method.plan({interpreter,
                                   start,
                                   goal,
                                   pruning,
                                   {request.widening},
                                   method.effort,
                                   method.most_moves,
                                   most_states});
    if (auto trace = plan ? played_out(request, interpreter, start, *plan) : std::nullopt) return trace;
  }
  return std::nullopt;
}

}  // namespace

std::optional<evidence::Trace> find_witness(const WitnessRequest& request) try {
  model::Interpreter interpreter(request.instance);
  const model::Claim& claim = request.question.claim;
  const auto goal = ConjunctionSplitter(interpreter).split(claim.subject, request.wanted);
  if (!goal) return std::nullopt;
  std::vector<model::State> starts;
  const auto keep = [&](const model::State& start) {
    starts.push_back(start);
    return starts.size() <
           std::min(request.effort / kLeastEffortPerStart, native::most_steps(start, request.memory_bytes));
  };
  interpreter.for_each_start(keep, {request.widening}, claim.from);
  for (const model::State& start : starts) {
    if (auto trace = search_from(request, interpreter, start, *goal, request.effort / starts.size()))
      return trace;
  }
  return std::nullopt;
} catch (const OutOfTime&) {
  throw;
} catch (const Unsupported&) {
  return std::nullopt;
} catch (const model::Fault&) {
  return std::nullopt;  // Faults are for the breadth-first search to report, with a shortest play.
}

}  // namespace pagoda::search
