#pragma once

#include <string>
#include <vector>

#include "evidence/question.hpp"

namespace pagoda::prove {

// One way to show that play ends: arguments for a rule, and the lemmas that they name.
struct Ending {
  std::vector<std::string> arguments = {};
  std::vector<std::string> lemmas = {};
  bool explains = false;    // if it fails, that is worth telling the user
  bool is_lacking = false;  // no hint or lemma says why play ends
};

// The most promising first; at least one. `facts` are the proved claims, likewise. Unless `any_will_do`,
// moves are to be counted, which takes one int.
std::vector<Ending> endings(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
                            bool any_will_do, bool quick);

}  // namespace pagoda::prove
