#include "support/meter.hpp"

#include <cmath>
#include <utility>

namespace pagoda {

Meter& Meter::of_this_thread() {
  thread_local Meter meter;
  return meter;
}

// A limit in work is enforced at once, so that where it strikes depends on nothing else. The clock is dearer
// to read.
void spend(Work work) {
  constexpr Work kBetweenChecks = 500;
  Meter& meter = Meter::of_this_thread();
  work = std::ceil(work);  // whole units add up exactly
  if (meter.unmetered == 0) {
    const Work total = meter.spent->load(std::memory_order_relaxed) + work;
    meter.spent->store(total, std::memory_order_relaxed);
    if (total >= meter.granted) {
      meter.granted = meter.await_grant();
      meter.until_check = 0;
    }
    if (meter.enforced != nullptr && meter.enforced->work_left() <= 0) meter.enforced->enforce();
  }
  meter.until_check -= work;
  if (meter.until_check > 0) return;
  if (meter.enforced != nullptr && meter.enforced->ended_the_run()) meter.enforced->enforce();
  meter.until_check = kBetweenChecks;
}

Work spent() { return Meter::of_this_thread().spent->load(std::memory_order_relaxed); }

Unmetered::Unmetered() { ++Meter::of_this_thread().unmetered; }
Unmetered::~Unmetered() { --Meter::of_this_thread().unmetered; }

Enforced::Enforced(Deadline deadline)
    : deadline_(std::move(deadline)), outer_(std::exchange(Meter::of_this_thread().enforced, &deadline_)) {}
Enforced::~Enforced() { Meter::of_this_thread().enforced = outer_; }

}  // namespace pagoda
