#include "rules/arguments.hpp"

#include <algorithm>
#include <charconv>

#include "support/errors.hpp"

namespace pagoda::rules {

bool Arguments::has(const std::string& key) const { return std::ranges::find(words_, key) != words_.end(); }

std::vector<std::string> Arguments::values(const std::string& key) const {
  std::vector<std::string> found;
  for (const std::string& word : words_) {
    if (word.starts_with(key + "=")) found.push_back(word.substr(key.size() + 1));
  }
  return found;
}

std::optional<std::string> Arguments::value(const std::string& key) const {
  const std::vector<std::string> found = values(key);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

int Arguments::number(const std::string& key, int fallback, int low, int high) const {
  const auto text = value(key);
  if (!text) return fallback;
  int parsed = 0;
  const char* end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, parsed);
  if (error != std::errc() || stop != end || parsed < low || parsed > high) {
    throw Unsupported("the rule's argument `" + key + "` is out of range");
  }
  return parsed;
}

}  // namespace pagoda::rules
