#include <fmt/core.h>

#include <algorithm>

#include "syntax/holes.hpp"
#include "syntax/parser.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::syntax {

Cursor::Cursor(std::shared_ptr<const Source> source) : source_(std::move(source)) {
  Scan scanned = scan(source_);
  tokens_ = std::move(scanned.tokens);
  bad_tokens_ = std::move(scanned.errors);
}

const Token& Cursor::peek(size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

bool Cursor::at(std::string_view spelling, size_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind != Token::Kind::text && token.text == spelling;
}

Name Cursor::take() {
  if (at(Token::Kind::bad)) throw InputError(bad_tokens_.at(peek().begin));
  Name taken{peek().text, here()};
  if (!at(Token::Kind::end)) ++next_;
  return taken;
}

bool Cursor::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  ++next_;
  return true;
}

void Cursor::expect(std::string_view spelling, const std::string& help) {
  if (accept(spelling)) return;
  const std::string near = did_you_mean(peek().text, {std::string(spelling)});
  fail_expecting(fmt::format("`{}`", spelling), near.empty() ? help : near);
}

Name Cursor::expect(Token::Kind kind, const std::string& what) {
  if (at(kind)) return take();
  if (kind == Token::Kind::name && at(Token::Kind::keyword) && !starts_line()) {
    fail(fmt::format("`{}` is a reserved word, so it cannot be {}", peek().text, what),
         "choose another name");
  }
  fail_expecting(what);
}

void Cursor::close(const Name& opening, std::string_view closing) {
  if (accept(closing)) return;
  fail_expecting(fmt::format("`{}`", closing),
                 fmt::format("the `{}` at line {}, column {} is still open", opening.text,
                             opening.span.line(), opening.span.column()));
}

Span Cursor::here() const { return {source_, peek().begin, peek().end}; }

Span Cursor::since(const Span& first) const {
  return {source_, first.begin, next_ == 0 ? first.end : std::max(first.begin, tokens_[next_ - 1].end)};
}

void Cursor::fail(const std::string& message, const std::string& help) const {
  // The parser looks a token ahead, so that one may be the cause.
  for (const size_t ahead : {size_t{0}, size_t{1}}) {
    if (at(Token::Kind::bad, ahead) && (ahead == 0 || !starts_line(ahead)))
      throw InputError(bad_tokens_.at(peek(ahead).begin));
  }
  throw InputError(Diagnostic{here(), message, help});
}

void Cursor::fail_expecting(const std::string& what, const std::string& help) const {
  if (at("?")) fail_misplaced_hole(here());
  const std::string found = at(Token::Kind::end)    ? "the end of the file"
                            : at(Token::Kind::text) ? "text in quotes"
                                                    : fmt::format("`{}`", here().text());
  std::string slip = likely_slip(what);
  if (slip.empty() && at(Token::Kind::name) && !help.starts_with("did you mean")) {
    slip = did_you_mean(peek().text, {"when", "where", "then", "else", "and", "search", "keeping", "within",
                                      "from", "with", "after", "ends", "cost", "needs", "gives", "takes"});
  }
  fail(fmt::format("expected {}, but found {}", what, found), slip.empty() ? help : slip);
}

bool Cursor::starts_line(size_t ahead) const {
  const size_t place = std::min(next_ + ahead, tokens_.size() - 1);
  if (place == 0) return true;
  const std::string_view before = std::string_view(source_->text).substr(0, tokens_[place].begin);
  return before.find_first_of("\r\n", tokens_[place - 1].end) != std::string_view::npos;
}

size_t Cursor::indent() const {
  constexpr size_t most = 200;
  const size_t length = std::min(peek().begin, most);
  const std::string_view before = std::string_view(source_->text).substr(peek().begin - length, length);
  return length - (before.find_last_of("\r\n") + 1);
}

std::string Cursor::likely_slip(const std::string& expected) const {
  const Token* last = next_ == 0 ? nullptr : &tokens_[next_ - 1];
  if (at("==") && expected == "`=`") return "write `=` to give a value; `==` compares";
  if (at("=") && expected != "`:`" && expected != "`in`") return "write `==` to compare; `=` gives a value";
  if (at("//") && starts_line()) return "a comment starts with `#`";
  if (at("'") && expected == "a value") return "text goes in double quotes";
  if (at("'")) return "a prime goes straight after a name: `x'`, `a'[i]`, `f'(x)`";
  if (last != nullptr && last->kind == Token::Kind::number && last->end == peek().begin) {
    if (at("(")) return fmt::format("write `{} * (...)` to multiply", last->text);
    if (at(Token::Kind::name) && peek().text[0] == '_') return "write a numeral with digits alone";
    if (at(Token::Kind::name)) return fmt::format("write `{} * {}` to multiply", last->text, peek().text);
  }
  return "";
}

}  // namespace pagoda::syntax
