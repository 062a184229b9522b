#include "search/shortcuts/routes.hpp"

#include "answer/cases/readings.hpp"

namespace pagoda::answer {

Cases read_route(const model::Claim& claim, const model::InstancePtr& instance,
                 const search::Options& options, const Deadline& deadline) {
  if (!search::asks_for_shortest_play(*instance->spec, claim)) return {};
  const std::optional<route::Route> found =
      search::shortest_play(instance, claim.subject, claim.form == Form::cheapest, options, deadline);
  if (!found) return {};
  return {{{instance, {}, {static_cast<int64_t>(found->cost)}}}, true};
}

}  // namespace pagoda::answer
