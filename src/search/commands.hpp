#pragma once

#include <ostream>

#include "search/searcher.hpp"

// The searches that users ask for by name. Each gives one result for each instance in the windows.
namespace pagoda::search {

std::vector<evidence::Exploration> explore(const model::SpecPtr& spec, const model::Settings& settings,
                                           std::optional<uint64_t> depth, const Options& options,
                                           const Deadline& deadline);

// An instance with more than `most_positions` states lists only that many.
std::vector<evidence::Solution> solve(const model::SpecPtr& spec, const model::Settings& settings,
                                      size_t most_positions, const Options& options,
                                      const Deadline& deadline);

enum class GraphFormat { dot, graphml, json };
std::vector<evidence::Exploration> write_graph(std::ostream& out, GraphFormat format,
                                               const model::SpecPtr& spec, const model::Settings& settings,
                                               std::optional<uint64_t> depth, const Options& options,
                                               const Deadline& deadline);

}  // namespace pagoda::search
