#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/deadline.hpp"

namespace pagoda {

struct ProcessResult {
  enum class End { exited, timed_out, killed, not_started };
  End end = End::not_started;
  int code = 0;             // the exit status, the signal, or errno
  std::string output = {};  // standard output and standard error, as they came

  bool succeeded() const { return end == End::exited && code == 0; }
  std::string describe_end() const;
};

// A process that leads its own group, so that one signal ends it and all that it started.
class Child {
 public:
  // `body` runs in a copy of this process with the two descriptors as its only files, and gives the exit
  // status. Other threads may hold locks, so it must do little but exec. Throws std::system_error.
  Child(const std::function<int()>& body, int input, int output);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  bool has_ended() const;
  ProcessResult stop();  // how it ended; a limit on CPU time counts as a time-out

 private:
  pid_t id_;
};

struct ProcessLimits {
  Deadline deadline;
  double cpu_seconds = 0;  // 0 for none
};

// Neither the child nor anything that it starts outlives these calls.
ProcessResult run_child(const std::function<int()>& body, std::string_view input,
                        const ProcessLimits& limits);
// Runs a program from PATH, with no shell.
ProcessResult run_program(const std::vector<std::string>& command, std::string_view input,
                          const ProcessLimits& limits);
// Whether `run_program` would find the program.
bool is_runnable(const std::string& program);

// Ends the calling process once it has run for so much longer; 0 lifts the limit.
void limit_cpu_time(double seconds);

std::vector<pid_t> running_children();
// For a signal handler that is about to end this process: kills each child, and all that it started.
void kill_children();

}  // namespace pagoda
