#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pagoda::rules {

// The arguments of one use of a rule, each `key` or `key=value`.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(std::vector<std::string> words) : words_(std::move(words)) {}

  bool has(const std::string& key) const;
  std::vector<std::string> values(const std::string& key) const;
  std::optional<std::string> value(const std::string& key) const;
  // Throws Unsupported unless it is an int from `low` to `high`.
  int number(const std::string& key, int fallback, int low, int high) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace pagoda::rules
