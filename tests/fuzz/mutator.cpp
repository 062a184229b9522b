// Changed bytes seldom get past a lexer, so most changes here move whole words and bracketed groups.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace {

constexpr std::string_view brackets = "([{";
constexpr std::string_view awkward_numbers[] = {
    "0", "1", "-1", "2", "64", "1000", "0.5", "2147483648", "9223372036854775807", "-9223372036854775808"};

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// The next word or bracketed group from `at`; empty if there is none.
std::string_view piece_from(std::string_view text, size_t at) {
  while (at < text.size() && !is_in_word(text[at]) && brackets.find(text[at]) == std::string_view::npos) ++at;
  size_t end = at;
  if (at < text.size() && is_in_word(text[at])) {
    while (at > 0 && is_in_word(text[at - 1])) --at;
    while (end < text.size() && is_in_word(text[end])) ++end;
    return text.substr(at, end - at);
  }
  for (int depth = 0; end < text.size() && (depth > 0 || end == at); ++end) {
    if (brackets.find(text[end]) != std::string_view::npos) ++depth;
    if (std::string_view(")]}").find(text[end]) != std::string_view::npos) --depth;
  }
  return text.substr(at, end - at);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  static std::vector<std::string> remembered(1024, "0");  // pieces of earlier inputs
  std::minstd_rand random(seed);
  if (size == 0 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(data, data + size);
  const std::string_view target = piece_from(text, random() % size);
  std::string replacement(piece_from(text, random() % size));
  switch (random() % 4) {
    case 0: replacement = awkward_numbers[random() % std::size(awkward_numbers)]; break;
    case 1: std::swap(replacement, remembered[random() % remembered.size()]); break;
    default: break;
  }
  text.replace(static_cast<size_t>(target.data() - text.data()), target.size(), replacement);
  text.resize(std::min(text.size(), most));
  std::copy(text.begin(), text.end(), data);
  return text.size();
}
