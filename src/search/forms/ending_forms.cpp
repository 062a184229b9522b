// The claims that every play ends well: `terminates`, `finally`, and those that name a strategy.
#include "replay/playback.hpp"
#include "search/forms/forms.hpp"
#include "search/graph/paths.hpp"

namespace pagoda::search {
namespace {

// A play from some start that is longer than K allows, or that ends too soon.
std::optional<evidence::Trace> play_of_wrong_length(ClaimCheck& check, const StateGraph& graph,
                                                    const PlayLengths& lengths) {
  const model::Claim& claim = check.claim();
  for (Node start = 0; claim.count && start < graph.start_count(); ++start) {
    const auto value = check.at(*claim.count, graph, start);
    if (!value) continue;
    const auto bound = as_count(*value);
    if (!bound) return graph.trace_to(start);
    if (lengths.longest(start) > *bound) return lengths.longest_play(start, *bound + 1);
    const auto shortest = lengths.shortest(start);
    if (claim.count_is_exact && shortest && *shortest < *bound) return lengths.shortest_play(start);
  }
  return std::nullopt;
}

// A play that ends where the game is over and the strategy's player has not done as well as claimed.
std::optional<evidence::Trace> play_to_bad_end(const model::Claim& claim, const StateGraph& graph) {
  for (Node node = 0; node < graph.size(); ++node) {
    const auto ending = graph.ending(node);
    if (!ending) continue;
    const auto winner = replay::winner_of(*ending, graph.turn(node));
    if (winner ? *winner != claim.player : claim.form == model::Form::wins) return graph.trace_to(node);
  }
  return std::nullopt;
}

}  // namespace

InstanceResult decide_ending(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  const StateGraph graph = check.search().graph(check.product());
  bool some_end = false;
  for (Node node = 0; node < graph.size(); ++node) {
    if (!graph.ending(node)) continue;
    const auto holds =
        claim.form == model::Form::finally ? check.at(*claim.subject, graph, node) : model::Value(1);
    if (holds && !holds->truth()) return InstanceResult::refuted_by(graph.trace_to(node));
    some_end = some_end || holds;
    if (holds && !check.exercised()) check.note_case(NodeStates(graph, node).moment());
  }
  const Cycles cycles(graph);
  if (cycles.any()) return InstanceResult::refuted_by(cycles.lasso());
  if (claim.count) {
    auto trace = play_of_wrong_length(check, graph, PlayLengths(graph, cycles));
    if (trace) return InstanceResult::refuted_by(std::move(*trace));
  }
  // Where windows on arguments leave every state open, a state with no move in them is as near an end as can
  // be.
  for (Node node = 0; node < graph.size() && claim.form == model::Form::terminates; ++node) {
    some_end = some_end || (graph.knowledge(node) == Knowledge::open && graph.edges(node).empty());
  }
  InstanceResult result = check.unrefuted(graph, some_end);
  if (result.kind == InstanceResult::Kind::undecided)
    result.reason.insert(0, "no play that was searched came to an end; ");
  result.notes = test_falling_measure(check, graph);
  return result;
}

InstanceResult decide_strategy(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  if (claim.exactly_when) throw Unsupported("search cannot decide `iff` together with a strategy");
  const StateGraph graph = check.search().graph(check.product());
  if (auto trace = play_to_bad_end(claim, graph)) return InstanceResult::refuted_by(std::move(*trace));

  for (Node node = 0; node < graph.size() && !check.exercised(); ++node) {
    if (graph.ending(node) || (graph.turn(node) == claim.player && !graph.edges(node).empty()))
      check.set_exercised();
  }
  // Never losing is borne out by every move made; winning only by a start whose plays all end.
  bool some_decided = graph.edge_count() > 0 || (graph.size() > 0 && graph.complete());
  if (claim.form == model::Form::wins) {
    const Cycles cycles(graph);
    if (cycles.any()) return InstanceResult::refuted_by(cycles.lasso());
    const PlayLengths lengths(graph, cycles, claim.player);
    if (auto trace = play_of_wrong_length(check, graph, lengths))
      return InstanceResult::refuted_by(std::move(*trace));
    some_decided = false;
    for (Node start = 0; start < graph.start_count(); ++start)
      some_decided = some_decided || lengths.always_ends(start);
  }
  InstanceResult result = check.unrefuted(graph, some_decided);
  result.notes = test_strategy_hints(check, graph);
  return result;
}

}  // namespace pagoda::search
