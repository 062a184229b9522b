#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>

#include "support/threads.hpp"
#include "support/work.hpp"

namespace pagoda {

// A computation that runs only as far as it has been granted work, and then waits inside `spend` for more.
// It cannot tell that it waited, so its result does not depend on how the grants were cut.
class Job {
 public:
  // `on_rest` is called, on the job's thread, each time that it pauses or ends.
  Job(std::function<void()> body, std::function<void()> on_rest);
  ~Job();

  // Starts or resumes it, unless it is still in debt from a step that cost more than it had.
  void grant(Work work);
  // If it has begun, lets it run to its end: so end its deadline first.
  void release();
  bool is_running() const;
  bool has_ended() const;
  Work spent() const;  // when it last came to rest
  Work granted() const { return granted_; }
  double cpu_seconds() const { return thread_ ? thread_->cpu_seconds() : 0; }
  double seconds() const;  // that it has run
  void rethrow() const;    // what ended it, if anything was thrown

 private:
  enum class State { resting, running, ended };
  void run();
  void rest(State state, double seconds);

  std::function<void()> body_;
  std::function<void()> on_rest_;
  mutable std::mutex mutex_;
  std::condition_variable resumed_;
  State state_ = State::resting;
  Work granted_ = 0;
  Work spent_ = 0;
  double seconds_ = 0;
  std::exception_ptr thrown_;
  std::optional<Thread> thread_;
};

}  // namespace pagoda
