#include <fmt/core.h>

#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::syntax {

std::vector<Statement> Parser::block() {
  const Nested nested(*this);
  if (!in_.at("{")) in_.fail_expecting("`{`", "statements go in braces: `{ x = 0 }`");
  const Name opening = in_.take();
  std::vector<Statement> statements;
  const auto at_start = [&] {
    return in_.at(Token::Kind::name) || in_.at("let") || in_.at("if") || in_.at("for") || in_.at("require") ||
           in_.at("(");
  };
  const auto at_local_var = [&] { return in_.at("var") && in_.at("=", 2); };
  const auto at_end = [&] {
    return in_.at("}") || in_.at(Token::Kind::end) || (!at_start() && at_declaration());
  };
  const auto refuse_other_text = [&] {
    if (in_.at(",")) in_.fail_expecting("`}`", "put `;` or a line break between statements");
    if (at_local_var()) in_.fail_expecting("`}`", "write `let t = E` to name a value in a move");
    if (!at_start() && !in_.at(";") && !at_end()) in_.fail_expecting("`}` or a statement");
  };
  while (!at_end()) {
    if (in_.accept(";")) continue;
    const size_t first = in_.place();
    Statement next;
    const bool is_sound = item_of_block(&Parser::at_statement, [&] {
      refuse_other_text();
      next = statement();
      if (in_.starts_line()) return;
      // What follows on its line may show that the statement was cut short.
      refuse_other_text();
      if (in_.at(Token::Kind::name) && !in_.at("again")) refuse_as_assignment();
    });
    if (!is_sound) {
      next = {};
      next.kind = Statement::Kind::let;
      next.is_broken = true;
      for (const Name& name : names_let_since(first)) next.targets.emplace_back().word = name;
    }
    statements.push_back(std::move(next));
    if (!is_sound && at_declaration()) break;
  }
  close_block(opening);
  return statements;
}

Statement Parser::statement() {
  Statement result;
  const Span first = in_.here();
  if (in_.accept("let")) {
    result.kind = Statement::Kind::let;
    const bool has_parts = in_.accept("(");
    const std::vector<Name> named = names("a name for the value");
    if (has_parts) in_.expect(")");
    result.word = named[0];
    in_.expect("=");
    result.values.push_back(expression());
    for (const Name& name : named) {
      locals_.push_back(name.text);
      if (named.size() > 1) result.targets.emplace_back().word = name;
    }
  } else if (in_.accept("if")) {
    branch(result);
  } else if (in_.accept("for")) {
    const Nested scope(*this);
    result.kind = Statement::Kind::loop;
    result.bindings = bindings();
    if (in_.accept("where")) result.values.push_back(expression());
    result.body = block();
  } else if (in_.accept("require")) {
    result.kind = Statement::Kind::require;
    result.values.push_back(expression());
  } else if (in_.at("again") && (!in_.at(Token::Kind::symbol, 1) || in_.at("}", 1) || in_.at(";", 1))) {
    in_.take();
    result.kind = Statement::Kind::again;
  } else {
    assignment(result);
  }
  result.span = in_.since(first);
  return result;
}

void Parser::branch(Statement& result) {
  result.kind = Statement::Kind::branch;
  result.values.push_back(expression());
  if (in_.at("then")) in_.fail_expecting("`{`", "as a statement, write `if P { ... } else { ... }`");
  result.body = block();
  if (!in_.accept("else")) return;
  if (in_.at("if")) {
    const Nested nested(*this);
    result.otherwise.push_back(statement());
  } else {
    result.otherwise = block();
  }
}

// Throws if the name that comes next cannot begin a store.
void Parser::refuse_as_assignment() const {
  const std::string word = in_.peek().text;
  if (role_of(word) == Role::none) {
    if (word == "elif" || word == "elsif") in_.fail(fmt::format("there is no `{}`", word), "write `else if`");
    if (word == "while")
      in_.fail("there is no `while`", "loop over a finite domain: `for i in 0..N { ... }`");
    if (word == "swap" && in_.at("(", 1)) in_.fail("there is no `swap`", "write `a, b = b, a`");
    if (word == "when") in_.fail("`when` goes before the `{`", "within a move, write `require P`");
  }
  if (!in_.at("(") && !in_.at("[", 1) && !in_.at(",", 1) && !in_.at("'", 1) &&
      !in_.at(Token::Kind::symbol, 1)) {
    in_.fail_expecting("a statement", misspelt_statement());
  }
}

std::string Parser::misspelt_statement() const {
  if (role_of(in_.peek().text) != Role::none) return "";
  return did_you_mean(in_.peek().text, {"let", "require", "for", "else", "again"});
}

void Parser::assignment(Statement& result) {
  refuse_as_assignment();
  const std::string misspelt = misspelt_statement();
  do {
    result.targets.push_back(operand());
  } while (in_.accept(","));
  if (in_.at("-") && in_.at("-", 1)) in_.fail("`--` is not an operator", "write `x -= 1`");
  if (!in_.at("=") && !in_.at("+=") && !in_.at("-=") && !in_.at("*=")) in_.fail_expecting("`=`", misspelt);
  result.word = in_.take();
  result.values = expressions();
  if (result.values.size() != result.targets.size()) {
    throw InputError(Diagnostic{
        result.word.span,
        fmt::format("this stores {} in {}",
                    result.values.size() == 1 ? "1 value" : fmt::format("{} values", result.values.size()),
                    result.targets.size() == 1 ? "1 place" : fmt::format("{} places", result.targets.size())),
        "write `a, b = E1, E2`, or put `;` between statements"});
  }
}

}  // namespace pagoda::syntax
