#pragma once

#include <random>

#include "logic/model.hpp"
#include "logic/text.hpp"

namespace pagoda::testing {

// Seeded terms as text, over the ints a, b and c, the real x and the function f.
class RandomTerms {
 public:
  explicit RandomTerms(unsigned seed) : random_(seed) {}

  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  std::string constant() { return std::to_string(below(11) - 4); }

  std::string integer(int depth) {
    if (depth == 0)
      return below(3) == 0 ? constant() : names_[static_cast<size_t>(below(static_cast<int>(names_.size())))];
    const auto part = [&] { return integer(below(depth)); };
    switch (below(linear ? 7 : 14)) {
      case 0: return list({"+", part(), part()});
      case 1: return list({"-", part(), part()});
      case 2: return list({"*", constant(), part()});
      case 3: return list({"%", part(), constant()});
      case 4: return list({"//", part(), constant()});
      case 5: return list({"ite", formula(depth - 1), part(), part()});
      case 6: return list({"xor", part(), part()});
      case 7: return list({"*", part(), part()});
      case 8: return list({"%", part(), part()});
      case 9: return list({"//", part(), part()});
      case 10: return list({"gcd", part(), part()});
      case 11: return list({"floor", real(depth - 1)});
      case 12: return list({"^", part(), list({"-", list({"%", part(), "4"}), "1"})});
      default: return list({"f", part()});
    }
  }

  std::string real(int depth) {
    if (depth == 0) return below(2) == 0 ? "x:real" : list({"/", integer(0), constant()});
    return list(
        {std::string(1, "+-*/"[below(4)]), real(below(depth)), below(2) == 0 ? real(0) : integer(depth - 1)});
  }

  std::string formula(int depth) {
    const auto part = [&] { return formula(below(depth)); };
    switch (below(depth == 0 ? 3 : 11)) {
      case 0: return list({"<=", integer(depth), integer(depth)});
      case 1: return list({"<", linear || below(2) == 0 ? integer(depth) : real(depth), integer(depth)});
      case 2:
      case 3: return list({"=", integer(depth), integer(below(depth + 1))});
      case 4: return list({"and", part(), part()});
      case 5: return list({"or", part(), part()});
      case 6: return list({"not", part()});
      case 7: return list({"=", part(), part()});
      case 8: return list({"ite", part(), part(), part()});
      default: return quantified(depth);
    }
  }

  logic::Model model() {
    logic::Model values;
    for (const char* name : {"a", "b", "c"}) values.variables[logic::parse(name)] = logic::parse(constant());
    values.variables[logic::parse("x:real")] = logic::parse(list({"/", constant(), "3"}));
    const logic::Function f{"f", {logic::Sort::integer}, logic::Sort::integer};
    values.functions[f] = logic::parse_lambda("(lambda (n) (- (% (* n n) 5) " + constant() + "))");
    return values;
  }

  bool linear = false;  // with xor, and division by constants

 private:
  static std::string list(std::initializer_list<std::string> items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "(" : " ") + item;
    return text + ")";
  }

  // Over -1..1, and often under a name that is in use.
  std::string quantified(int depth) {
    const std::string name = below(2) == 0 ? "a" : "i";
    names_.push_back(name);
    const std::string body = formula(depth - 1);
    names_.pop_back();
    const std::string range = list({"and", list({"<=", "-1", name}), list({"<=", name, "1"})});
    const bool all = below(2) == 0;
    return list({all ? "forall" : "exists", list({name}), list({all ? "=>" : "and", range, body})});
  }

  std::mt19937 random_;
  std::vector<std::string> names_ = {"a", "b", "c"};
};

}  // namespace pagoda::testing
