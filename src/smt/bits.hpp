#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/term.hpp"

// Bounded ints as signed bit-vectors.
namespace pagoda::smt {

// A width that holds the value of every subterm wherever all the formulas are true, so that nothing wraps.
// 0 if they have no xor, or do not bound all their ints by constants.
size_t exact_width(const logic::Terms& formulas);

std::string bits_text(const mpz_class& value, size_t width);
// Nothing for an operator that is written as on ints.
std::optional<std::string> bits_operation(logic::Op op, const std::vector<std::string>& arguments);

}  // namespace pagoda::smt
