#pragma once

#include "elaborate/files.hpp"
#include "support/lists.hpp"

namespace pagoda::format {

// A token or a comment.
struct Piece {
  enum class Kind {
    comment,
    operand,  // a name, a numeral or a text
    word,     // of the grammar
    prefix,
    infix,
    mark,  // a bracket, or any other symbol
  };
  struct Place {
    size_t breaks = 0;  // of lines, before it
    size_t spaces = 0;  // before it, on its line
    size_t column = 0;
  };
  static constexpr size_t none = static_cast<size_t>(-1);

  Kind kind = Kind::mark;
  std::string_view text;
  std::string meaning;  // "<=" for ≤; empty for an operand
  size_t width = 0;
  size_t previous = none;  // the token before it
  size_t partner = none;   // of a bracket
  bool is_number = false;
  bool is_row = false;       // of a shape
  bool is_of_block = false;  // a brace round statements, steps, rules or members
  bool starts_item = false;  // a declaration, or one of those
  bool owns_block = false;   // a block that follows is indented from its line
  bool is_tight = false;     // no space goes before it
  bool is_pinned = false;    // whether it starts a line is part of its meaning

  size_t line = 0;  // as written
  Place written;
  Place laid;

  bool is_comment() const { return kind == Kind::comment; }
  bool is(std::initializer_list<std::string_view> meanings) const { return is_in(meaning, meanings); }
  bool opens() const { return is({"(", "[", "{"}); }
  bool closes() const { return is({")", "]", "}"}); }
};
using Pieces = std::vector<Piece>;

// They point into the source. Throws InputError for a syntax error.
Pieces pieces_of(const std::shared_ptr<const Source>& source, const elaborate::Buffers* buffers);

// These fill in `laid`, in this order.
void settle_breaks(Pieces& pieces);
void indent_and_wrap(Pieces& pieces);
void keep_alignment(Pieces& pieces);

}  // namespace pagoda::format
