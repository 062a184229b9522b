#pragma once

#include <string_view>

#include "syntax/token.hpp"
#include "syntax/tree.hpp"

namespace pagoda::syntax {

// Steps through tokens, and words the error when the next one is not what the grammar needs.
class Cursor {
 public:
  explicit Cursor(std::shared_ptr<const Source> source);

  const Token& peek(size_t ahead = 0) const;
  bool at(std::string_view spelling, size_t ahead = 0) const;
  bool at(Token::Kind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }

  Name take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling, const std::string& help = {});
  Name expect(Token::Kind kind, const std::string& what);
  void close(const Name& opening, std::string_view closing);

  Span here() const;
  Span since(const Span& first) const;  // up to the last token taken
  [[noreturn]] void fail(const std::string& message, const std::string& help = {}) const;
  [[noreturn]] void fail_expecting(const std::string& what, const std::string& help = {}) const;

 private:
  bool starts_line() const;
  std::string likely_slip(const std::string& expected) const;

  std::shared_ptr<const Source> source_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace pagoda::syntax
