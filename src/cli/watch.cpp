#include "cli/watch.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <map>

#include "check/inputs.hpp"
#include "check/spec_paths.hpp"
#include "cli/terminal.hpp"
#include "support/deadline.hpp"

namespace pagoda::cli {
namespace {

using Files = std::vector<std::string>;

// An editor may remove a file as it saves it, and so leave a folder with no spec.
Files present_specs(const Files& paths) {
  try {
    return check::files_at(paths);
  } catch (const InputError&) {
    return {};
  }
}

// A file that is moved or copied into place may keep its time of writing, but not its time of change.
auto stamps_of(const Files& files) {
  std::map<std::string, std::tuple<ino_t, off_t, time_t, long>> stamps;
  for (const std::string& file : files) {
    struct stat status {};
    if (::stat(file.c_str(), &status) == 0)
      stamps[file] = {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }
  return stamps;
}

}  // namespace

int watch(const Files& paths, const std::function<int()>& run) {
  constexpr useconds_t kPollMicroseconds = 150000;
  std::optional<int> exit_code;
  while (!interrupted()) {
    const Files specs = present_specs(paths);
    const Files watched = check::files_read_for(specs);
    const auto stamps = stamps_of(watched);
    if (watched != check::files_read_for(specs)) continue;  // an import came before its spec was stamped
    try {
      exit_code = run();
    } catch (const InputError& error) {
      // Bad usage shows in the first run. What goes wrong later, the next edit may mend.
      if (!exit_code || interrupted()) throw;
      for (const Diagnostic& each : error.diagnostics())
        print_error(report::error_text(each, style_for(STDERR_FILENO)));
      exit_code = evidence::exit_code(evidence::Standing::bad_input);
    }
    print_error("Watching for changes; Ctrl-C to stop.\n");
    while (!interrupted() && present_specs(paths) == specs && stamps_of(watched) == stamps)
      ::usleep(kPollMicroseconds);
  }
  return exit_code.value_or(evidence::exit_code(evidence::Standing::weaker));
}

}  // namespace pagoda::cli
