#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/picture.hpp"

// A written solution, in no particular medium. All strings are plain text, which each renderer escapes.
namespace pagoda::solution {

struct Math {
  enum class Kind {
    row,
    name,
    number,
    sign,       // set tight: a bracket, a prime, a minus in front
    operation,  // set with space on both sides
    word,       // upright, with its own spaces
    fenced,     // the opening sign, the content, the closing sign
    power,      // base, exponent
    subscript,  // base, index
    fraction,
    root,
    big,    // a sum sign or the like, and what stands under it
    cases,  // value, condition, value, condition, ...
  };
  Kind kind = Kind::row;
  std::string text = {};
  std::vector<Math> parts = {};

  bool empty() const { return kind == Kind::row && parts.empty(); }
};

// Words with mathematics among them.
struct Text {
  struct Piece {
    enum class Kind { words, math, lemma };  // a lemma is cited by its claim's name until it has a number
    Kind kind = Kind::words;
    std::string words = {};
    Math math = {};
  };
  std::vector<Piece> pieces;

  Text() = default;
  Text(const char* words) : Text(std::string(words)) {}  // NOLINT(google-explicit-constructor)
  Text(std::string words);                               // NOLINT(google-explicit-constructor)
  Text(Math math);                                       // NOLINT(google-explicit-constructor)
  bool empty() const { return pieces.empty(); }
  Text& operator+=(const Text& more);
  friend Text operator+(Text first, const Text& second) { return first += second; }
};
using Texts = std::vector<Text>;

// Each {} in the pattern stands for the next of the texts.
Text filled(std::string_view pattern, const Texts& texts);
Text listed(const Texts& texts, const std::string& conjunction = "and");  // a, b and c
Text joined(const Texts& texts, const std::string& separator);
Text capitalised(Text text);
Text cited(const std::string& claim);

// One line of a calculation. Only the first has a left side.
struct Line {
  Math left;
  std::string relation;
  Math right;
};

struct Board {
  Text caption;
  report::Grid grid;
  bool is_shaded = false;  // by the numbers in its squares
};

struct Block;
using Blocks = std::vector<Block>;

struct Block {
  enum class Kind { paragraph, display, item, table, boards };
  Kind kind = Kind::paragraph;
  Text label = {};  // of a paragraph or an item
  Text text = {};
  std::vector<Line> lines = {};
  Blocks body = {};              // of an item
  std::vector<Texts> rows = {};  // the first is the head
  std::vector<Board> boards = {};
};

Block paragraph(Text text, Text label = {});
Block display(std::vector<Line> lines);
Block item(Text label, Blocks body);
Block table(std::vector<Texts> rows);
// Goes on with the last paragraph, or starts one.
void write(Blocks& blocks, const Text& sentence);
void write(Blocks& blocks, const Blocks& more);

void for_each_text(Blocks& blocks, const std::function<void(Text&)>& visit);
bool mentions(Blocks blocks, std::string_view words);
// Signs too.
void for_each_name(const Blocks& blocks, const std::function<void(const std::string&)>& visit);

struct Solution {
  std::string title;
  Blocks rules;  // the same for each claim of a spec
  Blocks task;
  Texts hints;  // each gives away more than the last
  Blocks body;
};

}  // namespace pagoda::solution
