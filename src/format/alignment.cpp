// What the author has lined up in neighbouring lines stays lined up, with as few spaces as that takes.
#include <map>

#include "format/pieces.hpp"

namespace pagoda::format {
namespace {

constexpr size_t kMostLinesBetweenComments = 3;

// An edge of a piece, which moves when spaces are added before `padded`.
struct Edge {
  size_t piece = 0;
  size_t padded = 0;
  size_t row = 0;  // the line, as laid out
};

// Edges that stood one under another.
struct Column {
  std::vector<Edge> edges;
  bool is_right = false;
};

class Aligner {
 public:
  explicit Aligner(Pieces& pieces) : pieces_(pieces) {}

  void run() {
    size_t row = 0;
    for (size_t at = 0; at < pieces_.size(); ++at) {
      row += pieces_[at].laid.breaks;
      add_left_edge(at, row);
      add_right_edge(at, row);
    }
    std::vector<size_t> shifts(row + 1);
    for (auto& [place, columns] : columns_)
      std::erase_if(columns, [&](const Column& column) { return !is_deliberate(column); });
    for (const auto& [place, columns] : columns_) {
      for (const Column& column : columns) line_up(column, shifts);
    }
  }

 private:
  bool starts_line(size_t at) const { return at == 0 || pieces_[at].laid.breaks > 0; }
  bool continues_item(size_t at) const {
    const Piece& piece = pieces_[at];
    return starts_line(at) && !piece.starts_item && !piece.is_comment() && !piece.closes() &&
           !piece.is_of_block;
  }
  bool starts_cell(size_t at) const {
    return at > 0 && pieces_[at - 1].is({",", ":", "=", "(", "[", "{", "in"});
  }
  bool starts_phrase(size_t at) const {
    return starts_cell(at) || (pieces_[at - 1].kind == Piece::Kind::word && !pieces_[at - 1].starts_item);
  }

  // The column at that place which ends in the line just above.
  Column* column_above(size_t place, const Edge& edge) {
    const auto found = columns_.find(place);
    if (found == columns_.end()) return nullptr;
    const Edge& last = found->second.back().edges.back();
    const size_t distance = edge.row - last.row;
    const bool is_above =
        distance <= (pieces_[edge.piece].is_comment() ? kMostLinesBetweenComments + 1 : 1) &&
        pieces_[last.piece].line + distance == pieces_[edge.piece].line;
    return is_above ? &found->second.back() : nullptr;
  }

  bool belongs_under(const Column& column, const Edge& edge) const {
    const size_t above = column.edges.back().piece;
    const Piece& upper = pieces_[above];
    const Piece& lower = pieces_[edge.piece];
    if (starts_line(above) && column.edges.size() == 1) return false;  // it is merely indented
    if (lower.is_comment()) return !starts_line(edge.piece) || column.edges.back().row + 1 == edge.row;
    if (continues_item(edge.padded))
      return starts_line(above) || starts_phrase(above) || upper.text == lower.text;
    if (starts_line(edge.piece) || starts_line(above)) return false;
    if (starts_cell(above) && starts_cell(edge.piece))
      return pieces_[above - 1].meaning == pieces_[edge.piece - 1].meaning;
    return lower.kind != Piece::Kind::operand && upper.text == lower.text &&
           (!lower.is_tight || lower.is({":"})) && (!upper.is_tight || upper.is({":"}));
  }

  // Places go from left to right. At one column a right edge comes first, then code, then a comment.
  void add_left_edge(size_t at, size_t row) {
    const bool follows_operator =
        at > 0 && !starts_line(at) && continues_item(at - 1) && pieces_[at - 1].kind == Piece::Kind::infix;
    const Edge edge{at, follows_operator ? at - 1 : at, row};
    const size_t place = 3 * pieces_[at].written.column + (pieces_[at].is_comment() ? 2 : 1);
    Column* above = column_above(place, edge);
    if (above != nullptr && belongs_under(*above, edge)) return above->edges.push_back(edge);
    columns_[place].push_back({{edge}});
  }

  void add_right_edge(size_t at, size_t row) {
    if (!pieces_[at].is_number) return;
    const size_t cell = pieces_[at - 1].kind == Piece::Kind::prefix ? at - 1 : at;
    if (!starts_cell(cell) && !continues_item(cell)) return;
    const Edge edge{at, cell, row};
    const size_t place = 3 * (pieces_[at].written.column + pieces_[at].width);
    if (Column* above = column_above(place, edge)) return above->edges.push_back(edge);
    columns_[place].push_back({{edge}, true});
  }

  bool is_deliberate(const Column& column) const {
    return column.edges.size() > 1 && std::ranges::any_of(column.edges, [&](const Edge& edge) {
             const Piece& piece = pieces_[edge.padded];
             const bool is_in_place = starts_line(edge.padded) == (piece.written.breaks > 0);
             return piece.is_comment() || (is_in_place && piece.written.spaces > piece.laid.spaces);
           });
  }

  // Columns come from left to right, so all that was added to a line so far lies before the edge.
  void line_up(const Column& column, std::vector<size_t>& shifts) {
    const auto place_of = [&](const Edge& edge) {
      const Piece& piece = pieces_[edge.piece];
      return piece.laid.column + shifts[edge.row] + (column.is_right ? piece.width : 0);
    };
    const size_t target = std::ranges::max(mapped(column.edges, place_of));
    for (const Edge& edge : column.edges) {
      const size_t more = target - place_of(edge);
      pieces_[edge.padded].laid.spaces += more;
      shifts[edge.row] += more;
    }
  }

  Pieces& pieces_;
  std::map<size_t, std::vector<Column>> columns_;  // by place, from the top
};

}  // namespace

void keep_alignment(Pieces& pieces) { Aligner(pieces).run(); }

}  // namespace pagoda::format
