#include <numeric>

#include "report/storyboard.hpp"
#include "solution/render/render.hpp"

namespace pagoda::solution {
namespace {

using report::Lines;

constexpr size_t narrowest = 24;
constexpr size_t longest_unbroken = 24;
constexpr size_t longest_unbroken_bracket = 44;
constexpr std::string_view hard_space = "\u00a0";

std::string with_spaces(std::string text, std::string_view from, std::string_view to) {
  for (size_t place = text.find(from); place != std::string::npos; place = text.find(from, place + to.size()))
    text.replace(place, from.size(), to);
  return text;
}

bool is_single(const Math& math) {
  if (math.kind == Math::Kind::row && math.parts.size() == 1) return is_single(math.parts[0]);
  return math.kind == Math::Kind::name || math.kind == Math::Kind::number ||
         math.kind == Math::Kind::fenced ||
         (math.kind == Math::Kind::word && math.text.find(' ') == std::string::npos);
}

std::string grouped_text(const Math& math) {
  return is_single(math) ? plain_text(math) : "(" + plain_text(math) + ")";
}

// With hard spaces in each bracket that fits in `room`, so that lines end outside it.
Math with_brackets_whole(Math math, size_t room) {
  const auto whole = [&](const Math& part) -> std::optional<Math> {
    const std::string text = plain_text(part);
    if (is_single(part) && part.kind != Math::Kind::fenced) return std::nullopt;
    if (report::width_of(text) > room) return std::nullopt;
    return Math{Math::Kind::sign, with_spaces(text, " ", hard_space)};
  };
  using enum Math::Kind;
  const bool brackets_parts = is_in(math.kind, std::array{fenced, power, subscript, fraction, root, big});
  for (Math& part : math.parts) {
    const std::optional<Math> unbroken = brackets_parts && part.kind != fenced ? whole(part) : std::nullopt;
    part = unbroken ? *unbroken : with_brackets_whole(std::move(part), room);
  }
  return math;
}

std::string formula_of(const Math& math, size_t room) {
  const std::string formula = plain_text(math);
  return report::width_of(formula) < longest_unbroken
             ? with_spaces(formula, " ", hard_space)
             : plain_text(with_brackets_whole(math, std::min(room / 2, longest_unbroken_bracket)));
}

std::string text_of(const Text& text, size_t room = narrowest) {
  std::string all;
  for (const Text::Piece& piece : text.pieces) all += piece.words + formula_of(piece.math, room);
  return all;
}

class Terminal {
 public:
  explicit Terminal(const report::Style& style) : style_(style) {}

  Lines finish() const {
    return mapped(lines_, [](const std::string& line) { return with_spaces(line, hard_space, " "); });
  }

  void add(const Blocks& blocks, size_t indent) {
    for (const Block& block : blocks) {
      switch (block.kind) {
        case Block::Kind::paragraph:
          if (!block.label.empty() && !lines_.empty()) lines_.emplace_back();
          flow(indent, "", text_of(block.label), text_of(block.text, room(indent)));
          break;
        case Block::Kind::item:
          flow(indent, "- ", "", text_of(joined({block.label, block.text}, " "), room(indent)));
          add(block.body, indent + 2);
          break;
        case Block::Kind::display: add_lines(block.lines, indent + 4); break;
        case Block::Kind::table: add_table(block.rows, indent + 4); break;
        case Block::Kind::boards: add_boards(block.boards, indent + 4); break;
      }
    }
  }

 private:
  size_t room(size_t indent) const { return std::max(style_.width, indent + narrowest) - indent; }

  // Lines after the first hang under the end of `lead`.
  void flow(size_t indent, std::string lead, const std::string& label, const std::string& text) {
    const size_t hang = report::width_of(lead);
    bool has_label = !label.empty();
    for (std::string line :
         report::wrapped(report::printable(report::joined({label, text}, " ")), room(indent + hang))) {
      if (std::exchange(has_label, false) && line.starts_with(label))
        line = paint(style_, report::Ink::bold, label) + line.substr(label.size());
      lines_.push_back(std::string(indent, ' ') + std::exchange(lead, std::string(hang, ' ')) + line);
    }
  }

  void add_lines(const std::vector<Line>& lines, size_t indent) {
    std::string left = report::printable(plain_text(lines[0].left));
    if (report::width_of(left) > room(indent) / 2) flow(indent, "", "", std::exchange(left, " "));
    const std::string blank(report::width_of(left), ' ');
    for (const Line& line : lines)
      flow(indent, std::exchange(left, blank) + " " + line.relation + " ", "",
           formula_of(line.right, room(indent + blank.size())));
  }

  // The widest column is wrapped until the table fits.
  void add_table(const std::vector<Texts>& rows, size_t indent) {
    std::vector<size_t> widths;
    const auto cells = mapped(rows, [](const Texts& row) {
      return mapped(row, [](const Text& cell) { return report::printable(text_of(cell)); });
    });
    for (const Lines& row : cells) {
      widths.resize(std::max(widths.size(), row.size()));
      for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], report::width_of(row[i]));
    }
    const auto total = [&] { return std::accumulate(widths.begin(), widths.end(), 3 * widths.size()); };
    while (total() > room(indent) && std::ranges::max(widths) > narrowest)
      --*std::ranges::max_element(widths);
    for (const Lines& row : cells) {
      std::vector<Lines> wrapped;
      for (size_t i = 0; i < row.size(); ++i)
        wrapped.push_back(report::wrapped(row[i], std::max<size_t>(widths[i], 1)));
      for (size_t k = 0; k < std::ranges::max(wrapped, {}, &Lines::size).size(); ++k) {
        std::string line(indent, ' ');
        for (size_t i = 0; i < row.size(); ++i)
          line += report::pad_right(k < wrapped[i].size() ? wrapped[i][k] : "", widths[i] + 3);
        lines_.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
      }
    }
  }

  void add_boards(const std::vector<Board>& boards, size_t indent) {
    const auto drawn = mapped(boards, [&](Board board) {
      board.grid.name.clear();
      Lines lines = report::wrapped(report::printable(text_of(board.caption)), room(indent));
      append(lines, report::grid_lines(board.grid, style_));
      return lines;
    });
    for (const std::string& line : report::side_by_side(drawn, room(indent)))
      lines_.push_back(std::string(indent, ' ') + line);
  }

  report::Style style_;
  Lines lines_;
};

}  // namespace

std::string plain_text(const Math& math) {
  const std::vector<Math>& parts = math.parts;
  switch (math.kind) {
    case Math::Kind::name:
    case Math::Kind::number:
    case Math::Kind::sign:
    case Math::Kind::word: return math.text;
    case Math::Kind::operation: return " " + math.text + " ";
    case Math::Kind::power: return plain_text(parts[0]) + "^" + grouped_text(parts[1]);
    case Math::Kind::subscript: return plain_text(parts[0]) + "_" + grouped_text(parts[1]);
    case Math::Kind::fraction: return grouped_text(parts[0]) + "/" + grouped_text(parts[1]);
    case Math::Kind::root: return "√" + grouped_text(parts[0]);
    case Math::Kind::big: return math.text + "(" + plain_text(parts[0]) + ") ";
    case Math::Kind::cases: {
      Lines branches;
      for (size_t i = 0; i < parts.size(); i += 2)
        branches.push_back(plain_text(parts[i]) + " " + plain_text(parts[i + 1]));
      return report::joined(branches, ", ");
    }
    case Math::Kind::row:
    case Math::Kind::fenced: break;
  }
  return report::joined(mapped(parts, plain_text), "");
}

Lines terminal_lines(const Solution& solution, bool with_rules, const report::Style& style) {
  Terminal terminal(style);
  if (with_rules) terminal.add(solution.rules, 0);
  terminal.add(solution.task, 0);
  terminal.add(solution.body, 0);
  return terminal.finish();
}

}  // namespace pagoda::solution
