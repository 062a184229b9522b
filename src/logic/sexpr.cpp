#include "logic/sexpr.hpp"

#include "logic/operators.hpp"
#include "support/errors.hpp"

namespace pagoda::logic {
namespace {

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

}  // namespace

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

std::optional<Term> apply_operator(const std::string& word, const Terms& arguments) {
  if (const std::optional<Op> op = op_named(word)) {
    const OpRow row = row_of(*op);
    if (row.build != nullptr && (row.arity == 0 || row.arity == arguments.size()))
      return row.build(arguments);
  }
  if (arguments.size() == 1 && word == "-") return -arguments[0];
  if (arguments.size() == 1 && word == "abs") return absolute(arguments[0]);
  if (arguments.size() != 2) return std::nullopt;
  const Term& a = arguments[0];
  const Term& b = arguments[1];
  if (word == "=>") return implies(a, b);
  if (word == "!=") return not_equal(a, b);
  if (word == ">=") return less_equal(b, a);
  if (word == ">") return less(b, a);
  if (word == "-") return a - b;
  if (word == "min") return minimum(a, b);
  if (word == "max") return maximum(a, b);
  return std::nullopt;
}

std::optional<Term> read_numeral(const std::string& word) {
  const size_t start = word.starts_with('-') ? 1 : 0;
  const size_t mark = word.find_first_of("./");
  const std::string whole = word.substr(0, mark);
  if (!all_digits(std::string_view(whole).substr(start))) return std::nullopt;
  if (mark == std::string::npos) return integer(mpz_class(whole, 10));
  const std::string rest = word.substr(mark + 1);
  if (!all_digits(rest)) return std::nullopt;
  if (word[mark] == '/') return real(mpq_class(mpz_class(whole, 10), mpz_class(rest, 10)));
  return real(mpq_class(mpz_class(whole + rest, 10), mpz_class("1" + std::string(rest.size(), '0'), 10)));
}

}  // namespace pagoda::logic
