#pragma once

#include <algorithm>
#include <string>

namespace pagoda::differential {

// What a trial tells its parent: lines that start with `+`, to be counted, `!`, for a disagreement, or `=`,
// for the rewritten spec.
struct Log {
  void count(const std::string& what, size_t times = 1) {
    text += "+" + std::to_string(times) + " " + what + "\n";
  }
  // The signature stays the same while a spec shrinks.
  void disagree(const std::string& signature, const std::string& detail) {
    std::string line = "!" + signature + "\t" + detail;
    std::replace(line.begin(), line.end(), '\n', ' ');
    text += line + "\n";
  }
  void quote(const std::string& spec) {
    text += '=';
    for (const char letter : spec) text += letter == '\n' ? std::string("\n=") : std::string(1, letter);
    text += '\n';
  }

  std::string text;
};

}  // namespace pagoda::differential
