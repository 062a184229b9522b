#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <vector>

namespace pagoda {

// Ends all deadlines at once. Safe to call from a signal handler.
void interrupt();
bool interrupted();

// When long work must stop. Copies share their cancellation, and are safe to use from several threads.
class Deadline {
 public:
  Deadline() = default;                   // never, but for an interrupt
  static Deadline after(double seconds);  // 0 means never

  // Ends with this one, or sooner.
  Deadline within(double seconds) const;
  Deadline cancellable() const;
  void cancel() const;  // ends the nearest `cancellable()` and all that was made from it

  bool expired() const;
  void enforce() const;         // throws OutOfTime if expired
  double seconds_left() const;  // infinite if there is no end

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point end_ = Clock::time_point::max();
  std::vector<std::shared_ptr<std::atomic<bool>>> cancellations_;
};

class Stopwatch {
 public:
  double seconds() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace pagoda
