#include "worker/allocations.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "support/tuning.hpp"

namespace pagoda::worker {
namespace {

constexpr Work kGrain = 20e3;
constexpr size_t kMostCountedBytes = 16384;  // a larger block is a table, which is not filled at once

// Only the one thread of a worker that runs Z3 ever sets these.
bool is_counting = false;
Work allocated = 0;
Work most_allocated = 0;

}  // namespace

void count_allocations(Work limit) {
  allocated = 0;
  most_allocated = std::ceil(limit / kGrain) * kGrain;
  is_counting = true;
}

Work counted_allocations() {
  is_counting = false;
  return std::floor(allocated / kGrain) * kGrain;
}

// A sanitizer has its own malloc; under one, only the limit on CPU time stops Z3.
#ifndef PAGODA_SANITIZED
extern "C" void* malloc(size_t bytes) noexcept {
  static const auto next = reinterpret_cast<void* (*)(size_t)>(::dlsym(RTLD_NEXT, "malloc"));
  if (is_counting) {
    allocated +=
        tuning::kAllocation + tuning::kAllocatedByte * static_cast<Work>(std::min(bytes, kMostCountedBytes));
    if (allocated >= most_allocated) std::raise(SIGPROF);
  }
  return next(bytes);
}
#endif

}  // namespace pagoda::worker
