#pragma once

#include <string>
#include <vector>

#include "model/spec.hpp"
#include "prove/prover.hpp"
#include "search/searcher.hpp"

namespace pagoda::check {

enum class Engine { both, smt, search };

struct Options {
  Engine engine = Engine::both;
  double timeout = 30;  // seconds for each claim; 0 for none
  bool discover = true;
  std::vector<std::string> claims;    // only these, and what they need; empty for all
  std::vector<std::string> settings;  // such as N=8 and N=2..12
  search::Options search;
  prove::Options prove;

  bool uses(Engine one) const { return engine == Engine::both || engine == one; }
};

}  // namespace pagoda::check
