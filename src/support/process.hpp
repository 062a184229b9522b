#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/deadline.hpp"

namespace pagoda {

struct ProcessLimits {
  Deadline deadline;
  double cpu_seconds = 0;   // 0 for none. Unlike the deadline, it does not depend on the machine's load
  size_t memory_bytes = 0;  // beyond what the child starts with; 0 for none
};

struct ProcessResult {
  enum class End { exited, timed_out, killed, not_started };
  End end = End::not_started;
  int code = 0;        // the exit status, the signal, or errno
  std::string output;  // standard output and standard error, as they came
  double cpu_seconds = 0;

  bool succeeded() const { return end == End::exited && code == 0; }
  std::string describe_end() const;
};

// Neither the child nor anything that it starts outlives these calls.

// Runs a program from PATH, with no shell.
ProcessResult run_program(const std::vector<std::string>& command, std::string_view input,
                          const ProcessLimits& limits);
// Runs `work` in a forked copy of this process; what it returns is the output.
ProcessResult run_forked(const std::function<std::string()>& work, const ProcessLimits& limits);

// For a signal handler that is about to end this process: kills each child, and all that it started.
void kill_children();

// Whether `run_program` would find the program.
bool is_runnable(const std::string& program);

}  // namespace pagoda
