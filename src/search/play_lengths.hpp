#pragma once

#include "search/cycles.hpp"

namespace pagoda::search {

// How long play can last from each node of a graph with no cycle. It counts the moves of one player, or
// of both if none is given.
class PlayLengths {
 public:
  PlayLengths(const StateGraph& graph, const Cycles& cycles, std::optional<size_t> player = {});

  uint32_t longest(Node node) const { return lengths_[node].longest; }
  // To an end of the game; none if no end is known.
  std::optional<uint32_t> shortest(Node node) const;
  // Every play that the graph has from here comes to an end of the game.
  bool always_ends(Node node) const { return lengths_[node].always_ends; }

  evidence::Trace longest_play(Node start, uint64_t most) const;  // cut short after `most` counted moves
  evidence::Trace shortest_play(Node start) const;

 private:
  struct Lengths {
    uint32_t longest = 0;
    uint32_t shortest = std::numeric_limits<uint32_t>::max();
    bool always_ends = false;
  };
  uint32_t cost(Node node) const { return !player_ || graph_.turn(node) == *player_ ? 1 : 0; }

  const StateGraph& graph_;
  std::optional<size_t> player_;
  std::vector<Lengths> lengths_;
};

}  // namespace pagoda::search
