#include "support/meter.hpp"

#include <cmath>
#include <utility>

namespace pagoda {

Meter& Meter::of_this_thread() {
  thread_local Meter meter;
  return meter;
}

void spend(Work work) {
  constexpr Work kBetweenChecks = 500;
  Meter& meter = Meter::of_this_thread();
  if (meter.unmetered == 0) {
    const Work total =
        meter.spent->load(std::memory_order_relaxed) + std::ceil(work);  // whole units add up exactly
    meter.spent->store(total, std::memory_order_relaxed);
    if (total >= meter.granted) {
      meter.granted = meter.await_grant();
      meter.until_check = 0;
    }
  }
  meter.until_check -= work;
  if (meter.until_check > 0) return;
  if (meter.enforced != nullptr) meter.enforced->enforce();
  meter.until_check = kBetweenChecks;
}

Work spent() { return Meter::of_this_thread().spent->load(std::memory_order_relaxed); }

Unmetered::Unmetered() { ++Meter::of_this_thread().unmetered; }
Unmetered::~Unmetered() { --Meter::of_this_thread().unmetered; }

Enforced::Enforced(Deadline deadline)
    : deadline_(std::move(deadline)), outer_(std::exchange(Meter::of_this_thread().enforced, &deadline_)) {}
Enforced::~Enforced() { Meter::of_this_thread().enforced = outer_; }

}  // namespace pagoda
