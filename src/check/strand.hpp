#pragma once

#include "support/deadline.hpp"
#include "support/job.hpp"

namespace pagoda::check {

// One of several attempts that take turns, such as the parts of a claim. It runs only while its owner waits
// in `advance`, so which of them ends first depends on work alone. Destroying it ends the deadline that its
// body was given, and waits for the body to return.
class Strand {
 public:
  Strand(const Deadline& deadline, std::function<void(const Deadline&)> body);
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  ~Strand();

  // Grants it more work, which the caller pays for. True if it has ended. Throws what the body threw.
  bool advance(Work work);
  void finish();
  bool has_ended() const { return job_.has_ended(); }
  Work spent() const { return spent_; }  // of what it was granted

 private:
  Deadline deadline_;
  Work spent_ = 0;
  std::mutex mutex_;
  std::condition_variable rested_;
  Job job_;
};

}  // namespace pagoda::check
