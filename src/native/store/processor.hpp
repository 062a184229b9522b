#pragma once

#include <cstdint>

// The program is built for any processor of its family. An inner loop that is marked always_inline and
// called through `at_full_speed` is also compiled for those that have wide vectors and fast shifts.
namespace pagoda::native {

// Four words at any address. An alias declaration would lose the alignment.
typedef uint64_t Words __attribute__((vector_size(32), aligned(8), may_alias));

#ifdef __x86_64__
template <auto Function, typename... Arguments>
[[gnu::target("avx2,bmi,bmi2,popcnt")]] auto with_new_instructions(Arguments&&... arguments) {
  return Function(arguments...);
}
#endif

template <auto Function, typename... Arguments>
auto at_full_speed(Arguments&&... arguments) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return with_new_instructions<Function>(arguments...);
#endif
  return Function(arguments...);
}

}  // namespace pagoda::native
