#include "cli/editor_commands.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "check/inputs.hpp"
#include "cli/terminal.hpp"
#include "format/format.hpp"
#include "lsp/server.hpp"
#include "report/text.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "syntax/limits.hpp"

namespace pagoda::cli {
namespace {

using evidence::Standing;

// It may be a socket, which /dev/stdin cannot open.
std::string standard_input() {
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (bytes.size() <= syntax::limits::file_bytes) {
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0) throw InputError("cannot read standard input");
    if (count == 0) break;
    bytes.append(buffer.data(), static_cast<size_t>(count));
  }
  return bytes;
}

Standing format_file(const std::string& path, bool only_check) {
  const bool is_piped = path == "-";
  if (std::error_code error; !is_piped && !only_check && std::filesystem::is_other(path, error))
    throw InputError({{}, path + " is not a plain file", "`pagoda fmt -` reads standard input"});
  const std::string name = is_piped ? "<stdin>" : path;
  const std::string bytes = is_piped ? standard_input() : read_file(path, syntax::limits::file_bytes);
  const std::string text = format::formatted(name, bytes);
  if (is_piped && !only_check) print(text);
  if (text == bytes || (is_piped && !only_check)) return Standing::met;
  if (only_check) {
    const auto line = 1 + std::count(bytes.begin(), std::ranges::mismatch(bytes, text).in1, '\n');
    print(fmt::format("{}:{}: not formatted\n", report::printable(name), line));
    return Standing::opposite;
  }
  if (::access(path.c_str(), W_OK) != 0) throw InputError(path + " is read-only");
  if (read_file(path, syntax::limits::file_bytes) != bytes)
    throw InputError(path + " changed while it was being formatted");
  write_file_atomically(path, text);
  print(fmt::format("formatted {}\n", report::printable(path)));
  return Standing::met;
}

}  // namespace

int run_fmt(const std::vector<std::string>& paths, bool only_check) {
  Standing worst = Standing::met;
  const auto complain = [&](const std::vector<Diagnostic>& errors, Standing standing) {
    for (const Diagnostic& error : errors) print_error(report::error_text(error, style_for(STDERR_FILENO)));
    worst = std::max(worst, standing);
  };
  for (const std::string& path : paths == std::vector<std::string>{"-"} ? paths : check::spec_files(paths)) {
    if (interrupted()) break;
    try {
      worst = std::max(worst, format_file(path, only_check));
    } catch (const InputError& error) {
      complain(error.diagnostics(), Standing::bad_input);
    } catch (const InternalError& fault) {
      complain({{{}, std::string("pagoda itself is at fault: ") + fault.what()}}, Standing::internal_fault);
    }
  }
  return evidence::exit_code(worst);
}

int run_lsp(const std::vector<std::string>& flags) {
  lsp::Options options{{"/proc/self/exe", "check", "--json"}, PAGODA_VERSION};
  append(options.check_command, flags);
  return lsp::serve(STDIN_FILENO, STDOUT_FILENO, options);
}

}  // namespace pagoda::cli
