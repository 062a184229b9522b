#include "search/solved_game.hpp"

#include <algorithm>
#include <numeric>

namespace pagoda::search {

using model::Outcome;

namespace {

constexpr uint32_t kNever = std::numeric_limits<uint32_t>::max();

}  // namespace

// Works back from the ends of play, in order of distance. What it never labels is neither won nor lost.
class SolvedGame::Retrograde {
 public:
  explicit Retrograde(const StateGraph& graph)
      : graph_(graph), begins_(size_t{graph.size()} + 1), sources_(graph.edge_count()) {
    for (Node node = 0; node < graph.size(); ++node) {
      for (const Edge& edge : graph.edges(node)) ++begins_[edge.target];
    }
    std::partial_sum(begins_.begin(), begins_.end(), begins_.begin());
    for (Node node = 0; node < graph.size(); ++node) {
      for (const Edge& edge : graph.edges(node)) sources_[--begins_[edge.target]] = node;
    }
  }

  // If `hopeful`, whatever is hidden is taken to go the way of the label at hand, as fast as it could.
  // So a label that it does not give is impossible. Otherwise nothing is assumed, and each label is certain.
  Plies solve(bool hopeful) {
    plies_ = {std::vector(graph_.size(), kNever), std::vector(graph_.size(), kNever)};
    queue_.clear();
    std::vector<uint32_t> not_won(graph_.size());
    for (Node node = 0; node < graph_.size(); ++node) {
      not_won[node] = static_cast<uint32_t>(graph_.edges(node).size());
      if (not_won[node] > 0) continue;
      const auto ending = graph_.ending(node);
      for (const Outcome outcome : {Outcome::win, Outcome::loss}) {
        if (ending ? *ending == outcome : hopeful) label(node, outcome, 0);
      }
    }
    for (Node node = 0; hopeful && node < graph_.size(); ++node) {
      if (graph_.knowledge(node) == Knowledge::open) label(node, Outcome::win, 1);
    }
    for (size_t next = 0; next < queue_.size(); ++next) {
      const auto [node, outcome] = queue_[next];
      const uint32_t plies = plies_of(node, outcome) + 1;
      for (uint64_t i = begins_[node]; i < begins_[size_t{node} + 1]; ++i) {
        const Node source = sources_[i];
        if (outcome == Outcome::loss) {
          label(source, Outcome::win, plies);
        } else if (--not_won[source] == 0 && (hopeful || graph_.knowledge(source) == Knowledge::complete)) {
          label(source, Outcome::loss, plies);
        }
      }
    }
    return std::move(plies_);
  }

 private:
  uint32_t& plies_of(Node node, Outcome outcome) {
    return (outcome == Outcome::win ? plies_.to_win : plies_.to_loss)[node];
  }

  void label(Node node, Outcome outcome, uint32_t plies) {
    if (plies_of(node, outcome) != kNever) return;
    plies_of(node, outcome) = plies;
    queue_.emplace_back(node, outcome);
  }

  const StateGraph& graph_;
  std::vector<uint64_t> begins_;
  std::vector<Node> sources_;
  std::vector<std::pair<Node, Outcome>> queue_;
  Plies plies_;
};

std::optional<uint64_t> SolvedGame::Plies::to(Node node, Outcome outcome) const {
  const uint32_t plies = (outcome == Outcome::win ? to_win : to_loss)[node];
  return plies == kNever ? std::nullopt : std::optional<uint64_t>(plies);
}

SolvedGame::SolvedGame(const StateGraph& graph) : graph_(graph) {
  Retrograde retrograde(graph);
  certain_ = retrograde.solve(false);
  for (Node node = 0; node < graph.size() && !possible_; ++node) {
    if (graph.knowledge(node) != Knowledge::complete) possible_ = retrograde.solve(true);
  }
}

std::optional<uint64_t> SolvedGame::at_most(Node node, Outcome outcome) const {
  return certain_.to(node, outcome);
}

std::optional<uint64_t> SolvedGame::at_least(Node node, Outcome outcome) const {
  return (possible_ ? *possible_ : certain_).to(node, outcome);
}

std::optional<Outcome> SolvedGame::outcome(Node node) const {
  if (at_most(node, Outcome::win)) return Outcome::win;
  if (at_most(node, Outcome::loss)) return Outcome::loss;
  if (at_least(node, Outcome::win) || at_least(node, Outcome::loss)) return std::nullopt;
  return Outcome::draw;
}

std::optional<uint64_t> SolvedGame::distance(Node node) const {
  for (const Outcome outcome : {Outcome::win, Outcome::loss}) {
    const auto plies = at_most(node, outcome);
    if (plies && plies == at_least(node, outcome)) return plies;
  }
  return std::nullopt;
}

std::vector<Edge> SolvedGame::best_moves(Node node) const {
  const auto value = outcome(node);
  std::vector<Edge> moves;
  for (const Edge& edge : graph_.edges(node)) {
    const auto reply = outcome(edge.target);
    if (value == Outcome::win ? reply == Outcome::loss : value == Outcome::loss || reply != Outcome::win) {
      moves.push_back(edge);
    }
  }
  std::stable_sort(moves.begin(), moves.end(), [&](const Edge& a, const Edge& b) {
    if (value == Outcome::win) return at_most(a.target, Outcome::loss) < at_most(b.target, Outcome::loss);
    return at_most(a.target, Outcome::win) > at_most(b.target, Outcome::win);
  });
  return moves;
}

bool has_grundy_values(const model::Spec& spec) {
  return spec.players && spec.impartial && spec.end_rules.empty() &&
         std::all_of(spec.stuck_rules.begin(), spec.stuck_rules.end(),
                     [](const model::StuckRule& rule) { return rule.outcome == Outcome::loss; });
}

std::vector<std::optional<uint32_t>> grundy_values(const StateGraph& graph) {
  return grundy_values(graph, Cycles(graph));
}

std::vector<std::optional<uint32_t>> grundy_values(const StateGraph& graph, const Cycles& cycles) {
  std::vector<std::optional<uint32_t>> values(graph.size());
  std::vector<bool> taken;
  for (const Node node : cycles.ends_first()) {
    const auto edges = graph.edges(node);
    bool known = graph.knowledge(node) == Knowledge::complete;
    taken.assign(edges.size() + 1, false);
    for (const Edge& edge : edges) {
      const auto& value = values[edge.target];
      known = known && value;
      if (value && *value < taken.size()) taken[*value] = true;
    }
    if (known)
      values[node] = static_cast<uint32_t>(std::find(taken.begin(), taken.end(), false) - taken.begin());
  }
  return values;
}

}  // namespace pagoda::search
