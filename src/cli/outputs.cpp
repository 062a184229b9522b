#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "certificate/folder.hpp"
#include "check/spec_paths.hpp"
#include "support/destination.hpp"
#include "support/files.hpp"

namespace pagoda::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kProofsFlag = "--proofs";

fs::file_type type_of(const fs::path& path) {
  std::error_code unreadable;  // writing it will say why
  return fs::status(path, unreadable).type();
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

// A board may have a slip in it, or be saved as UTF-16, so it need only be mostly cells and holes.
bool looks_like_a_drawing(std::string_view text) {
  const auto cells = std::count(text.begin(), text.end(), '#');
  const auto holes = std::count(text.begin(), text.end(), '.');
  const auto visible =
      std::count_if(text.begin(), text.end(), [](char byte) { return byte > ' ' && byte <= '~'; });
  return cells > 0 && 2 * (cells + holes) > visible;
}

// Empty for a file that pagoda would not take as input.
std::string_view kind_of_input(const std::string& path, const Destination& destination) {
  if (destination.descriptor) return {};  // the shell has opened it, and nothing is replaced
  if (check::has_spec_extension(path) || check::has_spec_extension(destination.path.native())) return "spec";
  if (type_of(destination.path) != fs::file_type::regular) return {};
  const std::string text = read_file(destination.path, certificate::most_bytes);
  if (check::opens_like_a_spec(text)) return "spec";
  if (certificate::looks_like_a_certificate(text)) return "certificate";
  return looks_like_a_drawing(text) ? "board" : "";
}

// What is written to a device or to an open descriptor is added to what went before.
bool would_collide(const std::string& a, const std::string& b) {
  const Destination first = destination_of(a);
  const Destination second = destination_of(b);
  if ((first.descriptor && second.descriptor) || type_of(first.path) == fs::file_type::character)
    return false;
  return first.path == second.path ||
         (type_of(first.path) == fs::file_type::regular && is_same_file(first.path, second.path));
}

[[noreturn]] void refuse(std::string_view flag, const std::string& path, const std::string& cause,
                         const std::string& help = "") {
  throw InputError(Diagnostic{{}, fmt::format("{} cannot write {}: {}", flag, path, cause), help});
}

}  // namespace

Outputs::Outputs(const Request& request, std::vector<std::string> inputs,
                 const std::vector<std::string>& certificates)
    : inputs_(std::move(inputs)),
      reports_{{Report::junit, {"--junit", request.junit}},
               {Report::sarif, {"--sarif", request.sarif}},
               {Report::html, {"--html", request.html}},
               {Report::latex, {"--latex", request.latex}}} {
  std::erase_if(reports_, [](const auto& report) { return report.second.path.empty(); });
  for (const std::vector<std::string>& solver : request.options.prove.solvers)
    inputs_.insert(inputs_.end(), solver.begin(), solver.end());

  std::vector<Output> others{{"standard output", "/dev/stdout"}, {"standard error", "/dev/stderr"}};
  if (!request.proofs.empty()) others.push_back({std::string(kProofsFlag), request.proofs});
  for (const std::string& path : certificates) others.push_back({std::string(kProofsFlag), path});
  for (const Output& output : others) {
    if (output.flag == kProofsFlag && request.writes_proofs) spare_inputs(output);
  }
  for (const auto& [report, output] : reports_) {
    if (output.path.ends_with('/') || type_of(output.path) == fs::file_type::directory)
      refuse(output.flag, output.path, "it is a folder");
    spare_inputs(output);
    for (const Output& other : others) {
      if (would_collide(output.path, other.path))
        refuse(output.flag, output.path, other.flag + " uses the same file");
    }
    others.push_back(output);
  }
}

void Outputs::spare_inputs(const Output& output) const {
  const Destination destination = destination_of(output.path);
  const std::string help =
      fmt::format("the word after {0} names what is written, as in `{0} NEW_NAME`", output.flag);
  if (type_of(destination.path) == fs::file_type::regular) {
    for (const std::string& input : inputs_) {
      if (is_same_file(destination.path, input))
        refuse(output.flag, output.path, "that would replace the input " + input, help);
    }
  }
  if (type_of(destination.path) == fs::file_type::directory) return;
  const std::string_view kind = kind_of_input(output.path, destination);
  if (kind.empty() || (kind == "certificate" && output.flag == kProofsFlag)) return;
  refuse(output.flag, output.path, fmt::format("an output never takes the place of a {}", kind), help);
}

void Outputs::write(Report report, const std::function<std::string()>& text) const {
  const auto asked = reports_.find(report);
  if (asked == reports_.end()) return;
  const std::string contents = text();
  spare_inputs(asked->second);  // a long run gives the file time to change
  write_file_atomically(asked->second.path, contents);
}

}  // namespace pagoda::cli
