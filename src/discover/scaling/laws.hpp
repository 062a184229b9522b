#pragma once

#include "discover/term.hpp"

namespace pagoda::discover {

// A size at which a problem is posed, and the parameter that stands for it.
struct Size {
  Term parameter;
  int64_t value = 0;
};

// A numeral as a function of the sizes.
struct Law {
  Term term;
  int64_t divisor = 1;  // it rounds by this, so the sizes' residues matter
  int64_t least = 1;    // it is negative or means nothing at smaller sizes
};

// The simplest that gives this value: N - 1, 2 * N, N // 2 or N * (N + 1) // 2, say. None if all are
// far-fetched.
std::optional<Law> law_for(const model::Number& value, const std::vector<Size>& sizes);

// For the answer to a problem: any polynomial in a large size that has small coefficients and this value.
std::optional<Law> law_for_answer(int64_t value, const std::vector<Size>& sizes);

}  // namespace pagoda::discover
