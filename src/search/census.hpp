#pragma once

#include "evidence/question.hpp"
#include "search/instances.hpp"
#include "search/site.hpp"

namespace pagoda::search {

// What `explore`, `solve` and `graph` share: the instances, and the search of each as far as it goes.
class Census {
 public:
  // Throws InputError if there is no instance, or there are too many.
  Census(const model::SpecPtr& spec, const model::Settings& settings, const Options& options,
         Deadline deadline);

  const std::vector<model::InstancePtr>& instances() const { return instances_.list; }
  // Those that fault before they have a state.
  std::vector<evidence::Exploration> faulty_instances() const;

  // Calls `search` for the given stage and, while that is too small, for larger ones. The
  // last call that returns gives the result.
  evidence::Exploration take(const model::InstancePtr& instance, Stage stage,
                             const std::function<Covered(Site&)>& search);

 private:
  evidence::Finding fault_finding(const evidence::Trace& trace) const;

  evidence::Question well_formed_;
  const Options& options_;
  Deadline deadline_;
  Instances instances_;
  TableCache tables_;
};

}  // namespace pagoda::search
