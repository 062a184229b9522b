#include "support/deadline.hpp"

#include <algorithm>
#include <cmath>

#include "support/errors.hpp"
#include "support/meter.hpp"

namespace pagoda {
namespace {

constexpr double kLongestOnTheClock = 1e9;

std::atomic<bool> interrupt_seen{false};
std::atomic<uint64_t> memory_stops{0};

std::chrono::steady_clock::duration span_of(double seconds) {
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(
      std::chrono::duration<double>(seconds));
}

}  // namespace

void interrupt() { interrupt_seen = true; }
bool interrupted() { return interrupt_seen.load(std::memory_order_relaxed); }
void stop_for_memory() { ++memory_stops; }

Deadline Deadline::after(double seconds) {
  Deadline result;
  result.memory_stops_ = memory_stops;
  return seconds > 0 ? result.within(seconds) : result;
}

Deadline Deadline::limited_to(Work work) const {
  Deadline result = *this;
  result.spent_ = Meter::of_this_thread().spent;
  result.most_spent_ = spent() + std::floor(work);
  if (spent_ == result.spent_) result.most_spent_ = std::min(result.most_spent_, most_spent_);
  return result;
}

Deadline Deadline::within(double seconds) const {
  Deadline result = *this;
  if (seconds < kLongestOnTheClock) result.end_ = std::min(end_, Clock::now() + span_of(seconds));
  return result;
}

Deadline Deadline::later(double seconds) const {
  Deadline result = after(0);
  if (end_ != Clock::time_point::max()) result.end_ = end_ + span_of(seconds);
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

Deadline::Cause Deadline::cause() const {
  const auto is_set = [](const auto& flag) { return flag->load(std::memory_order_relaxed); };
  if (interrupted()) return Cause::interrupt;
  if (memory_stops.load(std::memory_order_relaxed) > memory_stops_) return Cause::memory;
  if (std::any_of(cancellations_.begin(), cancellations_.end(), is_set) ||
      (end_ != Clock::time_point::max() && Clock::now() >= end_)) {
    return Cause::time;
  }
  return work_left() > 0 ? Cause::none : Cause::work;
}

std::string Deadline::why() const {
  switch (cause()) {
    case Cause::interrupt: return "it was interrupted";
    case Cause::memory: return "memory ran out";
    case Cause::time: return "time ran out";
    case Cause::work:
    case Cause::none: break;
  }
  return "it takes more work than it was given";
}

void Deadline::enforce() const {
  if (expired()) throw OutOfTime(why());
}

Work Deadline::work_left() const {
  return spent_ ? std::max(0.0, most_spent_ - spent_->load(std::memory_order_relaxed)) : most_spent_;
}

double Deadline::seconds_left() const {
  if (end_ == Clock::time_point::max()) return std::numeric_limits<double>::infinity();
  return std::max(0.0, std::chrono::duration<double>(end_ - Clock::now()).count());
}

double Stopwatch::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace pagoda
