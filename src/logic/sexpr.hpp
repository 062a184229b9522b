#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "logic/term.hpp"

namespace pagoda::logic {

// A word, or a list in parentheses.
struct Sexpr {
  std::string word;
  std::vector<Sexpr> items;
  bool is_list = false;

  const Sexpr& at(size_t index) const;  // throws Unsupported past the end
};

// All that the text holds, as one list. Throws Unsupported.
Sexpr read_sexprs(std::string_view text);

// The operator that `word` names, here and in SMT-LIB alike, on these arguments; nothing if it names none.
std::optional<Term> apply_operator(const std::string& word, const Terms& arguments);

// 7, -7, 1/3 or 0.25; the last two are reals.
std::optional<Term> read_numeral(const std::string& word);

}  // namespace pagoda::logic
