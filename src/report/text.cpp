#include "report/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

namespace pagoda::report {
namespace {

struct Letter {
  std::string_view bytes;
  int32_t code = -1;  // negative for a byte that is not UTF-8
};

Letter first_letter(std::string_view text) {
  int32_t code = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return length > 0 ? Letter{text.substr(0, static_cast<size_t>(length)), code} : Letter{text.substr(0, 1)};
}

bool steers_the_display(int32_t code) {
  const auto* property = utf8proc_get_property(code);
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return reorders || code == 0xFFFE || code == 0xFFFF || property->category == UTF8PROC_CATEGORY_CC ||
         property->category == UTF8PROC_CATEGORY_ZL || property->category == UTF8PROC_CATEGORY_ZP;
}

size_t columns_of(const Letter& letter) {
  return letter.code < 0 ? 1 : static_cast<size_t>(utf8proc_charwidth(letter.code));
}

std::string_view code_of(Ink ink) {
  switch (ink) {
    case Ink::plain: break;
    case Ink::bold: return "1";
    case Ink::faint: return "2";
    case Ink::good: return "1;32";
    case Ink::cautious: return "33";
    case Ink::bad: return "1;31";
    case Ink::contrary: return "1;35";
    case Ink::changed: return "1;36";
  }
  return "";
}

Lines split_at(std::string_view text, char separator) {
  Lines parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const Letter letter = first_letter(text);
    if (letter.code < 0) {
      out += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    } else if (letter.code == '\t') {
      out += ' ';
    } else if (steers_the_display(letter.code)) {
      out += fmt::format("\\u{:04x}", letter.code);
    } else {
      out += letter.bytes;
    }
    text.remove_prefix(letter.bytes.size());
  }
  return out;
}

std::string paint(const Style& style, Ink ink, std::string_view text) {
  if (!style.colour || ink == Ink::plain || text.empty()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", code_of(ink), printable(text));
}

size_t width_of(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    if (text[0] == '\x1b') {
      text.remove_prefix(std::min(text.find('m'), text.size() - 1) + 1);
      continue;
    }
    const Letter letter = first_letter(text);
    width += columns_of(letter);
    text.remove_prefix(letter.bytes.size());
  }
  return width;
}

size_t widest(const Lines& lines) {
  size_t width = 0;
  for (const std::string& line : lines) width = std::max(width, width_of(line));
  return width;
}

std::string pad_right(const std::string& text, size_t width) {
  return text + std::string(width - std::min(width, width_of(text)), ' ');
}

std::string pad_left(const std::string& text, size_t width) {
  return std::string(width - std::min(width, width_of(text)), ' ') + text;
}

std::string shortened(std::string_view text, size_t width) {
  std::string whole = printable(text);
  if (width_of(whole) <= width) return whole;
  std::string_view rest = whole;
  for (size_t used = 1;;) {
    const Letter letter = first_letter(rest);
    used += columns_of(letter);
    if (used > width) return whole.substr(0, whole.size() - rest.size()) + "…";
    rest.remove_prefix(letter.bytes.size());
  }
}

Lines wrapped(std::string_view text, size_t width) {
  Lines lines;
  for (const std::string& paragraph : split_lines(text)) {
    lines.emplace_back();
    size_t used = 0;
    for (const std::string& word : split_at(printable(paragraph), ' ')) {
      const size_t needed = width_of(word);
      if (used > 0 && used + 1 + needed > width) {
        lines.emplace_back();
        used = 0;
      }
      if (used > 0) lines.back() += ' ';
      lines.back() += word;
      used += needed + (used > 0 ? 1 : 0);
    }
  }
  return lines;
}

Lines split_lines(std::string_view text) { return split_at(text, '\n'); }

std::string joined(const Lines& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (part.empty()) continue;
    if (!out.empty()) out += separator;
    out += part;
  }
  return out;
}

std::string listed(const Lines& parts, std::string_view conjunction) {
  if (parts.size() < 2) return joined(parts, "");
  return fmt::format("{} {} {}", joined(Lines(parts.begin(), parts.end() - 1), ", "), conjunction,
                     parts.back());
}

Lines tabulated(const std::vector<Lines>& rows, size_t gap) {
  std::vector<size_t> widths;
  for (const Lines& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  Lines lines;
  for (const Lines& row : rows) {
    lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] > 0) lines.back() += pad_right(row[i], widths[i] + gap);
    }
  }
  return lines;
}

Lines side_by_side(const std::vector<Lines>& blocks, size_t width) {
  constexpr size_t gap = 4;
  size_t column = 0;
  for (const Lines& block : blocks) column = std::max(column, widest(block));
  const size_t abreast = std::max<size_t>(1, (width + gap) / (column + gap));
  Lines lines;
  for (size_t first = 0; first < blocks.size(); first += abreast) {
    if (first > 0) lines.emplace_back();
    const size_t top = lines.size();
    for (size_t i = first; i < std::min(first + abreast, blocks.size()); ++i) {
      lines.resize(std::max(lines.size(), top + blocks[i].size()));
      for (size_t row = 0; row < blocks[i].size(); ++row) {
        lines[top + row] = pad_right(lines[top + row], (i - first) * (column + gap)) + blocks[i][row];
      }
    }
  }
  return lines;
}

Style Page::within(size_t indent) const {
  constexpr size_t narrowest = 30;
  Style inner = style_;
  inner.width = std::max(style_.width, indent + narrowest) - indent;
  return inner;
}

void Page::line(size_t indent, std::string_view painted) {
  painted = painted.substr(0, painted.find_last_not_of(' ') + 1);
  if (!painted.empty()) text_.append(indent, ' ').append(painted);
  text_ += '\n';
}

void Page::lines(size_t indent, const Lines& painted) {
  for (const std::string& one : painted) line(indent, one);
}

void Page::paragraph(size_t indent, std::string_view text, std::string_view label, Ink ink) {
  const std::string lead = printable(label);
  Lines body = wrapped(joined({lead, std::string(text)}, " "), within(indent).width);
  if (!body.empty() && body[0].starts_with(lead)) body[0].replace(0, lead.size(), paint(style_, ink, lead));
  lines(indent, body);
}

}  // namespace pagoda::report
