#include "cli/watchdog.hpp"

#include <algorithm>
#include <cmath>

#include "report/report.hpp"
#include "support/descriptor.hpp"
#include "support/memory.hpp"
#include "support/process.hpp"

namespace pagoda::cli {
namespace {

constexpr double kMostSecondsLate = 0.8;
constexpr double kMemoryToRelieve = 1.05;  // times the limit; a search stops by itself at the limit
constexpr double kMostMemory = 1.2;
constexpr double kFastestBytesASecond = 4e9;

}  // namespace

Watchdog::Watchdog(bool as_json) : as_json_(as_json), thread_([this] { patrol(); }) {}

Watchdog::~Watchdog() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  closing_.notify_one();
}

Watchdog::Timed::Timed(Watchdog& watchdog, double seconds)
    : watchdog_(watchdog), end_(seconds > 0 ? watchdog.clock_.seconds() + seconds : HUGE_VAL) {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.ends_.insert(end_);
}

Watchdog::Timed::~Timed() {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.ends_.erase(watchdog_.ends_.find(end_));
}

void Watchdog::patrol() {
  const auto limit = static_cast<double>(memory_limit());
  Stopwatch since_interrupt;
  for (std::unique_lock lock(mutex_); !closed_;) {
    if (!interrupted()) since_interrupt = {};
    if (since_interrupt.seconds() > kMostSecondsLate) end_process("interrupted");
    if (!ends_.empty() && clock_.seconds() > *ends_.rbegin() + kMostSecondsLate) end_process("time ran out");
    const auto used = static_cast<double>(memory_in_use());
    if (used > kMemoryToRelieve * limit && !relieve_memory() && used > kMostMemory * limit)
      end_process("memory ran out");
    closing_.wait_for(
        lock, std::chrono::duration<double>(std::clamp((limit - used) / kFastestBytesASecond, 0.002, 0.05)));
  }
}

void Watchdog::end_process(const std::string& cause) const {
  interrupt();
  kill_children();
  write_all(STDERR_FILENO, report::error_text({{}, cause}, {}));
  if (as_json_) write_all(STDOUT_FILENO, report::errors_json({{{}, cause}}));
  ::_exit(evidence::exit_code(evidence::Standing::weaker));
}

}  // namespace pagoda::cli
