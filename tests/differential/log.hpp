#pragma once

#include <algorithm>
#include <string>

namespace pagoda::differential {

// What a trial tells its parent: lines that start with `+`, to be counted, or `!`, for a disagreement.
struct Log {
  void count(const std::string& what, size_t times = 1) {
    text += "+" + std::to_string(times) + " " + what + "\n";
  }
  void disagree(const std::string& kind, std::string detail) {
    std::replace(detail.begin(), detail.end(), '\n', ' ');
    text += "!" + kind + ": " + detail + "\n";
  }

  std::string text;
};

}  // namespace pagoda::differential
