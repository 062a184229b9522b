#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/source.hpp"

namespace pagoda::syntax {

struct Token {
  enum class Kind { name, keyword, symbol, number, text, end };
  Kind kind = Kind::end;
  std::string text;  // one spelling for each meaning: "<=" for ≤, "and" for &&, names in NFC
  size_t begin = 0;
  size_t end = 0;
  bool holds_colon = false;  // a `(` with a `:` directly inside
};

// Drops a BOM. Throws InputError unless the bytes are UTF-8 text within the size limit.
std::shared_ptr<const Source> make_source(const std::string& path, std::string bytes);

// The last token is `end`.
std::vector<Token> tokenize(const std::shared_ptr<const Source>& source);

}  // namespace pagoda::syntax
