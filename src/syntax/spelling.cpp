#include "syntax/spelling.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <string_view>

namespace pagoda::syntax {
namespace {

constexpr size_t longest_compared = 48;
constexpr size_t most_compared = 500;  // so that a huge spec with many errors is still refused quickly

// Lower case, with each Cyrillic or Greek letter that looks like a Latin one replaced by it.
std::u32string skeleton(const std::string& name, bool fold_case) {
  constexpr std::u32string_view foreign = U"аеорсухіАВЕКМНОРСТХοΑΒΕΗΚΜΝΟΡΤΧ";
  constexpr std::u32string_view latin = U"aeopcyxiABEKMHOPCTXoABEHKMNOPTX";
  std::u32string result;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(name.c_str());
  for (utf8proc_int32_t code = 0; *bytes != 0 && result.size() <= longest_compared;) {
    bytes += std::max<utf8proc_ssize_t>(1, utf8proc_iterate(bytes, -1, &code));
    const size_t twin = foreign.find(static_cast<char32_t>(code));
    if (twin != std::u32string_view::npos) code = static_cast<utf8proc_int32_t>(latin[twin]);
    result += static_cast<char32_t>(fold_case ? utf8proc_tolower(code) : code);
  }
  return result;
}

// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(const std::u32string& a, const std::u32string& b) {
  const size_t width = b.size() + 1;
  std::vector<size_t> table((a.size() + 1) * width);
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = table[i * width + j];
      best = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({table[(i - 1) * width + j] + 1, table[i * width + j - 1] + 1,
                       table[(i - 1) * width + j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, table[(i - 2) * width + j - 2] + 1);
      }
    }
  }
  return table.back();
}

}  // namespace

std::string nearest_word(const std::string& written, const std::vector<std::string>& candidates) {
  const std::u32string wanted = skeleton(written, true);
  if (wanted.size() > longest_compared) return "";
  size_t least = (wanted.size() + 1) / 3 + 1;
  if (wanted.size() < 3) least = 1;
  const std::string* nearest = nullptr;
  size_t compared = 0;
  for (const std::string& candidate : candidates) {
    if (candidate == written || (candidates.size() > most_compared && candidate[0] != written[0])) continue;
    if (++compared > most_compared) break;
    if (skeleton(candidate, false) == skeleton(written, false)) return candidate;
    const size_t distance = edit_distance(wanted, skeleton(candidate, true));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? *nearest : "";
}

std::string did_you_mean(const std::string& written, const std::vector<std::string>& candidates) {
  const std::string meant = nearest_word(written, candidates);
  if (meant.empty()) return "";
  const bool is_twin = skeleton(meant, false) == skeleton(written, false);
  return "did you mean `" + meant + "`?" +
         (is_twin ? " It looks the same, but has letters of another alphabet" : "");
}

}  // namespace pagoda::syntax
