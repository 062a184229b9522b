#include <fmt/core.h>

#include "solution/render/escape.hpp"
#include "solution/render/render.hpp"
#include "solution/render/shading.hpp"

namespace pagoda::solution {
namespace {

constexpr std::string_view preamble = R"(\documentclass[11pt]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,longtable,tikz}
\renewcommand{\textdollar}{\char36}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\raggedright
% Unlike itemize, this nests to any depth.
\newenvironment{point}{\par\advance\leftskip by 1.3em\noindent\llap{--\ }\ignorespaces}{\par}
\newsavebox{\leftside}
\newcommand{\step}[2]{\par\hangindent=4em\hspace*{2em}#1$\displaystyle{}#2$\par}
\begin{document}
)";
constexpr size_t widest_unbroken = 60;  // characters
constexpr double page_width = 15;       // centimetres

bool is_tall(const Math& math) {
  return math.kind == Math::Kind::fraction || math.kind == Math::Kind::cases ||
         std::ranges::any_of(math.parts, is_tall);
}

std::string latex_math(const Math& math) {
  const std::vector<Math>& parts = math.parts;
  const auto part = [&](size_t i) { return latex_math(parts[i]); };
  switch (math.kind) {
    case Math::Kind::name:
      return math.text.size() == 1 && std::isalpha(math.text[0]) != 0
                 ? math.text + " "
                 : "\\textit{" + latex_text(math.text) + "}";
    case Math::Kind::number:
    case Math::Kind::sign:
    case Math::Kind::operation: return latex_sign(math.text);
    case Math::Kind::word:
      return "\\text{" + latex_text(math.text) + (math.text.ends_with(' ') ? "}\\allowbreak " : "}");
    case Math::Kind::power: return "{" + part(0) + "}^{" + part(1) + "}";
    case Math::Kind::subscript: return "{" + part(0) + "}_{" + part(1) + "}";
    case Math::Kind::fraction: return "\\frac{" + part(0) + "}{" + part(1) + "}";
    case Math::Kind::root: return "\\sqrt{" + part(0) + "}";
    case Math::Kind::big: return latex_sign(math.text) + "_{" + part(0) + "}";
    case Math::Kind::cases: {
      std::string rows;
      for (size_t i = 0; i < parts.size(); i += 2)
        rows += (i == 0 ? "{}" : "\\\\{}") + part(i) + "&" + part(i + 1);
      return "\\begin{cases}" + rows + "\\end{cases}";
    }
    case Math::Kind::fenced:
      if (is_tall(parts[1]) && parts[0].text != "⟦" && report::width_of(plain_text(math)) < widest_unbroken)
        return "\\left" + part(0) + part(1) + "\\right" + part(2);
      break;
    case Math::Kind::row: break;
  }
  // TeX reads at most 200,000 characters in a line.
  return report::joined(mapped(parts, latex_math), parts.size() > 6 ? "%\n" : "");
}

std::string latex_words(const Text& text) {
  std::string all;
  for (const Text::Piece& piece : text.pieces) {
    all += latex_text(piece.words) + (piece.math.empty() ? "" : "$" + latex_math(piece.math) + "$");
    if (all.size() - (all.rfind('\n') + 1) > 200) all += "%\n{}";
  }
  return all;
}

size_t length_of(const Text& text) {
  size_t length = 0;
  for (const Text::Piece& piece : text.pieces)
    length += report::width_of(report::printable(piece.words + plain_text(piece.math)));
  return length;
}

std::string latex_lines(const std::vector<Line>& lines) {
  const bool is_narrow = length_of(lines[0].left) < widest_unbroken / 2;
  std::string all =
      "\\sbox{\\leftside}{$\\displaystyle " + (is_narrow ? latex_math(lines[0].left) : "") + "$}\n";
  if (!is_narrow) all += "\\step{}{" + latex_math(lines[0].left) + "}\n";
  for (const Line& line : lines) {
    all += fmt::format("\\step{{{}}}{{{}{}}}\n",
                       &line == lines.data() ? "\\usebox{\\leftside}" : "\\hspace*{\\wd\\leftside}",
                       latex_sign(line.relation), latex_math(line.right));
  }
  return all;
}

std::string latex_table(const std::vector<Texts>& rows) {
  std::vector<double> widths(rows[0].size(), 2);
  for (const Texts& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], static_cast<double>(std::min(length_of(row[i]), widest_unbroken)));
  }
  double total = 0;
  for (const double width : widths) total += width;
  const double scale = std::min(0.24, (page_width - 0.45 * static_cast<double>(widths.size())) / total);
  std::string all = "\\par{\\setlength{\\leftskip}{0pt}\\begin{longtable}{";
  for (const double width : widths) all += fmt::format("p{{{:.2f}cm}}", width * scale);
  all += "}\n";
  for (const Texts& row : rows) {
    all += report::joined(mapped(row, [](const Text& cell) { return "\\raggedright{}" + latex_words(cell); }),
                          " & ");
    all += &row == rows.data() ? " \\tabularnewline\\hline\\endhead\n" : " \\tabularnewline\n";
  }
  return all + "\\end{longtable}}\n";
}

std::string latex_board(const Board& board) {
  const report::Grid& grid = board.grid;
  const size_t columns = std::max<size_t>(grid.columns.size(), 1), height = grid.squares.size() / columns;
  size_t longest = 2;
  for (const report::Square& square : grid.squares)
    longest = std::max(longest, report::width_of(report::printable(square.text)));
  const double side = 0.1 + 0.17 * static_cast<double>(std::min<size_t>(longest, 12));
  const double scale =
      std::min(1.0, page_width / (side * static_cast<double>(std::max(columns, height) + 1)));
  std::string all = fmt::format(
      "\\begin{{tikzpicture}}[x={0:.2f}cm,y=-{0:.2f}cm,scale={1:.2f},transform shape,font=\\scriptsize]\n",
      side, scale);
  const std::vector<double> shades = shades_of(board);
  for (size_t i = 0; i < grid.squares.size(); ++i) {
    const report::Square& square = grid.squares[i];
    if (square.is_off_board) continue;
    all += fmt::format(
        "\\draw[black!50,fill=black!{0:.0f}] ({1},{2}) rectangle +(1,1); \\node at ({1}.5,{2}.5) {{{3}}};\n",
        square.changed ? 15 : 100 * shades[i], i % columns, i / columns,
        square.text == report::empty_square ? "" : latex_text(square.text));
  }
  for (size_t x = 0; x < grid.columns.size(); ++x)
    all += fmt::format("\\node[black!60] at ({}.5,{}.5) {{{}}};\n", x, height, latex_text(grid.columns[x]));
  for (size_t y = 0; y < grid.rows.size(); ++y)
    all += fmt::format("\\node[black!60,left] at (0,{}.5) {{{}}};\n", y, latex_text(grid.rows[y]));
  return all + fmt::format(
                   "\\node[below right,font=\\footnotesize] at (0,{}) {{{}}};\n\\end{{tikzpicture}}\\quad\n",
                   height + 1, latex_words(board.caption));
}

std::string latex_blocks(const Blocks& blocks) {
  std::string all;
  for (const Block& block : blocks) {
    const auto words = [&](const char* emphasis) {
      return (block.label.empty() ? "" : fmt::format("\\{}{{{}}} ", emphasis, latex_words(block.label))) +
             latex_words(block.text) + "\n";
    };
    switch (block.kind) {
      case Block::Kind::paragraph:
        all += (block.label.empty() ? "\\par " : "\\par\\medskip ") + words("textbf");
        break;
      case Block::Kind::item:
        all += "\\begin{point}" + words("textsl") + latex_blocks(block.body) + "\\end{point}\n";
        break;
      case Block::Kind::display: all += latex_lines(block.lines); break;
      case Block::Kind::table: all += latex_table(block.rows); break;
      case Block::Kind::boards:
        all += "\\par " + report::joined(mapped(block.boards, latex_board), "") + "\\par\n";
        break;
    }
  }
  return all;
}

}  // namespace

std::string latex_of(const std::vector<Sheet>& sheets) {
  std::string all(preamble);
  for (const Sheet& sheet : sheets) {
    all += "\\section*{" + latex_text(sheet.title) + "}\n";
    all += sheet.solutions.empty() ? "No claim was proved or refuted.\n"
                                   : latex_blocks(sheet.solutions[0].rules);
    for (const Solution& solution : sheet.solutions) {
      all += "\\subsection*{" + latex_text(solution.title) + "}\n" + latex_blocks(solution.task);
      for (size_t i = 0; i < solution.hints.size(); ++i)
        all += latex_blocks({paragraph(solution.hints[i], "Hint " + std::to_string(i + 1) + ".")});
      all += latex_blocks(solution.body);
    }
  }
  return all + (sheets.empty() ? "No spec was read.\n" : "") + "\\end{document}\n";
}

}  // namespace pagoda::solution
