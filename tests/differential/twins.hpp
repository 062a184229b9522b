#pragma once

#include <string>

namespace pagoda::differential {

// A generated `isomorphic` claim maps to "twin.pgd", which has the spec's own rules, or to
// "partisan_twin.pgd", which adds a `win` rule that never applies. This keeps them in a temporary folder.
class Twins {
 public:
  Twins();
  Twins(const Twins&) = delete;
  Twins& operator=(const Twins&) = delete;
  ~Twins();

  // Writes them if the text names one. Returns the path under which to load it.
  std::string provide(const std::string& text, const std::string& path) const;

 private:
  std::string folder_;
};

}  // namespace pagoda::differential
