#pragma once

#include <unistd.h>

#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace pagoda::testing {

// Runs `work` in a forked copy of a test that has no other thread; what it returns is the output.
inline ProcessResult run_forked(const std::function<std::string()>& work, const ProcessLimits& limits) {
  // No exception may leave the child: it would go on as a second copy of its parent.
  const auto guarded = [&] {
    try {
      return write_all(STDOUT_FILENO, work()) ? 0 : 1;
    } catch (const std::exception& error) {
      write_all(STDERR_FILENO, error.what());
    }
    return 1;
  };
  return run_child(guarded, "", limits);
}

}  // namespace pagoda::testing
