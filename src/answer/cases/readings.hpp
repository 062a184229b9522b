#pragma once

#include "answer/cases/cases.hpp"
#include "search/graph/state_graph.hpp"

// The ways to find the cases of one instance. Each gives `is_whole` if it has a certain value for all that it
// was asked about.
namespace pagoda::answer {

// graphs.cpp

search::Product product_for(const model::Spec& spec, const model::Claim& claim);
// A value that the rest of the graph might change is marked as presumed.
Cases read_graph(const model::Claim& claim, const search::StateGraph& graph);
// By the search of claims, which generates code. It has nothing for most forms.
Cases read_by_search(const evidence::Question& question, const model::InstancePtr& instance,
                     const search::Options& options, const Deadline& deadline);

// charts.cpp

bool is_read_from_a_chart(const model::Spec& spec, const model::Claim& claim);
// By generated code. It has nothing unless the instance is searched to the end, and has an answer.
Cases read_chart(const model::Claim& claim, const model::InstancePtr& instance,
                 const search::Options& options, const Deadline& deadline);

// routes.cpp

// The length or the cost of a shortest play, with no graph. It has nothing for other questions.
Cases read_route(const model::Claim& claim, const model::InstancePtr& instance,
                 const search::Options& options, const Deadline& deadline);

// plays.cpp

// If the question has an answer, any one play shows it.
bool is_read_from_a_play(const model::Claim& claim);
// `known` is a play from the start, or null.
Cases read_plays(const model::Claim& claim, model::Interpreter& rules, const model::State& start,
                 const evidence::Trace* known);

// starts.cpp

struct StartList {
  std::vector<model::State> states;
  bool is_whole = false;
};
bool has_free_start(const model::Spec& spec);
// For a spec with no windows: one whose windows, as they widen, let the starts in from the smallest up.
model::SpecPtr with_least_windows(const model::SpecPtr& spec);
// About `wanted` that satisfy `from`, the smallest first. The instance is of such a spec.
StartList small_starts(const model::InstancePtr& instance, const model::ExprPtr& from, size_t wanted,
                       Work work, const Deadline& deadline);

// sums.cpp

// Who wins from every start of these instances, which have no windows, or nothing unless the game is a sum of
// parts. No smaller cases could stand in, so it takes the work that it needs.
Cases read_by_sums(const model::Claim& claim, const std::vector<model::InstancePtr>& instances,
                   const Effort& effort);

// pruning.cpp

bool is_read_by_pruning(const model::Claim& claim, const search::Options& options);
// Who wins from the starts, how soon or by how much. It has nothing unless it settles them all.
Cases read_by_pruning(const model::Claim& claim, const model::InstancePtr& instance, const StartList& starts,
                      const search::Options& options, const Deadline& deadline);

// ", with N = 3", or nothing if there are no parameters.
std::string in_instance(const model::Instance& instance);

}  // namespace pagoda::answer
