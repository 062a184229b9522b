#include "report/html/perfect_play.hpp"

namespace pagoda::report::html {
namespace {

constexpr uint64_t most_solved_states = 30'000;
constexpr size_t most_solving_bytes = size_t{128} << 20;

search::StateGraph graph_from(const model::InstancePtr& instance, std::vector<model::State> roots,
                              const Deadline& deadline) try {
  search::GraphRequest request;
  request.roots = std::move(roots);
  for (model::State& root : request.roots) {
    if (instance->spec->impartial) root.turn = 0;
  }
  request.limits.states = most_solved_states;
  request.memory_bytes = most_solving_bytes;
  return search::build_graph(instance, request, deadline);
} catch (const std::bad_alloc&) {
  throw Unsupported("the game is too large to solve for a report");
}

}  // namespace

PerfectPlay::PerfectPlay(const model::InstancePtr& instance, std::vector<model::State> roots, Aim aim,
                         const Deadline& deadline)
    : graph_(graph_from(instance, std::move(roots), deadline)), solved_(graph_) {
  if (aim == Aim::payoff) valued_.emplace(graph_);
}

std::optional<evidence::SolvedPosition> PerfectPlay::at(const model::State& state) const {
  const std::optional<search::Node> node = graph_.find(state);
  if (!node) return std::nullopt;
  evidence::SolvedPosition position{state, solved_.outcome(*node), solved_.distance(*node), {}, {}};
  if (valued_) position.value = valued_->bounds(*node).value();
  if (valued_ ? !position.value : !position.outcome) return std::nullopt;
  position.best_moves = mapped(valued_ ? valued_->best_moves(*node) : solved_.best_moves(*node),
                               [&](const search::Edge& edge) { return graph_.action(edge); });
  if (position.outcome == model::Outcome::win) position.winning_moves = position.best_moves;
  return position;
}

}  // namespace pagoda::report::html
