#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "support/deadline.hpp"
#include "support/threads.hpp"

namespace pagoda::cli {

// Keeps the memory account, and is the last resort for the limits. Work stops by itself and says what it has
// found. Should it not, this ends the process with exit code 3, before a limit is passed by more than is
// promised. Files are replaced atomically, so none is left half written.
class Watchdog {
 public:
  explicit Watchdog(bool as_json);
  ~Watchdog();

  // Work that should be over in so many seconds; 0 for no limit. The process is ended only when all such work
  // is late, and so never while it merely waits for its user or its reader.
  class Timed {
   public:
    Timed(Watchdog& watchdog, double seconds);
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;
    ~Timed();

   private:
    Watchdog& watchdog_;
    double end_;
  };

 private:
  void patrol();
  [[noreturn]] void end_process(const std::string& cause) const;

  bool as_json_;
  Stopwatch clock_;
  std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  std::multiset<double> ends_;  // on `clock_`
  Thread thread_;
};

}  // namespace pagoda::cli
