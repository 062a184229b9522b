#include "report/line_hashes.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <map>

namespace pagoda::report {
namespace {

// The UTF-16 units of the text without its spaces and tabs, with each line end as one line feed.
std::u16string significant_units(std::string_view text) {
  std::u16string units;
  int32_t previous = 0;
  for (int32_t code = 0; !text.empty(); previous = code) {
    const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
    if (code == ' ' || code == '\t' || (code == '\n' && previous == '\r')) continue;
    if (code > 0xFFFF) {
      units += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
      units += static_cast<char16_t>(0xDC00 + (code & 0x3FF));
    } else {
      units += static_cast<char16_t>(code == '\r' ? '\n' : code);
    }
  }
  return units;
}

}  // namespace

std::vector<std::string> line_hashes(std::string_view text) {
  constexpr size_t kHashedUnits = 100;
  constexpr uint64_t kBase = 37;
  constexpr char16_t kEndOfText = 0xFFFF;
  const std::u16string units = significant_units(text) + kEndOfText;
  std::vector<std::string> hashes;
  std::map<uint64_t, size_t> repeats;
  for (size_t start = 0; start < units.size(); ++start) {
    if (start > 0 && units[start - 1] != '\n') continue;
    uint64_t hash = 0;
    for (size_t i = start; i < start + kHashedUnits; ++i)
      hash = hash * kBase + (i < units.size() ? units[i] : 0U);
    hashes.push_back(fmt::format("{:x}:{}", hash, ++repeats[hash]));
  }
  return hashes;
}

}  // namespace pagoda::report
