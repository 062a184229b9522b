#pragma once

namespace pagoda {

// Effort, counted in steps of evaluation, terms built, states and solver steps, and never read from a clock.
// Each kind of step has a fixed price in support/tuning.hpp, at which a unit takes about a microsecond.
// What a computation spends must depend on its input alone: not on threads, caches or addresses.
using Work = double;

// Adds to what this thread has spent. The scheduler may pause the thread here, so hold no lock.
// Throws OutOfTime once an `Enforced` deadline has passed.
void spend(Work work);
Work spent();

// While it lives, nothing that this thread spends counts. For work that varies from run to run, such as
// tasks shared among threads, whose fixed price is spent beforehand.
class Unmetered {
 public:
  Unmetered();
  Unmetered(const Unmetered&) = delete;
  Unmetered& operator=(const Unmetered&) = delete;
  ~Unmetered();
};

}  // namespace pagoda
