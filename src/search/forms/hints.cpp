#include "search/forms/hints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "replay/blame.hpp"
#include "replay/playback.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::search {
namespace {

// Hints are only advice, and not worth more time than this takes.
constexpr size_t kMostEdgesForHints = 2'000'000;

// The hints' values at the nodes of a graph. Its methods throw Fault and Unsupported.
class HintReader {
 public:
  HintReader(ClaimCheck& check, const StateGraph& graph)
      : check_(check), graph_(graph), hints_(check.claim().hints), measures_(graph.size()) {}

  // The graph tells apart all that the hints read.
  bool can_read() const {
    model::Reads reads = model::reads_of(check_.spec(), hints_.keeping);
    for (const auto& part : hints_.measure) reads.merge(model::reads_of(check_.spec(), part));
    const Product& product = graph_.product();
    const bool has_turn = !check_.spec().impartial || product.turn || product.strategy != nullptr;
    return (hints_.keeping || !hints_.measure.empty()) && graph_.edge_count() <= kMostEdgesForHints &&
           (has_turn || !reads.turn) && (product.start || !reads.start);
  }

  bool keeps(Node node) {
    last_read_ = node;
    return check_.search().interpreter().holds(hints_.keeping, NodeStates(graph_, node).moment());
  }

  // A missing measure always falls.
  bool falls(Node from, Node to) {
    if (hints_.measure.empty()) return true;
    const model::Values& before = measure(from);
    const model::Values& after = measure(to);
    const auto [higher, lower] = std::mismatch(before.begin(), before.end(), after.begin());
    return higher != before.end() && *lower < *higher && higher->number() >= 0;
  }

  evidence::Note keeping_fails(evidence::Trace trace, Node node) {
    const std::string part =
        replay::blame(check_.search().interpreter(), *hints_.keeping, NodeStates(graph_, node).moment());
    return failure("`keeping` fails at the end of this play: " + part, std::move(trace));
  }

  evidence::Note measure_fails(evidence::Trace trace, Node from, Node to, const std::string& over) {
    return failure(
        fmt::format(
            "`by` fails: over {} the measure goes from {} to {}, but it must fall and not be negative", over,
            measure_text(from), measure_text(to)),
        std::move(trace));
  }

  static evidence::Note failure(std::string message, evidence::Trace trace) {
    return {evidence::Note::Kind::hint_failed, "the hint " + std::move(message), std::move(trace)};
  }

  Notes guarded(const std::function<std::optional<evidence::Note>()>& test) {
    try {
      auto note = can_read() ? test() : std::nullopt;
      return note ? Notes{std::move(*note)} : Notes{};
    } catch (const model::Fault& fault) {
      return {failure("faults: " + replay::describe_fault(fault), graph_.trace_to(last_read_))};
    } catch (const Unsupported&) {
      return {};
    }
  }

 private:
  const model::Values& measure(Node node) {
    if (!measures_[node].empty()) return measures_[node];
    last_read_ = node;
    const NodeStates states(graph_, node);
    for (const auto& part : hints_.measure) {
      measures_[node].push_back(check_.search().interpreter().evaluate(*part, states.moment()));
    }
    return measures_[node];
  }

  std::string measure_text(Node node) {
    std::string text;
    for (const model::Value& part : measure(node))
      text += (text.empty() ? "" : ", ") + part.number().display();
    return hints_.measure.size() == 1 ? text : "(" + text + ")";
  }

  ClaimCheck& check_;
  const StateGraph& graph_;
  const model::Hints& hints_;
  std::vector<model::Values> measures_;
  Node last_read_ = 0;
};

std::optional<evidence::Note> first_move_that_does_not_lower(HintReader& reader, const StateGraph& graph) {
  for (Node node = 0; node < graph.size(); ++node) {
    for (const Edge& edge : graph.edges(node)) {
      if (reader.falls(node, edge.target)) continue;
      return reader.measure_fails(graph.trace_to(node, {edge}), node, edge.target, "the last move");
    }
  }
  return std::nullopt;
}

bool game_goes_on(const StateGraph& graph, Node node) { return !graph.edges(node).empty(); }

std::optional<evidence::Note> follow_strategy(HintReader& reader, const StateGraph& graph, size_t player) {
  for (Node node = 0; node < graph.size(); ++node) {
    if (graph.turn(node) == player || !game_goes_on(graph, node)) continue;
    if (!reader.keeps(node)) return reader.keeping_fails(graph.trace_to(node), node);
    for (const Edge& move : graph.edges(node)) {
      for (const Edge& reply : graph.edges(move.target)) {
        if (!game_goes_on(graph, reply.target) || reader.falls(node, reply.target)) continue;
        return reader.measure_fails(graph.trace_to(node, {move, reply}), node, reply.target,
                                    "the last two moves");
      }
    }
  }
  return std::nullopt;
}

// With no strategy, the player is to answer with any move that restores `keeping` and lowers the measure.
class ImpliedStrategy {
 public:
  ImpliedStrategy(HintReader& reader, const StateGraph& graph, const model::Claim& claim)
      : reader_(reader), graph_(graph), player_(claim.player), queued_(graph.size()) {}

  std::optional<evidence::Note> follow() {
    for (Node start = 0; start < graph_.start_count(); ++start) {
      if (player_ == 0 && !answer(start, std::nullopt)) return no_answer(start, nullptr);
      if (player_ == 0 || !game_goes_on(graph_, start)) continue;
      if (!reader_.keeps(start)) return reader_.keeping_fails(graph_.trace_to(start), start);
      enqueue(start);
    }
    for (size_t next = 0; next < queue_.size(); ++next) {
      const Node node = queue_[next];
      for (const Edge& move : graph_.edges(node)) {
        if (!answer(move.target, node)) return no_answer(node, &move);
      }
    }
    return std::nullopt;
  }

 private:
  void enqueue(Node node) {
    if (!queued_[node]) queue_.push_back(node);
    queued_[node] = true;
  }

  // False only if the player certainly has no fitting move at `node`.
  bool answer(Node node, std::optional<Node> before) {
    if (graph_.knowledge(node) != Knowledge::complete || !game_goes_on(graph_, node)) return true;
    for (const Edge& reply : graph_.edges(node)) {
      const auto ending = graph_.ending(reply.target);
      if (ending && across(reply, *ending) == model::Outcome::loss) continue;
      if (!game_goes_on(graph_, reply.target)) return true;
      if (!reader_.keeps(reply.target) || (before && !reader_.falls(*before, reply.target))) continue;
      enqueue(reply.target);
      return true;
    }
    return false;
  }

  evidence::Note no_answer(Node node, const Edge* move) const {
    return HintReader::failure(
        fmt::format("fails at the end of this play: no move wins, or gives `keeping`{}",
                    move ? " with a lower measure" : ""),
        move ? graph_.trace_to(node, {*move}) : graph_.trace_to(node));
  }

  HintReader& reader_;
  const StateGraph& graph_;
  size_t player_;
  std::vector<bool> queued_;
  std::vector<Node> queue_;
};

}  // namespace

Notes test_falling_measure(ClaimCheck& check, const StateGraph& graph) {
  if (check.claim().hints.measure.empty()) return {};
  HintReader reader(check, graph);
  return reader.guarded([&] { return first_move_that_does_not_lower(reader, graph); });
}

Notes test_losing_measure(ClaimCheck& check, const StateGraph& graph, const std::vector<bool>& lost) {
  if (check.claim().hints.measure.empty()) return {};
  HintReader reader(check, graph);
  return reader.guarded([&]() -> std::optional<evidence::Note> {
    if (!first_move_that_does_not_lower(reader, graph)) return std::nullopt;
    for (Node node = 0; node < graph.size(); ++node) {
      for (const Edge& move : lost[node] ? graph.edges(node) : std::span<const Edge>{}) {
        const auto replies = graph.edges(move.target);
        const auto lowers = [&](const Edge& reply) {
          return lost[reply.target] && reader.falls(node, reply.target);
        };
        if (graph.knowledge(move.target) != Knowledge::complete || replies.empty() ||
            std::any_of(replies.begin(), replies.end(), lowers)) {
          continue;
        }
        return HintReader::failure(
            "`by` fails: no winning reply to the last move takes the measure below what it was before that "
            "move",
            graph.trace_to(node, {move}));
      }
    }
    return std::nullopt;
  });
}

Notes test_strategy_hints(ClaimCheck& check, const StateGraph& graph) {
  const model::Claim& claim = check.claim();
  if (!claim.hints.keeping && (claim.hints.measure.empty() || !claim.strategy)) return {};
  if (claim.exactly_when) return {};
  HintReader reader(check, graph);
  return reader.guarded([&] {
    return claim.strategy ? follow_strategy(reader, graph, claim.player)
                          : ImpliedStrategy(reader, graph, claim).follow();
  });
}

}  // namespace pagoda::search
