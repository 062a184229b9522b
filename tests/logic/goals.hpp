#pragma once

#include <string>
#include <vector>

#include "logic/goal.hpp"
#include "logic/text.hpp"

namespace pagoda::testing {

// The last formula is the conclusion.
inline logic::Goal goal_of(const std::vector<std::string>& formulas) {
  logic::Goal goal;
  for (size_t i = 0; i + 1 < formulas.size(); ++i) goal.assume(logic::parse(formulas[i]));
  return goal.concluding(logic::parse(formulas.back()));
}

}  // namespace pagoda::testing
