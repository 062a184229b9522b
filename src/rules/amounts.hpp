#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// Whether no move stores to it.
bool is_fixed_variable(Context& context, size_t variable);

// Numbers that the rules and the lemmas mention, and that may bound a measure or its steps. Each is read at
// the start, so none changes in the course of a play; nothing else about the choice bears on soundness.
struct Amounts {
  Terms terms;          // that are not constants
  mpq_class least = 1;  // of the sizes of the constants other than 0
  mpq_class greatest = 1;

  // Far above each of them, in both signs.
  Terms ceilings() const;
};
Amounts fixed_amounts(Context& context);

}  // namespace pagoda::rules
