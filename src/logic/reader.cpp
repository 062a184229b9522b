#include "logic/reader.hpp"

#include <algorithm>

namespace pagoda::logic {
namespace {

bool all_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

std::optional<Term> apply_unary(const std::string& word, const Term& a) {
  if (word == "not") return logical_not(a);
  if (word == "-") return -a;
  if (word == "abs") return absolute(a);
  if (word == "floor") return floor(a);
  if (word == "to_real") return to_real(a);
  return std::nullopt;
}

std::optional<Term> apply_binary(const std::string& word, const Term& a, const Term& b) {
  if (word == "=>") return implies(a, b);
  if (word == "=") return equal(a, b);
  if (word == "!=") return not_equal(a, b);
  if (word == "<=") return less_equal(a, b);
  if (word == "<") return less(a, b);
  if (word == ">=") return less_equal(b, a);
  if (word == ">") return less(b, a);
  if (word == "-") return a - b;
  if (word == "/") return divide(a, b);
  if (word == "//") return floor_divide(a, b);
  if (word == "%") return modulo(a, b);
  if (word == "^") return power(a, b);
  if (word == "gcd") return gcd(a, b);
  if (word == "min") return minimum(a, b);
  if (word == "max") return maximum(a, b);
  return std::nullopt;
}

}  // namespace

std::optional<Term> apply_operator(const std::string& word, const Terms& arguments) {
  if (word == "and") return logical_and(arguments);
  if (word == "or") return logical_or(arguments);
  if (word == "+") return add(arguments);
  if (word == "*") return multiply(arguments);
  if (word == "xor") return bitwise_xor(arguments);
  if (arguments.size() == 1) return apply_unary(word, arguments[0]);
  if (arguments.size() == 2) return apply_binary(word, arguments[0], arguments[1]);
  if (arguments.size() == 3 && word == "ite") return conditional(arguments[0], arguments[1], arguments[2]);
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
