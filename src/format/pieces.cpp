// What each token is for, and so which ones stand close together.
#include "format/pieces.hpp"

#include <utf8proc.h>

#include <set>

#include "elaborate/outline.hpp"
#include "syntax/token.hpp"

namespace pagoda::format {
namespace {

using Kind = Piece::Kind;
using syntax::Token;

// The column that is reached from `column`, as a terminal shows the text.
size_t column_after(std::string_view text, size_t column) {
  constexpr size_t tab = 4;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    column += code == '\t' ? tab - column % tab : static_cast<size_t>(utf8proc_charwidth(code));
    text.remove_prefix(static_cast<size_t>(std::max<utf8proc_ssize_t>(length, 1)));
  }
  return column;
}

// The places in the text at which the tree has something.
struct Landmarks {
  Landmarks(const elaborate::Outline& outline, const Source& source) {
    for (const elaborate::Mention& mention : outline.mentions) {
      if (mention.name.span.source.get() == &source) names.insert(mention.name.span.begin);
    }
    for (const syntax::Declaration& each : outline.declarations) add(each);
  }

  void add(const syntax::Declaration& written) {
    items.insert(written.span.begin);
    auto& members = written.kind == syntax::Declaration::Kind::shape ? rows : items;
    if (written.kind != syntax::Declaration::Kind::players) {
      for (const syntax::Name& member : written.members) members.insert(member.span.begin);
    }
    add(written.body, items);
    add(written.plan.body, items);
    add(written.claim.line, loose_steps);
    add(written.claim.way, loose_steps);
    for (const syntax::Declaration& variable : written.memory) add(variable);
    for (const syntax::StrategyRule& rule : written.rules) {
      items.insert(rule.span.begin);
      add(rule.stores, items);
    }
  }

  template <class Step>
  void add(const std::vector<Step>& steps, std::set<size_t>& places) {
    for (const Step& step : steps) {
      places.insert(step.span.begin);
      add(step.body, items);
      add(step.otherwise, items);
    }
  }

  std::set<size_t> names;
  std::set<size_t> items;
  std::set<size_t> loose_steps;  // of a claim, outside any block
  std::set<size_t> rows;
};

bool ends_operand(const Piece& piece) {
  return piece.kind == Kind::operand || piece.is({"'"}) || (piece.closes() && !piece.is_of_block);
}

bool is_set_word(const Token& token) {
  return token.kind == Token::Kind::name &&
         is_in(token.text, std::array{"union", "intersect", "without", "subset", "superset"});
}

Kind kind_of(const Token& token, const Token& next, bool is_name, bool follows_operand) {
  const auto is = [&](std::initializer_list<std::string_view> words) { return is_in(token.text, words); };
  const bool is_binder = token.kind == Token::Kind::name && next.text == "(" && next.holds_colon;
  if (is_name || is_binder || token.kind == Token::Kind::number || token.kind == Token::Kind::text ||
      is({"true", "false", "?"}))
    return Kind::operand;
  if (is({"not"}) && next.text == "in" && next.kind != Token::Kind::text) return Kind::infix;
  if (is({"not", "√"}) || (is({"-"}) && !follows_operand)) return Kind::prefix;
  if (is({"and", "or", "xor", "in"}) || is_set_word(token)) return Kind::infix;
  if (token.kind != Token::Kind::symbol) return Kind::word;
  return is({"(", ")", "[", "]", "{", "}", ",", ";", ":", "'", "..", "=", "+=", "-=", "*="}) ? Kind::mark
                                                                                             : Kind::infix;
}

bool opens_block(const Pieces& pieces, const Piece& before) {
  if (before.is({"else"})) return pieces[before.previous].is_of_block;
  return ends_operand(before) || before.is({"..", "moves"});
}

bool is_tight(const Piece& before, const Piece& piece) {
  if (piece.is({",", ";", ":", "'", ".."})) return true;
  if (piece.closes()) return !piece.is_of_block || before.opens();
  if (before.opens()) return !before.is_of_block;
  if (piece.starts_item) return false;
  if (before.kind == Kind::prefix) return before.text != "not";
  if (before.is({".."})) return piece.kind == Kind::operand || piece.kind == Kind::prefix || piece.is({"("});
  return piece.is({"(", "["}) && (ends_operand(before) || before.is({"show"}));
}

bool is_arithmetic(const Piece& piece) { return piece.is({"+", "-", "*", "/", "//", "%", "^"}); }

// The bounds of a range have no spaces, but within calls and subscripts: `0..2*N-1`.
void tighten_bound(Pieces& pieces, const std::vector<size_t>& tokens, size_t dots, bool is_upper) {
  size_t depth = 0;
  for (size_t at = dots; is_upper ? ++at < tokens.size() : at-- > 0;) {
    Piece& piece = pieces[tokens[at]];
    if (piece.is_of_block || (is_upper && piece.starts_item)) return;
    if (is_upper ? piece.opens() : piece.closes()) {
      const Piece& opener = is_upper ? piece : pieces[piece.partner];
      const Piece& before = pieces[opener.previous];
      if (opener.is({"("}) && !ends_operand(before)) {
        ++depth;
      } else {
        at = static_cast<size_t>(std::ranges::lower_bound(tokens, piece.partner) - tokens.begin());
      }
    } else if (piece.opens() || piece.closes()) {
      if (depth-- == 0) return;
    } else if (piece.kind == Kind::infix && is_arithmetic(piece)) {
      piece.is_tight = pieces[tokens[at + 1]].is_tight = true;
    } else if (piece.kind != Kind::operand && !piece.is({"-", "√", "'"})) {
      return;
    }
    if (piece.starts_item) return;
  }
}

void note_places(Pieces& pieces, std::string_view text) {
  size_t line = 0;
  size_t column = 0;
  const char* end = text.data();
  for (Piece& piece : pieces) {
    const std::string_view gap(end, piece.text.data());
    for (size_t i = 0; i < gap.size(); ++i) {
      if (gap[i] == '\n' || (gap[i] == '\r' && gap.substr(i, 2) != "\r\n")) ++piece.written.breaks;
    }
    if (piece.written.breaks > 0) column = 0;
    piece.line = line += piece.written.breaks;
    piece.written.column = column_after(gap.substr(gap.find_last_of("\r\n") + 1), column);
    piece.written.spaces = piece.written.column - column;
    piece.width = column_after(piece.text, 0);
    column = piece.written.column + piece.width;
    end = piece.text.data() + piece.text.size();
  }
}

}  // namespace

Pieces pieces_of(const std::shared_ptr<const Source>& source, const elaborate::Buffers* buffers) {
  const elaborate::Outline outline = elaborate::outline_of(source, buffers);
  if (!outline.syntax_errors.empty()) throw InputError(outline.syntax_errors);
  const Landmarks landmarks(outline, *source);
  const syntax::Scan scanned = syntax::scan(source);

  Pieces pieces;
  std::vector<size_t> tokens;
  std::vector<size_t> open;
  auto comment = scanned.comments.begin();
  for (auto token = scanned.tokens.begin();; ++token) {
    const bool is_end = token->kind == Token::Kind::end;
    for (; comment != scanned.comments.end() && (is_end || comment->begin < token->begin); ++comment) {
      pieces.emplace_back().kind = Kind::comment;
      pieces.back().text = comment->text();
    }
    if (is_end) break;
    Piece piece;
    piece.text = Span{source, token->begin, token->end}.text();
    piece.previous = tokens.empty() ? Piece::none : tokens.back();
    const Piece before = tokens.empty() ? Piece() : pieces[piece.previous];
    piece.starts_item = landmarks.items.contains(token->begin) && !before.is({"else"});
    piece.owns_block = piece.starts_item || landmarks.loose_steps.contains(token->begin);
    piece.kind = kind_of(*token, token[1], landmarks.names.contains(token->begin), ends_operand(before));
    if (token[1].begin == token->begin)
      piece.kind = token++->text == "{" ? Kind::operand : Kind::infix;  // ∅ or ∉
    if (piece.kind != Kind::operand) piece.meaning = token->text;
    piece.is_number = token->kind == Token::Kind::number;
    piece.is_row = landmarks.rows.contains(token->begin);
    piece.is_pinned = is_set_word(*token) && !before.is_of_block && !before.is({";", ","});
    if (piece.opens()) {
      piece.is_of_block = piece.is({"{"}) && opens_block(pieces, before);
      open.push_back(pieces.size());
    } else if (piece.closes()) {
      piece.partner = open.back();
      open.pop_back();
      pieces[piece.partner].partner = pieces.size();
      piece.is_of_block = pieces[piece.partner].is_of_block;
    }
    piece.is_tight = is_tight(before, piece);
    tokens.push_back(pieces.size());
    pieces.push_back(std::move(piece));
  }
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!pieces[tokens[at]].is({".."})) continue;
    tighten_bound(pieces, tokens, at, false);
    tighten_bound(pieces, tokens, at, true);
  }
  note_places(pieces, source->text);
  return pieces;
}

}  // namespace pagoda::format
