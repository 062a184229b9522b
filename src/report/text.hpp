#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/describe.hpp"
#include "report/report.hpp"

// Laying out text for a terminal.
namespace pagoda::report {

using Lines = std::vector<std::string>;

// Valid UTF-8 in which control characters, line breaks too, are spelled out, so no terminal obeys them.
std::string printable(std::string_view text);

enum class Ink { plain, bold, faint, good, cautious, bad, contrary, changed };
// The text made printable, in colour if the style allows. All text from users passes through here.
std::string paint(const Style& style, Ink ink, std::string_view text);

// In terminal columns. These see through what `paint` adds.
size_t width_of(std::string_view text);
size_t widest(const Lines& lines);
std::string pad_right(const std::string& text, size_t width);
std::string pad_left(const std::string& text, size_t width);

// These take text that is not painted.
std::string shortened(std::string_view text, size_t width);
Lines wrapped(std::string_view text, size_t width);
Lines split_lines(std::string_view text);

using model::counted, model::grouped;
std::string joined(const Lines& parts, std::string_view separator);
std::string listed(const Lines& parts, std::string_view conjunction = "and");  // a, b and c

// The rows with their columns lined up.
Lines tabulated(const std::vector<Lines>& rows, size_t gap = 2);
// Blocks of lines set left to right, in as many bands as the width needs.
Lines side_by_side(const std::vector<Lines>& blocks, size_t width);

// Text that is built up line by line.
class Page {
 public:
  explicit Page(const Style& style) : style_(style) {}
  const Style& style() const { return style_; }
  // The style for what is set in by `indent`.
  Style within(size_t indent) const;

  void line(size_t indent, std::string_view painted);
  void lines(size_t indent, const Lines& painted);
  // Wraps text that is not yet painted, after a label in its own ink.
  void paragraph(size_t indent, std::string_view text, std::string_view label = {}, Ink ink = Ink::bold);
  const std::string& text() const { return text_; }

 private:
  Style style_;
  std::string text_;
};

}  // namespace pagoda::report
