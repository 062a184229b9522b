#include "support/job.hpp"

#include "support/meter.hpp"

namespace pagoda {

Job::Job(std::function<void()> body, std::function<void()> on_rest)
    : body_(std::move(body)), on_rest_(std::move(on_rest)) {}

Job::~Job() {
  release();
  thread_.reset();
}

void Job::release() {
  const std::lock_guard lock(mutex_);
  granted_ = std::numeric_limits<Work>::infinity();
  if (thread_ && state_ == State::resting) state_ = State::running;
  resumed_.notify_one();
}

void Job::grant(Work work) {
  const std::lock_guard lock(mutex_);
  granted_ += work;
  if (state_ != State::resting || granted_ <= spent_) return;
  if (!thread_) thread_.emplace([this] { run(); });
  state_ = State::running;
  resumed_.notify_one();
}

void Job::run() {
  Stopwatch running;
  Meter& meter = Meter::of_this_thread();
  meter.granted = 0;
  meter.await_grant = [&] {
    rest(State::resting, running.seconds());
    std::unique_lock lock(mutex_);
    resumed_.wait(lock, [&] { return state_ == State::running; });
    running = {};
    return granted_;
  };
  try {
    body_();
  } catch (...) {
    thrown_ = std::current_exception();
  }
  rest(State::ended, running.seconds());
}

void Job::rest(State state, double seconds) {
  {
    const std::lock_guard lock(mutex_);
    spent_ = pagoda::spent();
    seconds_ += seconds;
    if (state == State::resting && granted_ > spent_) return;  // more was granted while it ran
    state_ = state;
  }
  on_rest_();
}

bool Job::is_running() const {
  const std::lock_guard lock(mutex_);
  return state_ == State::running;
}

bool Job::has_ended() const {
  const std::lock_guard lock(mutex_);
  return state_ == State::ended;
}

Work Job::spent() const {
  const std::lock_guard lock(mutex_);
  return spent_;
}

double Job::seconds() const {
  const std::lock_guard lock(mutex_);
  return seconds_;
}

void Job::rethrow() const {
  if (has_ended() && thrown_) std::rethrow_exception(thrown_);
}

}  // namespace pagoda
