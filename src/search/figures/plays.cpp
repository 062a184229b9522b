#include "search/figures/plays.hpp"

#include <unordered_map>

#include "search/graph/charts.hpp"

namespace pagoda::search {
namespace {

constexpr Work kPlayedMove = 0.02;

evidence::Trace along_graph(const StateGraph& graph, const std::vector<Node>& path) {
  std::vector<Edge> edges;
  for (size_t step = 1; step < path.size(); ++step)
    edges.push_back(*std::ranges::find(graph.edges(path[step - 1]), path[step], &Edge::target));
  return graph.trace_to(path[0], edges);
}

}  // namespace

Plays::Plays(const StateGraph& graph, const model::ExprPtr& goal)
    : Plays(
          chart_of(graph, goal),
          [&graph](const auto& /*chart*/, const auto& path) { return along_graph(graph, path); },
          graph.all_starts()) {}

Plays::Plays(InstanceSearch& search, native::Chart chart, bool all_starts)
    : Plays(
          std::move(chart),
          [&search](const auto& charted, const auto& path) { return play_along(search, charted, path); },
          all_starts) {}

Plays::Plays(native::Chart chart, Along along, bool all_starts)
    : chart_(std::move(chart)), along_(std::move(along)), marks_(size()), hides_nothing_(all_starts) {
  for (Node start = 0; start < start_count(); ++start) {
    if (!marks_[start].is_met) visit_from(start);
  }
  for (Node node = 0; node < size(); ++node) {
    if (marks_[node].is_met && chart_.places[node].goal_faults) throw ClaimFault(shortest_to(node));
  }
}

void Plays::visit_from(Node start) {
  std::vector<std::pair<Node, size_t>> path;  // each with how many of its moves are done
  const auto enter = [&](Node node) {
    marks_[node].is_met = marks_[node].is_open = true;
    path.emplace_back(node, 0);
  };
  for (enter(start); !path.empty();) {
    spend(kPlayedMove);
    const auto [node, done] = path.back();
    if (done == successors(node).size()) {
      finish(node);
      path.pop_back();
      continue;
    }
    const Node next = successors(node)[path.back().second++];
    if (marks_[next].is_open) marks_[next].begins_cycle = marks_[node].may_go_on = true;
    if (!marks_[next].is_met) enter(next);
  }
}

// A successor that is still open has no `must_stop` yet, which is right, as it is on a cycle.
void Plays::finish(Node node) {
  Marks& marks = marks_[node];
  bool must_stop = is_goal(node) || !chart_.places[node].hides_moves;
  hides_nothing_ = hides_nothing_ && must_stop;
  for (const Node next : successors(node)) {
    must_stop = must_stop && marks_[next].must_stop;
    marks.may_go_on = marks.may_go_on || may_go_on(next);
  }
  marks.must_stop = must_stop;
  marks.is_open = false;
  ends_first_.push_back(node);
}

std::span<const Node> Plays::successors(Node node) const {
  return is_goal(node) || chart_.places[node].goal_faults ? std::span<const Node>() : chart_.successors(node);
}

evidence::Trace Plays::shortest_to(Node node) const {
  return along(shortest_path(
      chart_, [](Node /*start*/) { return true; }, [&](Node each) { return each == node; }));
}

evidence::Trace Plays::endless_from(Node start) const {
  std::unordered_map<Node, size_t> steps;
  std::vector<Node> path{start};
  while (steps.emplace(path.back(), path.size() - 1).second) {
    const auto promise = [&](Node next) { return std::pair(steps.contains(next), may_go_on(next)); };
    path.push_back(*std::ranges::max_element(successors(path.back()), {}, promise));
  }
  evidence::Trace trace = along(path);
  trace.loops_to = steps[path.back()];
  return trace;
}

model::Value value_at_start(ClaimCheck& check, const model::Expr& expr, const Plays& plays, Node start) try {
  const model::State state = plays.state(start);
  return check.search().interpreter().evaluate(expr, {.now = &state, .start = &state});
} catch (const model::Fault&) {
  throw ClaimFault(plays.along({start}));
}

InstanceResult judge_plays(ClaimCheck& check, const model::ExprPtr& goal,
                           const std::function<InstanceResult(const Plays&, const Covered&)>& judge) {
  InstanceSearch& search = check.search();
  InstanceResult result;
  const auto interpreted = [&] {
    const StateGraph graph = search.graph(check.product());
    const Covered covered = search.covered(graph);
    result =
        covered.fault ? InstanceResult::unrefuted(covered, false, false) : judge(Plays(graph, goal), covered);
  };
  const auto compiled = [&] {
    if (check.spec().players || check.product().start) return false;
    const model::ExprPtr never = std::make_shared<const model::Expr>();
    auto [survey, chart] = native::chart(search.compiled_request({}), goal ? goal : never,
                                         search.compiled_options(), search.deadline());
    const Covered covered = search.covered(survey);
    result = chart && !covered.fault ? judge(Plays(search, std::move(*chart), covered.all_starts), covered)
                                     : InstanceResult::unrefuted(covered, false, false);
    search.history().compiled = true;
    return true;
  };
  search.run(interpreted, compiled);
  return result;
}

}  // namespace pagoda::search
