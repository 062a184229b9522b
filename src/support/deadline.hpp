#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "support/work.hpp"

namespace pagoda {

// Ends all deadlines at once. Safe to call from a signal handler.
void interrupt();
bool interrupted();
// Ends the deadlines that `after` has made so far, and no later one.
void stop_for_memory();

// When long work must stop. The clock, an interrupt or a lack of memory ends a whole run. Anything that
// steers a run is counted in work, so that it comes out the same on any machine.
// Copies share their cancellation, and are safe to use from several threads.
class Deadline {
 public:
  enum class Cause { none, work, time, memory, interrupt };

  Deadline() = default;                   // never, but for an interrupt
  static Deadline after(double seconds);  // 0 means never

  // Each of these ends with this one, or sooner.
  Deadline limited_to(Work work) const;  // that the calling thread spends from now on
  Deadline within(double seconds) const;
  Deadline cancellable() const;
  void cancel() const;                   // ends the nearest `cancellable()` and all that was made from it
  Deadline later(double seconds) const;  // by the clock, and with no other limit

  Cause cause() const;  // `work` only if nothing else has ended it
  bool expired() const { return cause() != Cause::none; }
  bool ended_the_run() const { return cause() > Cause::work; }
  std::string why() const;  // "time ran out", and so on
  void enforce() const;     // throws OutOfTime if expired

  // Infinite if there is no such limit.
  Work work_left() const;
  double seconds_left() const;

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point end_ = Clock::time_point::max();
  std::vector<std::shared_ptr<std::atomic<bool>>> cancellations_;
  std::shared_ptr<const std::atomic<Work>> spent_;
  Work most_spent_ = std::numeric_limits<Work>::infinity();
  uint64_t memory_stops_ = std::numeric_limits<uint64_t>::max();
};

// While it lives, `spend` on this thread enforces the deadline. So code that is handed none ends too.
class Enforced {
 public:
  explicit Enforced(Deadline deadline);
  Enforced(const Enforced&) = delete;
  Enforced& operator=(const Enforced&) = delete;
  ~Enforced();

 private:
  Deadline deadline_;
  const Deadline* outer_;
};

class Stopwatch {
 public:
  double seconds() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace pagoda
