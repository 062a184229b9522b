#pragma once

#include <string>
#include <vector>

#include "logic/goal.hpp"

namespace pagoda::smt {

// Standalone SMT-LIB 2, ending in (check-sat), that is unsatisfiable only if the goal holds. It has generated
// names alone. Folds, paths, gcd, xor and powers are uninterpreted, except that a goal with xor whose ints
// all have constant bounds is written exactly, in bit-vectors.
std::string script(const logic::Goal& goal);

// A script with what is needed to read a model of it.
struct Query {
  std::string text;
  std::vector<std::pair<std::string, logic::Function>> symbols;  // by their names in the text
  bool exact = true;                                             // nothing was left uninterpreted
};
Query query(const logic::Goal& goal);

}  // namespace pagoda::smt
