#pragma once

#include <optional>

#include "logic/term.hpp"

namespace pagoda::logic {

// The operator that `word` names, here and in SMT-LIB alike, on these arguments; nothing if it names none.
std::optional<Term> apply_operator(const std::string& word, const Terms& arguments);

// 7, -7, 1/3 or 0.25; the last two are reals.
std::optional<Term> read_numeral(const std::string& word);

}  // namespace pagoda::logic
