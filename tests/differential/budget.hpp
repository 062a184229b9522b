#pragma once

#include <thread>

#include "support/deadline.hpp"

namespace pagoda::differential {

// Of this process and of the children that have ended.
double cpu_seconds_used();

// A deadline in CPU time, so that a loaded machine gets as far as an idle one.
class CpuBudget {
 public:
  explicit CpuBudget(double seconds);
  const Deadline& deadline() const { return deadline_; }

 private:
  Deadline deadline_ = Deadline().cancellable();
  std::jthread watchdog_;
};

}  // namespace pagoda::differential
