#include "lsp/check_run.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <array>
#include <csignal>
#include <utility>

#include "support/lists.hpp"

namespace pagoda::lsp {

// SIGHUP has `check` end its solvers, which lead process groups of their own, before it goes.
CheckRun::CheckRun(std::vector<std::string> command, const std::string& path)
    : report_(::memfd_create("report", MFD_CLOEXEC)) {
  constexpr int kNotStarted = 127;
  const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  if (!report_.valid() || !nothing.valid()) throw std::system_error(errno, std::generic_category());
  command.push_back(path);
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const auto execute = [&] {
    ::prctl(PR_SET_PDEATHSIG, SIGHUP);
    ::dup2(STDIN_FILENO, STDERR_FILENO);
    ::execv(arguments[0], arguments.data());
    return kNotStarted;
  };
  const std::vector<pid_t> others = running_children();
  child_.emplace(execute, nothing.number(), report_.number());
  for (const pid_t id : running_children()) {
    if (!is_in(id, others)) id_ = id;
  }
}

CheckRun::~CheckRun() {
  constexpr double kSecondsToLeave = 0.3;
  constexpr useconds_t kPause = 1000;
  if (id_ == 0) return;
  ::kill(id_, SIGHUP);
  for (const Stopwatch waited; !has_ended() && waited.seconds() < kSecondsToLeave;) ::usleep(kPause);
}

Json CheckRun::result() {
  id_ = 0;
  const ProcessResult end = child_->stop();
  std::string text;
  std::array<char, 65536> buffer{};
  for (ssize_t count = 0;
       (count = ::pread(report_.number(), buffer.data(), buffer.size(), std::ssize(text))) > 0;)
    text.append(buffer.data(), static_cast<size_t>(count));
  const Json report = Json::parse(text, nullptr, false);
  const Json::json_pointer spec("/specs/0");
  const Json::json_pointer cause("/errors/0/message");
  if (report.contains(spec)) return report[spec];
  return {{"cut_short", report.contains(cause) ? report[cause] : Json("it " + end.describe_end())}};
}

}  // namespace pagoda::lsp
