#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pagoda {

// A user's file: UTF-8, without its BOM.
struct Source {
  std::string path;
  std::string text;
};

// A stretch of a source, in bytes. A span with no source stands for no place at all.
struct Span {
  std::shared_ptr<const Source> source;
  size_t begin = 0;
  size_t end = 0;

  std::string_view text() const;
  size_t line() const;    // from 1
  size_t column() const;  // from 1, in code points
  std::string_view line_text() const;
  std::string location() const;  // file:line:column
};

struct Diagnostic {
  Span span;
  std::string message;
  std::string help = {};  // the likely fix, if one is known

  // Location, cause, the line with a caret under the span, then the help.
  std::string render(std::string_view severity = "error") const;
};

// The user's input is at fault: exit code 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Diagnostic diagnostic);
  explicit InputError(std::vector<Diagnostic> diagnostics);
  explicit InputError(const std::string& message);
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace pagoda
