#include "support/threads.hpp"

#include <atomic>
#include <system_error>

namespace pagoda {
namespace {

constexpr size_t kStackBytes = size_t{16} << 20;

std::atomic<unsigned> held_cores{0};

void* run_body(void* body) {
  (*static_cast<std::function<void()>*>(body))();
  return nullptr;
}

}  // namespace

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = ::pthread_create(&handle_, &attributes, run_body, &body_);
  ::pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

Thread::~Thread() { ::pthread_join(handle_, nullptr); }

double Thread::cpu_seconds() const {
  clockid_t clock{};
  timespec used{};
  if (::pthread_getcpuclockid(handle_, &clock) != 0 || ::clock_gettime(clock, &used) != 0) return 0;
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

Core::Core() { ++held_cores; }
Core::~Core() { --held_cores; }

std::unique_ptr<Core> Core::spare(unsigned threads) {
  auto core = std::make_unique<Core>();
  return held_cores <= threads ? std::move(core) : nullptr;
}

}  // namespace pagoda
