#pragma once

#include "support/deadline.hpp"
#include "support/tuning.hpp"

// How long a report may spend on what no verdict needs.
namespace pagoda::report {

// For one example, picture or argument.
Deadline illustration_limit(Work work = tuning::kIllustration);

// While it lives, each `illustration_limit` of this thread ends with the deadline at the latest.
class Patience {
 public:
  explicit Patience(Deadline deadline);
  Patience(const Patience&) = delete;
  Patience& operator=(const Patience&) = delete;
  ~Patience();

 private:
  Deadline outer_;
};

}  // namespace pagoda::report
