#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace pagoda::differential {

// The same numbers for a seed on every platform.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}
  size_t below(size_t bound) { return engine_() % bound; }

 private:
  std::mt19937_64 engine_;
};

struct Alternative {
  size_t weight = 1;
  std::string text;
};
using Productions = std::map<std::string, std::vector<Alternative>>;

// The families of specs.grammar, which describes its own format.
std::map<std::string, Productions> read_grammar(const std::string& text);

// Writes the parts of one spec.
class Writer {
 public:
  Writer(Productions productions, Random& random) : productions_(std::move(productions)), random_(random) {}

  std::string write(const std::string& name);

 private:
  std::string choose(const std::string& name, size_t depth);
  std::string expand(const std::string& text, size_t depth);
  std::string reference(const std::string& name, size_t depth);
  std::string with_additions(const std::string& request, size_t depth);

  Productions productions_;
  Random& random_;
  std::map<std::string, std::string> remembered_;
};

std::string replace_all(std::string text, const std::string& from, const std::string& to);

}  // namespace pagoda::differential
