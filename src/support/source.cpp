#include "support/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pagoda {
namespace {

bool starts_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

size_t code_points(std::string_view text) {
  return static_cast<size_t>(std::count_if(text.begin(), text.end(), starts_code_point));
}

size_t line_start(std::string_view text, size_t offset) {
  const size_t previous_break = text.substr(0, offset).rfind('\n');
  return previous_break == std::string_view::npos ? 0 : previous_break + 1;
}

// One column for each code point, so that the caret lines up, and nothing that a terminal would obey.
std::string printable(std::string_view text) {
  std::string result(text);
  std::replace_if(
      result.begin(), result.end(), [](char c) { return (c >= 0 && c < ' ') || c == '\x7f'; }, ' ');
  return result;
}

std::string excerpt(const Span& span) {
  constexpr size_t kContext = 100;
  const std::string_view line = span.line_text();
  const size_t caret = std::min(span.begin - line_start(span.source->text, span.begin), line.size());
  size_t from = caret > kContext ? caret - kContext : 0;
  size_t to = std::min(line.size(), caret + kContext);
  while (from > 0 && !starts_code_point(line[from])) --from;
  while (to < line.size() && !starts_code_point(line[to])) ++to;
  const size_t marked = code_points(line.substr(caret, std::min(span.end - span.begin, to - caret)));
  return fmt::format("  {}\n  {}^{}\n", printable(line.substr(from, to - from)),
                     std::string(code_points(line.substr(from, caret - from)), ' '),
                     std::string(marked > 0 ? marked - 1 : 0, '~'));
}

}  // namespace

std::string_view Span::text() const {
  return source ? std::string_view(source->text).substr(std::min(begin, source->text.size()), end - begin)
                : "";
}

size_t Span::line() const {
  if (!source) return 0;
  const std::string_view before = std::string_view(source->text).substr(0, begin);
  return 1 + static_cast<size_t>(std::count(before.begin(), before.end(), '\n'));
}

size_t Span::column() const {
  if (!source) return 0;
  const std::string_view before = std::string_view(source->text).substr(0, begin);
  return 1 + code_points(before.substr(line_start(before, begin)));
}

std::string_view Span::line_text() const {
  if (!source) return "";
  const std::string_view rest = std::string_view(source->text).substr(line_start(source->text, begin));
  std::string_view line = rest.substr(0, rest.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string Span::location() const {
  return source ? fmt::format("{}:{}:{}", source->path, line(), column()) : "";
}

std::string Diagnostic::render(std::string_view severity) const {
  std::string result = span.source ? printable(span.location()) + ": " : "";
  result += fmt::format("{}: {}\n", severity, printable(message));
  if (span.source) result += excerpt(span);
  if (!help.empty()) result += fmt::format("  help: {}\n", printable(help));
  return result;
}

InputError::InputError(Diagnostic diagnostic) : InputError(std::vector<Diagnostic>{std::move(diagnostic)}) {}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(diagnostics.empty() ? "bad input" : diagnostics.front().render()),
      diagnostics_(std::move(diagnostics)) {}

InputError::InputError(const std::string& message) : InputError(Diagnostic{{}, message}) {}

}  // namespace pagoda
