#pragma once

#include "search/claims/claim_search.hpp"

namespace pagoda::search {

// The reduction in the record of an instance that one play settles.
inline constexpr std::string_view kOnePlay = "one play";

// What a play to the goal of `always`, `never` or `reachable` shows, by replay alone.
InstanceResult result_of_witness(const evidence::Question& question, evidence::Trace trace);

// Widens the windows of parameters and states, a little with much effort and a lot with little, and tries
// depth-first searches, until something turns up or the effort is spent.
evidence::Finding hunt_beyond_windows(SearchContext& context, const evidence::Question& question,
                                      const Deadline& deadline);

// The search for one long play to a goal, where breadth-first search would drown. It may miss a play, and
// the one that it finds need not be the shortest; replay judges it.
struct WitnessRequest {
  const evidence::Question& question;
  model::InstancePtr instance;
  bool wanted = true;  // what the claim's subject is to be
  int64_t widening = 0;
  uint64_t effort = 0;  // about how many states to try
  size_t memory_bytes = SIZE_MAX;
};

// Throws OutOfTime at an `Enforced` deadline.
std::optional<evidence::Trace> find_witness(const WitnessRequest& request);

}  // namespace pagoda::search
