#include "check/strand.hpp"

#include <algorithm>
#include <utility>

#include "support/tuning.hpp"

namespace pagoda::check {

Strand::Strand(const Deadline& deadline, std::function<void(const Deadline&)> body)
    : deadline_(deadline.cancellable()),
      job_([this, body = std::move(body)] { body(deadline_); },
           [this] {
             const std::lock_guard lock(mutex_);
             rested_.notify_one();
           }) {}

Strand::~Strand() { deadline_.cancel(); }

bool Strand::advance(Work work) {
  job_.grant(work);
  {
    std::unique_lock lock(mutex_);
    rested_.wait(lock, [&] { return !job_.is_running(); });
  }
  job_.rethrow();
  // How far its last step overdrew the grant may depend on what other threads had remembered.
  const Work before = std::exchange(spent_, std::min(job_.spent(), job_.granted()));
  spend(spent_ - before);
  return has_ended();
}

void Strand::finish() {
  while (!advance(tuning::kLongestRound)) continue;
}

}  // namespace pagoda::check
