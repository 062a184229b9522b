// The files of specs/library, which are part of the program.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include "elaborate/files.hpp"
#include "elaborate/scope.hpp"
#include "syntax/spelling.hpp"
#include "syntax/token.hpp"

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

std::vector<std::string> library_parts() {
  return mapped(library_files(), [](const auto& entry) { return entry.first; });
}

std::shared_ptr<const Source> library_source(const syntax::Name& name) {
  const auto file = library_files().find(name.text);
  if (file == library_files().end()) {
    const std::vector<std::string> names = library_parts();
    const std::string near = syntax::did_you_mean(name.text, names);
    fail(name.span, fmt::format("the library has no part named `{}`", name.text),
         near + (near.empty() ? "it" : " It") +
             fmt::format(" has {}; the name of a file goes in quotes", fmt::join(names, ", ")));
  }
  return syntax::make_source(fmt::format("<library {}>", name.text), file->second);
}

}  // namespace pagoda::elaborate
