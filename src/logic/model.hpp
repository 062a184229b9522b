#pragma once

#include <map>

#include "logic/term.hpp"
#include "logic/traverse.hpp"

namespace pagoda::logic {

// Values for variables and functions. One that is not listed is 0, or false, everywhere.
struct Model {
  Substitution variables;
  std::map<Function, Lambda> functions;

  // A constant or a polynomial in algebraic constants; but a binder over very many values stays in the
  // result.
  Term evaluate(const Term& term) const;
};

}  // namespace pagoda::logic
