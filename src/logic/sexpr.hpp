#pragma once

#include <string>
#include <string_view>
#include <vector>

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

}  // namespace pagoda::logic
