// Where lines break, and how far they are indented.
#include <optional>

#include "format/pieces.hpp"

namespace pagoda::format {
namespace {

constexpr size_t kLineWidth = 120;
constexpr size_t kIndent = 2;
constexpr size_t kBeforeComment = 3;
constexpr size_t kMostBlankLines = 2;

bool starts_clause(const Piece& piece) {
  return piece.is({"when", "using", "expect", "keeping", "by", "with", "from", "within", "after", "ends",
                   "play", "needs", "gives", "takes", "cost", "iff", "stealing"});
}

bool starts_list(const Piece& piece) { return piece.is({"[", "{"}) && !piece.is_of_block; }

// Whether an author might break the line before this token. `spans_lines` says so of its item so far.
bool is_sensible_break(const Pieces& pieces, const Piece& piece, bool spans_lines) {
  const Piece& before = pieces[piece.previous];
  if (piece.closes())
    return piece.is_of_block
               ? !before.opens()
               : pieces[piece.partner + 1].laid.breaks > 0 || pieces[piece.partner + 1].is_comment();
  if (piece.is({",", ";", ":", "'", "=", "+=", "-=", "*=", "in"})) return false;
  if (piece.starts_item || piece.is_row || before.opens()) return true;
  if (piece.is_of_block) return spans_lines;
  if (piece.is_tight || before.kind == Piece::Kind::prefix || before.is({"in", "of"})) return false;
  if (before.kind == Piece::Kind::word && before.starts_item) return false;
  if (before.is_of_block && piece.is({"else"})) return false;
  if (before.is({"else"}) && piece.is({"if"})) return !pieces[before.previous].is_of_block;
  const bool trails_operand = piece.kind == Piece::Kind::word && before.kind == Piece::Kind::operand;
  return !trails_operand || starts_clause(piece) ||
         piece.is({"then", "else", "where", "for", "search", "at", "is", "to"});
}

// A block is on one line, or its braces are on lines apart from all that it holds.
void spread_block(Pieces& pieces, size_t opener) {
  size_t first = opener + 1;
  if (pieces[first].is_comment() && pieces[first].laid.breaks == 0) ++first;
  pieces[first].laid.breaks = pieces[pieces[opener].partner].laid.breaks = 1;
}

// How good it is to break a long line before this token: the less the better.
std::optional<size_t> rank_of_break(const Pieces& pieces, const Piece& piece, bool is_in_brackets) {
  const Piece& before = pieces[piece.previous];
  if (piece.is_pinned || piece.closes() || piece.is_of_block || !is_sensible_break(pieces, piece, false))
    return std::nullopt;
  const bool is_infix = piece.kind == Piece::Kind::infix;
  const std::array best_first{piece.starts_item && !before.opens(),
                              before.opens() && before.is_of_block,
                              starts_clause(piece) && !is_in_brackets && !piece.is({"iff"}),
                              before.is({":", "=", ";"}),
                              piece.is({"where"}),
                              before.is({","}) || piece.is_row,
                              piece.is({"else", "for"}) && !before.is({"with", "line"}),
                              piece.is({"then"}),
                              piece.is({"<->", "->"}),
                              piece.is({"or"}),
                              piece.is({"and"}),
                              piece.is({"==", "!=", "<", "<=", ">", ">=", "xor"}),
                              is_infix && piece.is({"+", "-"}),
                              is_infix};
  const auto rank = static_cast<size_t>(std::ranges::find(best_first, true) - best_first.begin());
  return rank < best_first.size() ? std::optional(rank) : std::nullopt;
}

class Typesetter {
 public:
  explicit Typesetter(Pieces& pieces) : pieces_(pieces) {}

  void run() {
    for (size_t first = 0; first < pieces_.size();) {
      const std::vector<Nest> at_start = nests_;
      const size_t next = set_line(first);
      if (next == first) nests_ = at_start;
      first = next;
    }
  }

 private:
  // The file, a block or a pair of brackets.
  struct Nest {
    bool is_block = true;
    size_t inner = 0;  // the indent of its items, or of all its lines if it is no block
    size_t outer = 0;  // of its closing bracket
    size_t owner = 0;  // of the line that a block in it would be indented from
    std::optional<size_t> first_row = {};
    bool is_in_clause = false;  // that began a line
  };

  size_t indent_of(size_t at) const {
    const Nest& nest = nests_.back();
    const bool is_comment = pieces_[at].is_comment();
    if (is_comment && at > 0 && pieces_[at - 1].is_comment() && pieces_[at - 1].laid.breaks > 0)
      return pieces_[at - 1].laid.column;
    while (at < pieces_.size() && pieces_[at].is_comment()) ++at;
    if (at == pieces_.size()) return 0;
    const Piece& piece = pieces_[at];
    if (piece.closes()) return is_comment ? nest.inner : nest.outer;
    if (piece.starts_item || !nest.is_block) return nest.inner;
    if (piece.is_row && nest.first_row) return *nest.first_row;
    if (piece.is_of_block || (piece.is({"else"}) && pieces_[piece.previous].is_of_block)) return nest.owner;
    return nest.inner + (nest.is_in_clause && !starts_clause(piece) ? 2 : 1) * kIndent;
  }

  void pass(size_t at, size_t indent) {
    constexpr size_t kLastColumnToAlignAt = kLineWidth / 2;
    const Piece& piece = pieces_[at];
    Nest& nest = nests_.back();
    if (piece.owns_block) nest.owner = indent;
    if (piece.starts_item) nest.first_row.reset();
    if (piece.starts_item || starts_clause(piece))
      nest.is_in_clause = !piece.starts_item && piece.laid.breaks > 0;
    if (piece.is_row && !nest.first_row) nest.first_row = piece.laid.column;
    if (piece.closes()) nests_.pop_back();
    if (!piece.opens()) return;
    const size_t outer = piece.is_of_block ? nest.owner : indent;
    const Piece& first = pieces_[at + 1];
    // The rows of a table go under its first.
    const bool is_table = (starts_list(piece) || (piece.is({"("}) && piece.laid.breaks > 0)) &&
                          first.laid.breaks == 0 && !first.is_comment() &&
                          piece.laid.column < kLastColumnToAlignAt;
    nests_.push_back({piece.is_of_block, is_table ? piece.laid.column + 1 : outer + kIndent, outer});
  }

  // Gives the first piece of the next line, or `first` again once it has broken a line that is too long.
  size_t set_line(size_t first) {
    constexpr size_t kShortestLine = 8;
    const size_t indent = indent_of(first);
    std::optional<std::pair<size_t, size_t>> best_rank;  // by depth first
    size_t best = 0;
    size_t at = first;
    for (size_t column = 0; at < pieces_.size() && (at == first || pieces_[at].laid.breaks == 0); ++at) {
      Piece& piece = pieces_[at];
      piece.laid.spaces = at == first ? indent : piece.is_comment() ? kBeforeComment : piece.is_tight ? 0 : 1;
      piece.laid.column = column + piece.laid.spaces;
      column = piece.laid.column + piece.width;
      if (piece.is_comment()) continue;
      const bool is_first_in_block = at > first && pieces_[at - 1].opens() && pieces_[at - 1].is_of_block;
      const auto rank = piece.laid.column > indent + kShortestLine || is_first_in_block
                            ? rank_of_break(pieces_, piece, !nests_.back().is_block)
                            : std::nullopt;
      if (const std::pair ranked(nests_.size() - (is_first_in_block ? 1 : 0), rank.value_or(0));
          rank && (!best_rank || ranked <= *best_rank)) {
        best_rank = ranked;
        best = at;
      }
      if (column > kLineWidth && best_rank) {
        pieces_[best].laid.breaks = 1;
        if (pieces_[best - 1].opens() && pieces_[best - 1].is_of_block) spread_block(pieces_, best - 1);
        return first;
      }
      pass(at, indent);
    }
    return at;
  }

  Pieces& pieces_;
  std::vector<Nest> nests_{Nest()};
};

}  // namespace

void settle_breaks(Pieces& pieces) {
  size_t last_break = 0;
  std::vector<size_t> owners{0};  // the first piece of the item at hand, in each open block
  for (size_t at = 1; at < pieces.size(); ++at) {
    Piece& piece = pieces[at];
    const Piece& before = pieces[at - 1];
    const size_t written = std::min(piece.written.breaks, kMostBlankLines + 1);
    if (piece.owns_block) owners.back() = at;
    if (piece.is_comment() || before.is_comment()) {
      piece.laid.breaks = std::max<size_t>(written, before.is_comment() ? 1 : 0);
    } else if (piece.is_pinned || is_sensible_break(pieces, piece, last_break > owners.back())) {
      const bool may_follow_blank = piece.starts_item || piece.is_row || before.is({","});
      const bool needs_line = piece.starts_item && !piece.is_pinned && !before.is({";", ",", "{"});
      piece.laid.breaks =
          std::max<size_t>(may_follow_blank ? written : std::min<size_t>(written, 1), needs_line ? 1 : 0);
    }
    if (piece.laid.breaks > 0) last_break = at;
    if (!piece.is_of_block) continue;
    if (piece.opens()) {
      owners.push_back(at);
    } else {
      owners.pop_back();
      if (last_break > piece.partner) spread_block(pieces, piece.partner);
    }
  }
}

void indent_and_wrap(Pieces& pieces) { Typesetter(pieces).run(); }

}  // namespace pagoda::format
