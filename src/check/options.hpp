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
  // Waits longer for the prover where search has settled a claim, so that the same proof is found each time.
  bool patient = false;
  std::vector<std::string> claims;    // only these, and what they need; empty for all
  std::vector<std::string> settings;  // such as N=8 and N=2..12
  search::Options search;
  prove::Options prove;

  bool uses_smt() const { return engine != Engine::search; }
  bool uses_search() const { return engine != Engine::smt; }
};

}  // namespace pagoda::check
