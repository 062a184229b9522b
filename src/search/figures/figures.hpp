#pragma once

#include "search/figures/plays.hpp"

// The numbers that claims state of a whole graph. A cut-off graph gives only bounds on them.
// These throw Unsupported where an expression cannot be evaluated, and ClaimFault where it faults.
namespace pagoda::search {

struct Figure {
  std::optional<model::Number> at_least = {};
  std::optional<model::Number> at_most = {};
  bool is_absent = false;                    // there certainly is none: see each function
  std::optional<evidence::Trace> play = {};  // the best that was found, or one that shows there is no figure

  std::optional<model::Number> known() const { return at_least == at_most ? at_least : std::nullopt; }
};

// In moves, from each start; absent where play need not end.
class LongestPlays {
 public:
  explicit LongestPlays(const Plays& plays);
  Figure from(Node start) const;
  Figure with_play(Node start) const;

 private:
  const Plays& plays_;
  std::vector<int64_t> longest_;
};

// Over the states; absent if there are none.
Figure greatest_value(const StateGraph& graph, const model::Expr& quantity);
Figure least_value(const StateGraph& graph, const model::Expr& quantity);
// From all starts, to the goal or else to an end; absent if there are infinitely many or, with no goal, if
// one is endless.
Figure number_of_plays(const Plays& plays, bool has_goal);
// From any start; absent if none leads to the goal.
Figure least_cost(const StateGraph& graph, const model::ExprPtr& goal);

}  // namespace pagoda::search
