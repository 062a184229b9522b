#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "support/source.hpp"

namespace pagoda::syntax {

struct Token {
  enum class Kind { name, keyword, symbol, number, text, bad, end };
  Kind kind = Kind::end;
  std::string text;  // one spelling for each meaning: "<=" for ≤, "and" for &&, names in NFC
  size_t begin = 0;
  size_t end = 0;
  bool holds_colon = false;  // a `(` with a `:` directly inside
};

// A text cut into tokens, whatever is wrong with it.
struct Scan {
  std::vector<Token> tokens;            // the last is `end`
  std::map<size_t, Diagnostic> errors;  // of the `bad` tokens, by where they begin
  std::vector<Span> comments;
};

// Drops a BOM. Throws InputError unless the bytes are UTF-8 text within the size limit.
std::shared_ptr<const Source> make_source(const std::string& path, std::string bytes);

// Throws InputError only past the limit on tokens.
Scan scan(const std::shared_ptr<const Source>& source);
// The last token is `end`, and none is `bad`: this throws InputError instead.
std::vector<Token> tokenize(const std::shared_ptr<const Source>& source);

}  // namespace pagoda::syntax
