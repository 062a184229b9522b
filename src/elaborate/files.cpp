#include "elaborate/files.hpp"

#include <filesystem>

#include "elaborate/scope.hpp"
#include "support/files.hpp"
#include "syntax/limits.hpp"

namespace pagoda::elaborate {

std::string identity_of(const std::string& path) {
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::weakly_canonical(path, error);
  return error ? path : resolved.string();
}

std::shared_ptr<const Source> source_beside(const syntax::Name& path, const Buffers* buffers) {
  const std::string found =
      (std::filesystem::path(path.span.source->path).parent_path() / path.text).string();
  if (buffers != nullptr) {
    const auto open = buffers->find(identity_of(found));
    if (open != buffers->end()) return syntax::make_source(found, open->second);
    // A pipe or a device could keep the editor waiting, or take its messages.
    if (std::error_code error; std::filesystem::is_other(found, error))
      fail(path.span, found + " is not a plain file");
  }
  std::string bytes;
  try {
    bytes = read_file(found, syntax::limits::file_bytes);
  } catch (const InputError& error) {
    fail(path.span, error.diagnostics().front().message, "the path is relative to this spec");
  }
  return syntax::make_source(found, std::move(bytes));
}

}  // namespace pagoda::elaborate
