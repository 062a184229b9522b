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
#include <cmath>
#include <csignal>
#include <cstring>
#include <sstream>
#include <system_error>
#include <utility>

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

// False if the deadline came first.
bool collect_output(const Child& child, int pipe, const Deadline& deadline, std::string& output) {
  constexpr int kPollMilliseconds = 20;
  constexpr useconds_t kExitPollMicroseconds = 200;
  std::array<char, 16384> buffer{};
  bool open = true;
  while (!deadline.ended_the_run() && output.size() < kMostOutputBytes) {
    const bool ended = child.has_ended();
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

ProcessResult not_started(int error) { return {ProcessResult::End::not_started, error}; }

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

Child::Child(const std::function<int()>& body, int input, int output) : id_(::fork()) {
  if (id_ < 0) throw std::system_error(errno, std::generic_category());
  ::setpgid(id_, id_);
  if (id_ > 0) {
    replace_running_group(0, id_);
    return;
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGPROF}) std::signal(signal, SIG_DFL);
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  ::dup2(input, STDIN_FILENO);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::closefrom(STDERR_FILENO + 1);
  ::_exit(body());
}

// Leaves it unreaped, so that its process group cannot be taken by another before it is killed.
bool Child::has_ended() const {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

ProcessResult Child::stop() {
  using End = ProcessResult::End;
  const pid_t id = std::exchange(id_, 0);
  if (id == 0) return {};
  ::kill(-id, SIGKILL);
  replace_running_group(id, 0);
  int status = 0;
  pid_t reaped = 0;
  while ((reaped = ::waitpid(id, &status, 0)) < 0 && errno == EINTR) continue;
  if (reaped == id && WIFEXITED(status)) return {End::exited, WEXITSTATUS(status)};
  return {WTERMSIG(status) == SIGPROF ? End::timed_out : End::killed, WTERMSIG(status)};
}

ProcessResult run_child(const std::function<int()>& body, std::string_view input,
                        const ProcessLimits& limits) try {
  if (limits.deadline.expired()) return {ProcessResult::End::timed_out};
  // The input is a file in memory, so a child that never reads it blocks no one.
  const Descriptor input_file(::memfd_create("input", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (!input_file.valid() || !write_all(input_file.number(), input) ||
      ::lseek(input_file.number(), 0, SEEK_SET) != 0 || ::pipe2(ends.data(), O_CLOEXEC) != 0) {
    return not_started(errno);
  }
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  const auto limited = [&, parent = ::getpid()] {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit_cpu_time(limits.cpu_seconds);
    return ::getppid() == parent ? body() : 1;
  };
  Child child(limited, input_file.number(), writing.number());
  writing.close();
  std::string output;
  const bool in_time = collect_output(child, reading.number(), limits.deadline, output);
  const ProcessResult result = child.stop();
  return {in_time ? result.end : ProcessResult::End::timed_out, result.code, std::move(output)};
} catch (const std::system_error& error) {
  return not_started(error.code().value());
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

void limit_cpu_time(double seconds) {
  const auto microseconds = static_cast<long>(std::ceil(std::min(seconds, 1e9) * 1e6));
  const itimerval timer{{0, 0}, {microseconds / 1000000, microseconds % 1000000}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

std::vector<pid_t> running_children() {
  std::vector<pid_t> children;
  for (const std::atomic<pid_t>& place : running_groups) {
    if (const pid_t group = place.load()) children.push_back(group);
  }
  return children;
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
