#include "logic/sexpr.hpp"

#include "support/errors.hpp"

namespace pagoda::logic {

const Sexpr& Sexpr::at(size_t index) const {
  if (index >= items.size()) throw Unsupported("a list is too short");
  return items[index];
}

Sexpr read_sexprs(std::string_view text) {
  constexpr size_t deepest_list = 3100;
  const Sexpr empty_list{.word = {}, .items = {}, .is_list = true};
  std::vector<Sexpr> open = {empty_list};
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.size(), text.find_first_of("() \t\r\n", at));
    if (end > at) {
      open.back().items.push_back({.word = std::string(text.substr(at, end - at)), .items = {}});
      at = end;
      continue;
    }
    if (text[at] == '(') open.push_back(empty_list);
    if (open.size() > deepest_list) throw Unsupported("lists are nested too deeply");
    if (text[at] == ')') {
      if (open.size() == 1) throw Unsupported("a parenthesis closes nothing");
      open[open.size() - 2].items.push_back(std::move(open.back()));
      open.pop_back();
    }
    ++at;
  }
  if (open.size() != 1) throw Unsupported("a parenthesis is not closed");
  return std::move(open[0]);
}

}  // namespace pagoda::logic
