#pragma once

#include <string>

#include "logic/term.hpp"

namespace pagoda::smt {

// A script's first line: `set-logic`, with a logic whose definition in SMT-LIB allows all that is written.
// The linear logics have no `div` or `mod` even by a numeral, so some linear scripts declare a nonlinear one;
// a comment then says so.
std::string logic_line(const logic::Terms& formulas, bool in_bits);

// The logic that says how hard the script is: the declared one, made linear if the comment is there.
std::string logic_in_effect(const std::string& script);

}  // namespace pagoda::smt
