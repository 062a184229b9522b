#pragma once

#include <algorithm>
#include <string_view>

namespace pagoda {

// Whether one pair encloses all of it: `(a + b)`, but not `(a) + (b)`.
inline bool is_in_parentheses(std::string_view text) {
  int depth = 0;
  const auto outermost =
      std::ranges::find_if(text, [&](char c) { return (depth += int{c == '('} - int{c == ')'}) == 0; });
  return text.starts_with('(') && outermost == std::prev(text.end());
}

}  // namespace pagoda
