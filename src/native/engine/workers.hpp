#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "support/threads.hpp"

namespace pagoda::native {

// Threads that share out tasks. The caller is worker 0; the others start when they are first needed, and
// join in while a core is spare.
class Workers {
 public:
  using Task = std::function<void(size_t worker, size_t task)>;

  explicit Workers(size_t count) : count_(std::max<size_t>(count, 1)) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  size_t count() const { return count_; }
  // Returns when all are done. If one throws, no more begin, and it throws that.
  void run(size_t tasks, bool together, const Task& task);

 private:
  void serve(size_t worker);
  void take_tasks(size_t worker);

  size_t count_;
  std::deque<Thread> threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  const Task* task_ = nullptr;  // null while there is nothing to join in
  size_t tasks_ = 0;
  std::atomic<size_t> next_ = 0;
  uint64_t round_ = 0;
  size_t busy_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
};

}  // namespace pagoda::native
