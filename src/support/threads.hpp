#pragma once

#include <pthread.h>

#include <functional>
#include <future>
#include <memory>

namespace pagoda {

// Every thread that pagoda starts. Its stack has a fixed size, whatever `ulimit -s` says, since the limits on
// nesting and recursion count on that.
class Thread {
 public:
  // `body` must not throw. Throws std::system_error if the system allows no more threads.
  explicit Thread(std::function<void()> body);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();  // waits for it

  double cpu_seconds() const;  // 0 once it has ended

 private:
  std::function<void()> body_;
  pthread_t handle_{};
};

// Calls `body` on such a thread, and gives what it returns or throws.
template <class Body>
auto on_own_thread(const Body& body) {
  std::packaged_task<decltype(body())()> task(body);
  auto result = task.get_future();
  const Thread thread(std::ref(task));
  return result.get();
}

// A place in the one pool of cores that specs, methods and searches share. Each spec that is being checked
// holds one, and any further thread works only while it holds a spare one.
class Core {
 public:
  Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  // Null if `threads` or more are held already.
  static std::unique_ptr<Core> spare(unsigned threads);
};

}  // namespace pagoda
