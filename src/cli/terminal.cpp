#include "cli/terminal.hpp"

#include <sys/ioctl.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "support/deadline.hpp"
#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace pagoda::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr int kStoppedExitCode = 3;

std::mutex output_mutex;
bool progress_is_shown = false;

void on_interrupt(int /*signal*/) {
  if (!interrupted()) return interrupt();
  kill_children();
  ::_exit(kStoppedExitCode);
}

void on_fatal_signal(int signal) {
  interrupt();  // or a thread that sees its solver die would start the next
  kill_children();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool write_past_progress(int descriptor, std::string_view text) {
  const std::lock_guard lock(output_mutex);
  if (std::exchange(progress_is_shown, false)) write_all(STDERR_FILENO, kClearLine);
  return write_all(descriptor, text);
}

}  // namespace

void handle_signals() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, [](int /*signal*/) { interrupt(); });
  for (const int signal : {SIGHUP, SIGQUIT}) {
    if (std::signal(signal, on_fatal_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  // A failed write reports these.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

report::Style style_for(int descriptor) {
  report::Style style;
  const char* no_colour = std::getenv("NO_COLOR");
  style.colour = ::isatty(descriptor) != 0 && (no_colour == nullptr || *no_colour == '\0');
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) style.width = size.ws_col;
  return style;
}

void print(std::string_view text) {
  if (write_past_progress(STDOUT_FILENO, text)) return;
  const std::string cause = std::strerror(errno);
  interrupt();  // nobody will see the rest of the work
  throw InputError("cannot write to standard output: " + cause);
}

void print_error(std::string_view text) { write_past_progress(STDERR_FILENO, text); }

void show_progress(const evidence::Progress& progress) {
  constexpr double kQuietSeconds = 0.3;
  constexpr double kRefreshSeconds = 0.1;
  static Stopwatch since_shown;
  const std::lock_guard lock(output_mutex);
  if (progress.seconds < kQuietSeconds || ::isatty(STDERR_FILENO) == 0) return;
  if (progress_is_shown && since_shown.seconds() < kRefreshSeconds) return;
  write_all(STDERR_FILENO,
            std::string(kClearLine) + report::progress_line(progress, style_for(STDERR_FILENO).width - 1));
  progress_is_shown = true;
  since_shown = Stopwatch();
}

}  // namespace pagoda::cli
