#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "shapes/shape.hpp"
#include "support/files.hpp"
#include "support/work.hpp"

namespace pagoda::shapes {
namespace {

constexpr size_t most_file_bytes = 4 * most_cells;
constexpr Work kDrawnMark = 0.02;
constexpr std::string_view drawing_help = "draw a cell as `#` and a hole as `.`";

enum class Mark : char { cell, hole, space };
using Row = std::vector<Mark>;

Mark mark_at(const Span& row, size_t& at) {
  const std::string_view rest = row.text().substr(at);
  int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(rest.data()),
                                       static_cast<utf8proc_ssize_t>(rest.size()), &code);
  const size_t begin = row.begin + at;
  at += length > 0 ? static_cast<size_t>(length) : 1;
  const auto fail = [&](const std::string& message, std::string_view help) {
    return InputError(Diagnostic{{row.source, begin, row.begin + at}, message, std::string(help)});
  };
  if (length <= 0 || code == 0)
    throw fail("this is not UTF-8 text", "it may be UTF-16 or in an older code page; save it as UTF-8");
  if (code == '#') return Mark::cell;
  if (code == '.') return Mark::hole;
  if (code == '\t' || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS) return Mark::space;
  if (code == U'…') throw fail("`…` is one character, where an editor has replaced three dots", drawing_help);
  const std::string letter =
      code < ' ' ? "" : fmt::format("`{}` ", rest.substr(0, static_cast<size_t>(length)));
  throw fail(fmt::format("{}(U+{:04X}) is neither a cell nor a hole", letter, code), drawing_help);
}

Row marks_of(const Span& text) {
  spend(kDrawnMark * static_cast<Work>(1 + text.end - text.begin));
  Row row;
  for (size_t at = 0; at < text.end - text.begin;) row.push_back(mark_at(text, at));
  while (!row.empty() && row.back() == Mark::space) row.pop_back();
  return row;
}

// Whether columns are set apart by white space throughout, as in `# # .` or cells pasted from a
// spreadsheet. Read as holes, those gaps would leave no two cells side by side.
bool is_spaced_out(const std::vector<Row>& rows, size_t margin) {
  for (const Row& row : rows) {
    for (size_t x = margin + 1; x < row.size(); x += 2) {
      if (row[x] != Mark::space) return false;
    }
  }
  return true;
}

// A tab has no width of its own, so it can only be a common margin or a separator.
void refuse_ambiguous_tabs(const std::vector<Span>& texts, size_t margin) {
  for (const Span& text : texts) {
    const std::string_view row = text.text();
    const size_t tab = row.find('\t', margin);
    if (tab == std::string_view::npos || row.find_first_of("#.", tab) == std::string_view::npos) continue;
    throw InputError(Diagnostic{{text.source, text.begin + tab, text.begin + tab + 1},
                                "a tab leaves it unclear in which column the next cell is",
                                std::string(drawing_help)});
  }
}

}  // namespace

Drawing read_rows(const std::vector<Span>& texts) {
  std::vector<Row> rows;
  rows.reserve(texts.size());
  size_t margin = std::string::npos;
  size_t end = 0;
  for (const Span& text : texts) {
    const Row& row = rows.emplace_back(marks_of(text));
    if (row.empty()) continue;
    const auto first = std::find_if(row.begin(), row.end(), [](Mark mark) { return mark != Mark::space; });
    margin = std::min(margin, static_cast<size_t>(first - row.begin()));
    end = std::max(end, row.size());
    if ((end - margin) * texts.size() > most_cells) {
      throw InputError(
          Diagnostic{{text.source, text.begin, text.begin + 1},
                     fmt::format("this drawing passes the limit of {} cells and holes", most_cells)});
    }
  }
  Drawing drawing{0, static_cast<int>(rows.size()), {}};
  if (end == 0) return drawing;
  const size_t step = is_spaced_out(rows, margin) ? 2 : 1;
  if (step == 1) refuse_ambiguous_tabs(texts, margin);
  for (size_t column = margin; column < end; column += step, ++drawing.width) {
    for (int y = 0; y < drawing.height; ++y) {
      const Row& row = rows[static_cast<size_t>(drawing.height - 1 - y)];
      if (column < row.size() && row[column] == Mark::cell) drawing.cells.push_back({drawing.width, y});
    }
  }
  return drawing;
}

Drawing read_drawing(const Span& text) {
  const std::string_view all = text.text();
  std::vector<Span> rows;
  size_t drawn = 0;
  for (size_t begin = 0; begin < all.size() && rows.size() <= most_cells;) {
    const size_t end = std::min(all.find_first_of("\r\n", begin), all.size());
    const Span row{text.source, text.begin + begin, text.begin + end};
    const bool blank = marks_of(row).empty();
    if (!blank || !rows.empty()) rows.push_back(row);
    if (!blank) drawn = rows.size();
    begin = end + (all.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  if (rows.size() <= most_cells) rows.resize(drawn);
  return read_rows(rows);
}

Drawing read_drawing_file(const std::string& path) {
  std::string text = read_file(path, most_file_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(path + " is saved as UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  const size_t size = text.size();
  return read_drawing({std::make_shared<const Source>(Source{path, std::move(text)}), 0, size});
}

}  // namespace pagoda::shapes
