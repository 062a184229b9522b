#pragma once

#include "search/claims/claim_search.hpp"

namespace pagoda::search {

// What `explore`, `solve` and `graph` share: the instances, and the search of each as far as it goes.
class Explorer {
 public:
  using Attempt = std::function<Covered(InstanceSearch&)>;

  // Throws InputError if there is no instance, or there are too many.
  Explorer(const model::SpecPtr& spec, const model::Settings& settings, const Options& options,
           Deadline deadline);

  const std::vector<model::InstancePtr>& instances() const { return instances_.list; }
  // Those that fault before they have a state.
  std::vector<evidence::Exploration> faulty_instances() const;

  // Calls `attempt` for the given stage and, while that is too small, for larger ones. The
  // last call that returns gives the result.
  evidence::Exploration take(const model::InstancePtr& instance, Stage stage, const Attempt& attempt);

 private:
  evidence::Finding confirmed_fault(const evidence::Trace& trace) const;

  evidence::Question well_formed_;
  SearchContext context_;
  Deadline deadline_;
  Instances instances_;
};

}  // namespace pagoda::search
