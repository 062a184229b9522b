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

}  // namespace pagoda::search
