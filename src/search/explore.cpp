#include "search/census.hpp"
#include "search/commands.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kFirstExploredStates = 32'768;

Covered count_states(Site& site) {
  Covered covered;
  site.run([&] { covered = site.covered(site.graph({})); },
           [&] {
             covered = Site::covered(
                 native::explore(site.compiled_request({}), site.compiled_options(true), site.deadline()));
             return true;
           });
  return covered;
}

}  // namespace

std::vector<evidence::Exploration> explore(const model::SpecPtr& spec, const model::Settings& settings,
                                           std::optional<uint64_t> depth, const Options& options,
                                           const Deadline& deadline) {
  Census census(spec, settings, options, deadline);
  std::vector<evidence::Exploration> results = census.faulty_instances();
  for (const model::InstancePtr& instance : census.instances()) {
    results.push_back(census.take(instance, {kFirstExploredStates, depth.value_or(kNoLimit)}, count_states));
    if (deadline.expired() && results.back().hit_limit) break;
  }
  return results;
}

}  // namespace pagoda::search
