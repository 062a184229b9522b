#include "differential/budget.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace pagoda::differential {

double cpu_seconds_used() {
  double seconds = 0;
  for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  }
  return seconds;
}

CpuBudget::CpuBudget(double seconds)
    : watchdog_([this, end = cpu_seconds_used() + seconds](const std::stop_token& stop) {
        constexpr double shortest_nap = 0.005;
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any woken;
        for (double left = 0; !stop.stop_requested() && (left = end - cpu_seconds_used()) > 0;) {
          woken.wait_for(lock, stop, std::chrono::duration<double>(std::max(left, shortest_nap)),
                         [] { return false; });
        }
        deadline_.cancel();
      }) {}

}  // namespace pagoda::differential
