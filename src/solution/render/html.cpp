#include <fmt/core.h>

#include "solution/render/render.hpp"
#include "solution/render/shading.hpp"

namespace pagoda::solution {
namespace {

using report::html::Element;

// MathML drops the spaces at the ends of a word.
std::string with_hard_spaces(std::string words) {
  if (words.ends_with(' ')) words.replace(words.size() - 1, 1, "\u00a0");
  if (words.starts_with(' ')) words.replace(0, 1, "\u00a0");
  return words;
}

void add_math(const Element& parent, const Math& math) {
  const auto with_parts = [&](const Element& element) {
    for (const Math& part : math.parts) add_math(element, part);
  };
  switch (math.kind) {
    case Math::Kind::row:
    case Math::Kind::fenced: return with_parts(parent.add("mrow"));
    case Math::Kind::name: parent.add("mi", "", math.text); return;
    case Math::Kind::number: parent.add("mn", "", math.text); return;
    case Math::Kind::sign:
      parent.add("mo", "", math.text).set("lspace", "0").set("rspace", "0").set("stretchy", "false");
      return;
    case Math::Kind::operation:
      parent.add("mo", "", math.text).set("lspace", "0.25em").set("rspace", "0.25em");
      return;
    case Math::Kind::word: parent.add("mtext", "", with_hard_spaces(math.text)); return;
    case Math::Kind::power: return with_parts(parent.add("msup"));
    case Math::Kind::subscript: return with_parts(parent.add("msub"));
    case Math::Kind::fraction: return with_parts(parent.add("mfrac"));
    case Math::Kind::root: return with_parts(parent.add("msqrt"));
    case Math::Kind::big: {
      const Element under = parent.add("munder");
      under.add("mo", "", math.text);
      return with_parts(under);
    }
    case Math::Kind::cases: break;
  }
  const Element cases = parent.add("mtable", "cases");
  for (size_t i = 0; i < math.parts.size(); i += 2) {
    const Element row = cases.add("mtr");
    add_math(row.add("mtd"), math.parts[i]);
    add_math(row.add("mtd"), math.parts[i + 1]);
  }
}

// A browser does not break a formula, so a row becomes several, with a chance to break between them.
void add_formula(const Element& parent, const Math& math, std::optional<Element>& open, bool is_displayed) {
  if (math.kind == Math::Kind::row || (math.kind == Math::Kind::fenced && plain_text(math).size() > 40)) {
    for (const Math& part : math.parts) add_formula(parent, part, open, is_displayed);
    return;
  }
  if (math.kind == Math::Kind::word && math.text.find(' ') != std::string::npos) {
    parent.text(math.text);
    return open.reset();
  }
  if (open && math.kind == Math::Kind::operation) {
    parent.add("wbr");
    open.reset();
  }
  if (!open) open = parent.add("math").set("displaystyle", is_displayed ? "true" : "false");
  add_math(*open, math);
}

void add_text(const Element& parent, const Text& text, bool is_displayed = false) {
  for (const Text::Piece& piece : text.pieces) {
    std::optional<Element> open;
    parent.text(piece.words);
    add_formula(parent, piece.math, open, is_displayed);
  }
}

void add_board(const Element& parent, const Board& board) {
  const Element figure = parent.add("figure");
  const Element grid = figure.add("table", "board");
  const report::Grid& cells = board.grid;
  const std::vector<double> shades = shades_of(board);
  for (size_t first = 0; first < cells.squares.size(); first += cells.columns.size()) {
    const Element row = grid.add("tr");
    row.add("th", "", cells.rows.empty() ? "" : cells.rows[first / cells.columns.size()]);
    for (size_t i = first; i < first + cells.columns.size(); ++i) {
      const report::Square& square = cells.squares[i];
      const Element cell = row.add("td",
                                   square.is_off_board ? "off"
                                   : square.changed    ? "changed"
                                                       : "",
                                   square.is_off_board ? "" : square.text);
      if (shades[i] > 0) cell.set("style", fmt::format("background:rgba(128,128,128,{:.2f})", shades[i]));
    }
  }
  const Element labels = grid.add("tr");
  labels.add("th");
  for (const std::string& column : cells.columns) labels.add("th", "", column);
  add_text(figure.add("figcaption"), board.caption);
}

void add_blocks(const Element& parent, const Blocks& blocks) {
  std::optional<Element> list;
  const auto add_words = [](const Element& element, const Block& block, const char* emphasis) {
    if (!block.label.empty()) add_text(element.add(emphasis), block.label + " ");
    add_text(element, block.text);
  };
  const auto scrolling = [&](const char* css_class) {
    return Element(parent.add("div", css_class).set("tabindex", "0"));
  };
  for (const Block& block : blocks) {
    if (block.kind != Block::Kind::item) list.reset();
    switch (block.kind) {
      case Block::Kind::paragraph: add_words(parent.add("p"), block, "strong"); break;
      case Block::Kind::item: {
        if (!list) list = parent.add("ul");
        const Element point = list->add("li");
        add_words(point, block, "em");
        add_blocks(point, block.body);
        break;
      }
      case Block::Kind::display: {
        const Element lines = parent.add("div", "calculation");
        for (const Line& line : block.lines) {
          add_text(lines.add("span"), line.left, true);
          add_text(lines.add("span"),
                   Math{Math::Kind::row, {}, {{Math::Kind::operation, line.relation}, line.right}}, true);
        }
        break;
      }
      case Block::Kind::table: {
        const Element rows = scrolling("wide").add("table");
        for (const Texts& row : block.rows) {
          const Element line = rows.add("tr");
          for (const Text& cell : row) add_text(line.add(&row == block.rows.data() ? "th" : "td"), cell);
        }
        break;
      }
      case Block::Kind::boards: {
        const Element boards = scrolling("wide boards");
        for (const Board& board : block.boards) add_board(boards, board);
        break;
      }
    }
  }
}

Element add_fold(const Element& parent, const char* css_class, const std::string& title) {
  const Element fold = parent.add("details", css_class);
  fold.add("summary", "", title);
  return fold;
}

}  // namespace

void add_html(const Element& parent, const Solution& solution) {
  const Element whole = parent.add("div", "solution");
  add_blocks(add_fold(whole, "rules", "The rules"), solution.rules);
  add_blocks(whole, solution.task);
  Element outer = whole;
  for (size_t i = 0; i < solution.hints.size(); ++i) {
    outer = add_fold(outer, "hint", "Hint " + std::to_string(i + 1));
    add_text(outer.add("p"), solution.hints[i]);
  }
  add_blocks(add_fold(whole, "working", "Solution"), solution.body);
}

}  // namespace pagoda::solution
