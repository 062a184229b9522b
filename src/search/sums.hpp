#pragma once

#include "evidence/sums.hpp"
#include "search/searcher.hpp"

// `solve` by sums of games. It adds to what the search of the graph says, or stands in where that is too
// large.
namespace pagoda::search {

// For each instance in the windows, with the first few starts. Empty for a game that is no sum.
std::vector<evidence::Sums> solve_sums(const model::SpecPtr& spec, const model::Settings& settings,
                                       const Options& options, const Deadline& deadline);
evidence::Sums solve_sum(const model::InstancePtr& instance, const model::State& position,
                         const Options& options, const Deadline& deadline);

// Once sums have the answer, the graph would only add counts and distances, so it is given little work.
Deadline deadline_for_graph(const std::vector<evidence::Sums>& sums, const Options& options,
                            const Deadline& deadline);

// These fill in what the search of the graph did not come to.
void complete(std::vector<evidence::Solution>& solutions, const std::vector<evidence::Sums>& sums);
void complete(evidence::SolvedStart& solved, const evidence::Sums& sums);

}  // namespace pagoda::search
