#include "native/engine/workers.hpp"

#include <system_error>
#include <utility>

#include "support/work.hpp"

namespace pagoda::native {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_all();
  threads_.clear();
}

void Workers::take_tasks(size_t worker) {
  try {
    for (size_t task = next_++; task < tasks_; task = next_++) (*task_)(worker, task);
  } catch (...) {
    next_ = tasks_;
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

// A thread that wakes late finds the round over, so nobody waits for it.
void Workers::serve(size_t worker) {
  std::unique_lock lock(mutex_);
  for (uint64_t served = 0;; served = round_) {
    wake_.wait(lock, [&] { return closing_ || (task_ && round_ != served); });
    if (closing_) return;
    const std::unique_ptr<Core> core = Core::spare(static_cast<unsigned>(count_));
    if (!core) continue;
    ++busy_;
    lock.unlock();
    take_tasks(worker);
    lock.lock();
    if (--busy_ == 0) idle_.notify_one();
  }
}

void Workers::run(size_t tasks, bool together, const Task& task) {
  const Unmetered shared_among_threads;
  if (!together || count_ == 1 || tasks <= 1) {
    for (size_t i = 0; i < tasks; ++i) task(0, i);
    return;
  }
  try {
    while (threads_.size() + 1 < std::min(count_, tasks))
      threads_.emplace_back([this, worker = threads_.size() + 1] { serve(worker); });
  } catch (const std::system_error&) {
    const std::lock_guard lock(mutex_);
    count_ = threads_.size() + 1;  // the system allows no more
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  tasks_ = tasks;
  next_ = 0;
  ++round_;
  lock.unlock();
  wake_.notify_all();
  take_tasks(0);
  lock.lock();
  idle_.wait(lock, [&] { return busy_ == 0; });
  task_ = nullptr;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace pagoda::native
