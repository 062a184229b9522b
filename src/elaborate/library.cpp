// The files of specs/library, which are part of the program.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include "elaborate/elaborator.hpp"

namespace pagoda::elaborate {
namespace {

const std::map<std::string, const char*>& library_files() {
  static const std::map<std::string, const char*> files{
      {
          "digits",
#include "digits.pgd.inc"
      },
      {
          "fibonacci",
#include "fibonacci.pgd.inc"
      },
      {
          "gcd",
#include "gcd.pgd.inc"
      },
      {
          "inequalities",
#include "inequalities.pgd.inc"
      },
      {
          "powers",
#include "powers.pgd.inc"
      },
      {
          "xors",
#include "xors.pgd.inc"
      },
  };
  return files;
}

}  // namespace

void Elaborator::import_library(const syntax::Name& name) {
  const auto file = library_files().find(name.text);
  if (file == library_files().end()) {
    const auto names = mapped(library_files(), [](const auto& entry) { return entry.first; });
    fail(name.span, fmt::format("the library has no part named `{}`", name.text),
         fmt::format("it has {}; the name of a file goes in quotes", fmt::join(names, ", ")));
  }
  const std::string shown = fmt::format("<library {}>", name.text);
  if (imported_.insert(shown).second) read(syntax::make_source(shown, file->second), Reading::imported);
}

}  // namespace pagoda::elaborate
