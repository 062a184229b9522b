#pragma once

#include <string>

#include "discover/term.hpp"

namespace pagoda::discover {

// Writes the IR as text that loads after the spec, and means the same. Bound variables get names that hide
// nothing. It throws Unsupported where the spec hides a built-in name that has no other spelling.
class Printer {
 public:
  // A table or an irrational number, which text can give only as a `const` of its own.
  struct Constant {
    Term value;
    std::string name;
    std::string declaration;
  };

  // `declared` are constants that the spec has already.
  explicit Printer(const model::Spec& spec, std::vector<Constant> declared = {})
      : spec_(spec), constants_(std::move(declared)) {}

  std::string print(const Term& term) { return print(term, Level::any); }
  std::string print(const model::Claim& claim);  // without its hints
  std::string print(const model::Hints& hints);  // `keeping` and `by`, each after a space
  std::string print(
      const model::Strategy& strategy);  // its memory is scalars, and a rule has one store at most
  // Those given, and then those that must be declared before what has been printed.
  const std::vector<Constant>& constants() const { return constants_; }

  // Names a variable that is free in what is printed next.
  std::string bind(const model::Binder& binder);
  // For a new declaration: `stem`, with a number if that is taken.
  std::string fresh_name(const std::string& stem) const;

 private:
  using Level = model::Precedence;
  using Rendered = std::pair<std::string, Level>;

  bool declares(const std::string& name) const;
  bool is_taken(const std::string& name) const;
  std::string print(const Term& term, Level least);
  std::string print(const model::Domain& domain);
  // plays/quote_steps.cpp: moves, branches and loops, on lines indented this deep.
  std::string print(const model::Script& script, size_t depth);
  std::string print(const model::PlanStep& step, size_t depth);
  std::string list(const std::vector<model::ExprPtr>& items);
  std::string name_of(const Term& constant);
  std::string isolate(const model::Number& root, const std::string& name);
  Rendered render(const Term& term);
  Rendered value(const Term& term);
  Rendered applied(const std::string& name, const Term& term, std::string_view brackets = "()");
  Rendered built_in(const std::string& name, const Term& term, const std::function<Term()>& otherwise = {});
  Rendered constant(const Term& term);
  Rendered item(const Term& term);
  Rendered infix(const Term& term, std::string_view sign);
  Rendered inequality(const Term& term);
  Rendered power(const Term& term);
  Rendered binding(const Term& term);
  Rendered path(const Term& term);

  const model::Spec& spec_;
  std::vector<Constant> constants_;
  std::vector<std::pair<size_t, std::string>> scope_;  // slots and their names, the innermost last
  const char* table_name_ = "Weight";                  // until a strategy is printed
  bool keeps_reals_ = false;                           // a whole real must not be read as an int
};

}  // namespace pagoda::discover
