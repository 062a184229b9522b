#pragma once

#include <map>
#include <string>
#include <vector>

#include "differential/generate/random.hpp"

namespace pagoda::differential {

struct Alternative {
  size_t weight = 1;
  std::string text;
};
using Productions = std::map<std::string, std::vector<Alternative>>;

// grammar/family_common.grammar describes the format.
std::map<std::string, Productions> read_families(const std::string& text);

// Writes the parts of one spec.
class FamilyWriter {
 public:
  FamilyWriter(Productions productions, Random& random)
      : productions_(std::move(productions)), random_(random) {}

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
