#pragma once

#include "discover/scaling/laws.hpp"
#include "evidence/question.hpp"

namespace pagoda::discover {

// The sizes from `low` up that are congruent to the ones posed.
struct Scope {
  int64_t modulus = 1;
  int64_t low = 1;
};

// A question posed at fixed sizes, with parameters in their place. At the sizes' own values it is the same
// game and the same claim.
struct Generalisation {
  evidence::Question question;  // with no facts
  std::vector<Size> sizes;
  Terms laws = {};            // that stand for numerals
  bool was_in_scope = false;  // the claim's `for` pinned a size, so lemmas need a `for` too
  int64_t divisor = 1;        // of all the laws
  int64_t least = 1;

  // `const N = 1985` for each new name that the text uses.
  std::string constants_for(const std::string& text, const model::Spec& original) const;
  Term condition(const Scope& scope) const;
  evidence::Question within(const Scope& scope) const;
};

// The likeliest first. The question's claim has this index.
std::vector<Generalisation> generalisations(const evidence::Question& question, size_t claim);

}  // namespace pagoda::discover
