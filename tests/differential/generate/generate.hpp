#pragma once

#include "differential/generate/families.hpp"
#include "differential/generate/writer.hpp"

// Specs whose claims are mostly true or nearly true: few random claims are, and only those test a prover.
// Nothing here checks types, so a few do not load.
namespace pagoda::differential {

class Generator {
 public:
  explicit Generator(const std::string& grammar_folder);

  std::vector<std::string> families() const;
  std::string from_language(uint64_t seed) const;
  std::string from_family(const std::string& family, uint64_t seed) const;

 private:
  Grammar language_;
  std::map<std::string, Productions> families_;
};

}  // namespace pagoda::differential
