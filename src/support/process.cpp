#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/descriptor.hpp"

namespace pagoda {
namespace {

constexpr size_t kMostOutputBytes = size_t{256} << 20;
constexpr int kNotStartedStatus = 127;

// The process groups of the running children, where a signal handler can read them; 0 for a free place.
std::array<std::atomic<pid_t>, 4096> running_groups;

void replace_running_group(pid_t old_group, pid_t new_group) {
  for (std::atomic<pid_t>& place : running_groups) {
    pid_t expected = old_group;
    if (place.compare_exchange_strong(expected, new_group)) return;
  }
}

size_t mapped_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<size_t>(::sysconf(_SC_PAGESIZE));
}

void limit_self(double cpu_seconds, size_t address_space) {
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  if (address_space > 0) {
    const rlimit memory{address_space, address_space};
    ::setrlimit(RLIMIT_AS, &memory);
  }
  if (cpu_seconds > 0) {
    const auto microseconds = static_cast<long>(std::min(cpu_seconds, 1e9) * 1e6) + 1;
    const itimerval timer{{0, 0}, {microseconds / 1000000, microseconds % 1000000}};
    ::setitimer(ITIMER_PROF, &timer, nullptr);
  }
}

// The child leads its own process group, so that one signal ends it and all that it started.
void detach(pid_t parent, int input, int output) {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGPROF}) std::signal(signal, SIG_DFL);
  ::dup2(input, STDIN_FILENO);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::closefrom(STDERR_FILENO + 1);
}

// Leaves the child unreaped, so that its process group cannot be taken by another before it is killed.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

// False if the deadline came first.
bool collect_output(pid_t child, int pipe, const Deadline& deadline, std::string& output) {
  constexpr int kPollMilliseconds = 20;
  constexpr useconds_t kExitPollMicroseconds = 200;
  std::array<char, 16384> buffer{};
  bool open = true;
  while (!deadline.expired() && output.size() < kMostOutputBytes) {
    const bool ended = has_ended(child);
    pollfd readable{pipe, POLLIN, 0};
    if (open && ::poll(&readable, 1, ended ? 0 : kPollMilliseconds) > 0) {
      const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
      if (count > 0) output.append(buffer.data(), static_cast<size_t>(count));
      open = count != 0;
    } else if (ended) {
      return true;
    } else if (!open) {
      ::usleep(kExitPollMicroseconds);
    }
  }
  return false;
}

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

ProcessResult supervise(pid_t child, int pipe, const Deadline& deadline) {
  ProcessResult result;
  ::setpgid(child, child);
  replace_running_group(0, child);
  const bool in_time = collect_output(child, pipe, deadline, result.output);
  ::kill(-child, SIGKILL);
  replace_running_group(child, 0);
  int status = 0;
  rusage usage{};
  pid_t reaped = 0;
  while ((reaped = ::wait4(child, &status, 0, &usage)) < 0 && errno == EINTR) continue;
  result.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
  if (!in_time || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)) {
    result.end = ProcessResult::End::timed_out;
  } else if (reaped == child && WIFEXITED(status)) {
    result.end = ProcessResult::End::exited;
    result.code = WEXITSTATUS(status);
  } else {
    result.end = ProcessResult::End::killed;
    result.code = WTERMSIG(status);
  }
  return result;
}

ProcessResult not_started(int error) { return {ProcessResult::End::not_started, error, "", 0}; }

// `body` runs in the child, and gives its exit status.
ProcessResult run_child(const std::function<int()>& body, std::string_view input,
                        const ProcessLimits& limits) {
  if (limits.deadline.expired()) return {ProcessResult::End::timed_out, 0, "", 0};
  // The input is a file in memory, so a child that never reads it blocks no one.
  const Descriptor input_file(::memfd_create("input", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (!input_file.valid() || !write_all(input_file.number(), input) ||
      ::lseek(input_file.number(), 0, SEEK_SET) != 0 || ::pipe2(ends.data(), O_CLOEXEC) != 0) {
    return not_started(errno);
  }
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  const size_t address_space = limits.memory_bytes > 0 ? mapped_bytes() + limits.memory_bytes : 0;
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) return not_started(errno);
  if (child == 0) {
    detach(parent, input_file.number(), writing.number());
    limit_self(limits.cpu_seconds, address_space);
    ::_exit(body());
  }
  writing.close();
  return supervise(child, reading.number(), limits.deadline);
}

}  // namespace

std::string ProcessResult::describe_end() const {
  switch (end) {
    case End::exited: return fmt::format("exited with status {}", code);
    case End::timed_out: return "ran out of time";
    case End::killed: return fmt::format("was killed by signal {}", code);
    case End::not_started: break;
  }
  return fmt::format("could not be started: {}", std::strerror(code));
}

ProcessResult run_program(const std::vector<std::string>& command, std::string_view input,
                          const ProcessLimits& limits) {
  if (command.empty()) return not_started(ENOENT);
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const auto execute = [&] {
    ::execvp(arguments[0], arguments.data());
    const auto cause = static_cast<char>(errno);
    write_all(STDOUT_FILENO, {&cause, 1});
    return kNotStartedStatus;
  };
  ProcessResult result = run_child(execute, input, limits);
  const bool exec_failed = result.end == ProcessResult::End::exited && result.code == kNotStartedStatus &&
                           result.output.size() == 1;
  return exec_failed ? not_started(static_cast<unsigned char>(result.output[0])) : result;
}

ProcessResult run_forked(const std::function<std::string()>& work, const ProcessLimits& limits) {
  // No exception may leave the child: it would go on as a second copy of its parent.
  const auto guarded = [&] {
    try {
      return write_all(STDOUT_FILENO, work()) ? 0 : 1;
    } catch (const std::exception& error) {
      write_all(STDERR_FILENO, error.what());
    } catch (...) {
      write_all(STDERR_FILENO, "unknown exception");
    }
    return 1;
  };
  return run_child(guarded, "", limits);
}

void kill_children() {
  for (const std::atomic<pid_t>& place : running_groups) {
    if (const pid_t group = place.load()) ::kill(-group, SIGKILL);
  }
}

bool is_runnable(const std::string& program) {
  if (program.find('/') != std::string::npos) return ::access(program.c_str(), X_OK) == 0;
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (is_runnable((folder.empty() ? "." : folder) + "/" + program)) return true;
  }
  return false;
}

}  // namespace pagoda
