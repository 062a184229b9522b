#include "support/deadline.hpp"

#include <algorithm>
#include <limits>

#include "support/errors.hpp"

namespace pagoda {
namespace {
std::atomic<bool> interrupt_seen{false};
}  // namespace

void interrupt() { interrupt_seen = true; }
bool interrupted() { return interrupt_seen.load(std::memory_order_relaxed); }

Deadline Deadline::after(double seconds) { return seconds > 0 ? Deadline().within(seconds) : Deadline(); }

Deadline Deadline::within(double seconds) const {
  constexpr double kLongestOnTheClock = 1e9;
  Deadline result = *this;
  if (seconds < kLongestOnTheClock) {
    const auto span = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    result.end_ = std::min(end_, Clock::now() + span);
  }
  return result;
}

Deadline Deadline::cancellable() const {
  Deadline result = *this;
  result.cancellations_.push_back(std::make_shared<std::atomic<bool>>(false));
  return result;
}

void Deadline::cancel() const {
  if (!cancellations_.empty()) *cancellations_.back() = true;
}

bool Deadline::expired() const {
  const auto is_set = [](const auto& flag) { return flag->load(std::memory_order_relaxed); };
  return interrupted() || std::any_of(cancellations_.begin(), cancellations_.end(), is_set) ||
         (end_ != Clock::time_point::max() && Clock::now() >= end_);
}

void Deadline::enforce() const {
  if (expired()) throw OutOfTime();
}

double Deadline::seconds_left() const {
  if (expired()) return 0;
  if (end_ == Clock::time_point::max()) return std::numeric_limits<double>::infinity();
  return std::max(0.0, std::chrono::duration<double>(end_ - Clock::now()).count());
}

double Stopwatch::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace pagoda
