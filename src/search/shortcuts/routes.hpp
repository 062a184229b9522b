#pragma once

#include "route/route.hpp"
#include "search/claims/claim_check.hpp"

// The shortcuts for claims about a play to a goal.
namespace pagoda::search {

inline constexpr std::string_view kLongPlay = "best-first search";

// `reachable P after K moves` and `reachable P at cost K`.
bool asks_for_shortest_play(const model::Spec& spec, const model::Claim& claim);
InstanceResult decide_by_shortest_play(ClaimCheck& check);

// Any other claim that one play is expected to settle.
bool asks_for_any_play(const model::Spec& spec, const model::Claim& claim);
InstanceResult decide_by_long_play(ClaimCheck& check);

// For both: the largest instance has compact states, and a search could give the verdict that is expected.
bool is_worth_routing(const evidence::Question& question);

// `well_formed` of a puzzle, by the counts and the pairs of values that its moves keep.
bool asks_if_puzzle_faults(const model::Spec& spec, const model::Claim& claim);
InstanceResult decide_by_move_invariants(ClaimCheck& check);

// A cheapest play from the instance's starts, for a question that has no claim yet. None if the method
// declines, or there is no such play. Throws OutOfTime.
std::optional<route::Route> shortest_play(const model::InstancePtr& instance, const model::ExprPtr& goal,
                                          bool with_costs, const Options& options, const Deadline& deadline);
// Whether the puzzle seems to have far more states than any graph could hold.
bool is_vast(const model::InstancePtr& instance, const Options& options, const Deadline& deadline);

}  // namespace pagoda::search
