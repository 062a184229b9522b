#pragma once

#include <vector>

#include "evidence/finding.hpp"

namespace pagoda::evidence {

// What an engine is asked. The claim is a copy, so it may carry discovered hints, or be `well_formed`
// under another claim's `for`.
struct Question {
  model::SpecPtr spec;
  model::Claim claim;
  model::Settings settings = {};
  std::vector<Fact> facts = {};  // each shown over fault-free play; none depends on this claim
};

}  // namespace pagoda::evidence
