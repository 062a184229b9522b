#pragma once

#include <vector>

#include "evidence/question.hpp"
#include "support/deadline.hpp"

namespace pagoda::prove {

struct Candidate {
  evidence::RuleUse use;
  bool explains = true;       // if it fails, that is worth telling the user
  bool lacks_ending = false;  // the rule needs play to end, and no hint or lemma says why it does
  bool is_deep = false;       // an induction over several moves
};

// The ways to try to prove the claim, the most promising first. A quick attempt has fewer.
std::vector<Candidate> candidates(const evidence::Question& question, bool quick, const Deadline& deadline);

bool is_hypothesis(model::Form form);  // a claim about states or moves
bool tells_results(model::Form form);
// The names of the facts of such forms that can be written as formulas.
std::vector<std::string> usable_facts(const evidence::Question& question, bool (*wanted)(model::Form),
                                      const Deadline& deadline);

}  // namespace pagoda::prove
