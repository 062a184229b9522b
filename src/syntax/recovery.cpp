// How the parser goes on after a syntax error: at the next statement, step, rule or declaration. All here is
// guesswork, but it is used only on text that has an error, and every path through it keeps an error.
#include <fmt/core.h>

#include <utility>

#include "support/lists.hpp"
#include "syntax/limits.hpp"
#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::syntax {
namespace {

using Declares = Declaration::Kind;

bool gives_a_name(Declares kind) {
  return !is_in(kind, std::array{Declares::assume, Declares::init, Declares::end_rule, Declares::stuck_rule,
                                 Declares::payoff, Declares::show, Declares::search_depth, Declares::import});
}

bool at_any(const Cursor& in, std::initializer_list<std::string_view> words, size_t ahead = 0) {
  return std::ranges::any_of(words, [&](std::string_view word) { return in.at(word, ahead); });
}

bool at_store(const Cursor& in, size_t ahead) { return at_any(in, {"=", "+=", "-=", "*="}, ahead); }

// Takes a token, and keeps count of the brackets that are open.
void pass(Cursor& in, int& braces, int& others) {
  braces += (in.at("{") ? 1 : 0) - (in.at("}") ? 1 : 0);
  others += (at_any(in, {"(", "["}) ? 1 : 0) - (at_any(in, {")", "]"}) ? 1 : 0);
  in.go_to(in.place() + 1);
}

}  // namespace

bool is_past_limit(const Diagnostic& error) {
  return error.message.find("past the limit of") != std::string::npos;
}

std::optional<Declaration> Parser::next_declaration() {
  std::optional<Declaration> result = next_despite_errors();
  while (result && result->is_broken && result->errors.empty()) result = next_despite_errors();
  if (result && !result->errors.empty()) throw InputError(result->errors);
  return result;
}

std::optional<Declaration> Parser::next_despite_errors() {
  while (in_.at(";")) in_.take();
  if (in_.at(Token::Kind::end)) return std::nullopt;
  const size_t first = in_.place();
  if (in_.starts_line() && (!follows_error_ || at_declaration())) margin_ = in_.indent();
  Declaration result;
  try {
    whole_declaration(result);
  } catch (const InputError& error) {
    skip_declaration(result, first, error);
  }
  result.errors = std::exchange(errors_, {});
  follows_error_ = !result.errors.empty();
  return result;
}

// The word of a declaration that the next token, an undeclared name, seems to stand for; else "".
std::string Parser::misspelt_declaration() const {
  const std::string& word = in_.peek().text;
  if (!in_.at(Token::Kind::name) || declaration_words().contains(word) || role_of(word) != Role::none)
    return "";
  if (in_.starts_line(1) || (in_.at(Token::Kind::symbol, 1) && !in_.at("(", 1))) return "";
  if (is_in(word, std::array{"play", "pair", "plays", "with", "wins", "cost", "moves"})) return "";
  static const std::map<std::string, std::string> synonyms = {
      {"parameter", "param"}, {"constant", "const"}, {"variable", "var"},   {"state", "var"},
      {"function", "def"},    {"fn", "def"},         {"define", "def"},     {"action", "move"},
      {"rule", "move"},       {"theorem", "claim"},  {"property", "claim"}, {"assert", "claim"},
      {"include", "import"},  {"puzzle", "game"}};
  if (const auto found = synonyms.find(word); found != synonyms.end()) return found->second;
  return nearest_word(word, mapped(declaration_words(), [](const auto& entry) { return entry.first; }));
}

bool Parser::at_declaration() const {
  const bool at_margin = in_.starts_line() && in_.indent() <= margin_;
  const auto found = declaration_words().find(in_.peek().text);
  if (found == declaration_words().end() || in_.at(Token::Kind::text))
    return at_margin && !misspelt_declaration().empty();
  if (in_.at("stuck")) return at_any(in_, {"wins", "loses", "draws"}, 1);
  if (in_.at("search")) return in_.at("depth", 1);
  if (in_.at("import")) return in_.starts_line() && !in_.at(Token::Kind::symbol, 1);
  if (!gives_a_name(found->second)) return in_.starts_line() && !at_store(in_, 1) && !in_.at("[", 1);
  if (at_margin) return !in_.at(Token::Kind::symbol, 1);
  // Within a line or a block, the word may be a slip for a name or for `let`, or be that of `1 move`.
  if (in_.at("var") && in_.at("=", 2)) return false;
  if (in_.at("move")) return in_.at(Token::Kind::name, 1) && at_any(in_, {"(", "{", "when", "by"}, 2);
  return in_.at(Token::Kind::name, 1) && !in_.starts_line(1) &&
         at_any(in_, {":", "=", "in", "(", "[", "{", ",", "for"}, 2) && !at_any(in_, {"when", "search"}, 1);
}

bool Parser::at_statement() const {
  if (at_any(in_, {"let", "if", "for", "require", "again"})) return true;
  return in_.at(Token::Kind::name) &&
         (at_store(in_, 1) || at_any(in_, {"[", ","}, 1) || !misspelt_statement().empty());
}

bool Parser::at_plan_step() const { return at_any(in_, {"let", "if", "for"}) || in_.at(Token::Kind::name); }

bool Parser::at_rule() const { return at_any(in_, {"after", "pair", "when", "play"}); }

void Parser::note(const InputError& error) {
  is_before_is_ = false;
  if (++error_count_ > limits::errors) {
    errors_.push_back({in_.here(), fmt::format("this is past the limit of {} errors", limits::errors)});
    throw InputError(errors_);
  }
  for (const Diagnostic& each : error.diagnostics()) {
    // A reserved word that was declared as a name is refused once, and not at each use.
    if (is_in(each.span.text(), misused_words_)) continue;
    if (each.message.find("is a reserved word") != std::string::npos)
      misused_words_.push_back(each.span.text());
    if (errors_.empty() || errors_.back().span.begin != each.span.begin) errors_.push_back(each);
  }
}

void Parser::skip_declaration(Declaration& broken, size_t first, const InputError& error) {
  if (is_past_limit(error.diagnostics().back())) {
    if (errors_.empty() || !is_past_limit(errors_.back())) errors_.push_back(error.diagnostics().back());
    throw InputError(errors_);
  }
  const size_t failed = in_.place();
  in_.go_to(first);
  const Span start = in_.here();
  const auto word = declaration_words().find(failed == first ? misspelt_declaration() : in_.peek().text);
  const bool is_known = word != declaration_words().end();
  broken = {};
  broken.is_broken = true;
  broken.kind = is_known ? word->second : Declares::constant;
  bool lists_names = broken.kind == Declares::enumeration || broken.kind == Declares::players;
  const bool is_named = gives_a_name(broken.kind) && broken.kind != Declares::players;
  if (is_named && is_known && in_.at(Token::Kind::name, 1))
    broken.name = {in_.peek(1).text, {start.source, in_.peek(1).begin, in_.peek(1).end}};
  // After an error the braces are in doubt, so this may be the rest of a block.
  const bool is_left_over =
      follows_error_ && failed == first && !(in_.starts_line() && in_.indent() <= margin_);
  if (is_left_over) broken.name = {};

  int braces = 0;
  int others = 0;
  const auto pass_over = [&] {
    if (in_.at(Token::Kind::name) && role_of(in_.peek().text) == Role::none)
      broken.passed_over.push_back(in_.peek().text);
    pass(in_, braces, others);
  };
  for (pass_over(); !in_.at(Token::Kind::end); pass_over()) {
    const bool is_inner = in_.at("var") && braces > 0 && !(in_.starts_line() && in_.indent() <= margin_);
    // An open range or a dangling operator may have taken a misspelt word for a name.
    const bool may_resume =
        in_.place() > failed ||
        (in_.starts_line() &&
         (in_.place() == failed || (in_.place() + 1 == failed && !misspelt_declaration().empty())));
    if (in_.place() < failed && in_.at("//") && in_.starts_line() && errors_.empty())
      errors_.push_back({in_.here(), "`//` divides, so this line was read as part of the one before",
                         "a comment starts with `#`"});
    if (may_resume && !is_inner && at_declaration()) break;
    lists_names = lists_names && (in_.place() == first + 1 || !in_.starts_line() || braces > 0) &&
                  !in_.at(":") && !in_.at("in");
    if (lists_names && in_.at(Token::Kind::name) && in_.peek().text != broken.name.text)
      broken.members.push_back({in_.peek().text, in_.here()});
  }
  broken.span = in_.since(start);
  // A misspelt word that comes next gets its own error. After an error in a block, its braces are in doubt.
  if (in_.place() >= failed && errors_.empty() && !is_left_over) note(error);
  is_before_is_ = false;
}

// False if it has an error. Then the next item or the end of the block comes next.
bool Parser::item_of_block(bool (Parser::*at_item)() const, const std::function<void()>& parse) {
  const size_t first = in_.place();
  const size_t indent = in_.indent();
  const bool is_outside = in_.at(Token::Kind::name) && at_declaration();  // so the block was left open
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    if (is_past_limit(error.diagnostics().back())) throw;
    note(error);
  }
  const size_t failed = std::max(in_.place(), first + 1);
  in_.go_to(first);
  for (int braces = 0, others = 0; !is_outside && !in_.at(Token::Kind::end); pass(in_, braces, others)) {
    if (in_.place() < failed) continue;
    if (at_declaration()) break;
    if (braces > 0) continue;
    if (in_.at("}") || (in_.at(";") && others <= 0)) break;
    if (in_.starts_line() && in_.indent() <= indent && (this->*at_item)()) break;
  }
  return false;
}

// The names that a statement with an error may have been meant to give, as in `lett t = 1`.
std::vector<Name> Parser::names_let_since(size_t first) {
  const size_t last = in_.place();
  std::vector<Name> named;
  in_.go_to(first);
  const bool may_be_let = in_.at("let") || in_.at("var") || (in_.at(Token::Kind::name) && in_.at("=", 2));
  for (in_.go_to(first + 1); may_be_let && in_.place() < last; in_.go_to(in_.place() + 1)) {
    if (in_.at(Token::Kind::name)) {
      named.push_back({in_.peek().text, in_.here()});
      locals_.push_back(in_.peek().text);
    } else if (!at_any(in_, {"(", ","})) {
      break;
    }
  }
  in_.go_to(last);
  return named;
}

// False if it has an error. Then the move's statements come next, or the error is thrown on.
bool Parser::header_of_move(const std::function<void()>& parse) {
  const size_t first = in_.place();
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    if (is_past_limit(error.diagnostics().back())) throw;
    const size_t failed = in_.place();
    // What comes straight after the name may be arguments that have lost their parenthesis.
    if (failed == first && !in_.at("if") && nearest_word(in_.peek().text, {"when", "cost"}).empty()) throw;
    while (!in_.at(Token::Kind::end) && !at_declaration() && !in_.at("}") &&
           !at_store(in_, in_.place() == failed ? 1 : 0)) {
      const bool opens = in_.at("{");
      in_.go_to(in_.place() + 1);
      if (!opens || !at_statement() || in_.at(",", 1)) continue;
      in_.go_to(in_.place() - 1);
      note(error);
      return false;
    }
    in_.go_to(failed);
    throw;
  }
}

// A block that is still open at the next declaration ends there.
void Parser::close_block(const Name& opening) {
  try {
    in_.close(opening, "}");
  } catch (const InputError& error) {
    if (!in_.at(Token::Kind::end) && !at_declaration()) throw;
    if (errors_.empty()) note(error);
  }
}

}  // namespace pagoda::syntax
