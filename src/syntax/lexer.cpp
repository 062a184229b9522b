#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "syntax/limits.hpp"
#include "syntax/token.hpp"

namespace pagoda::syntax {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view reserved_words[] = {
    "game",    "param", "assume",  "const", "enum", "type",     "var",   "init", "def",  "move",
    "players", "win",   "draw",    "stuck", "show", "strategy", "claim", "let",  "if",   "then",
    "else",    "for",   "require", "and",   "or",   "not",      "xor",   "in",   "true", "false"};

constexpr size_t most_bad_tokens = 1'000;  // with more, the text is no spec at all

struct Spelling {
  std::string_view written;
  std::string_view meaning;
};

// Longest first, where one begins another.
constexpr Spelling symbol_spellings[] = {
    {"<->", "<->"}, {"->", "->"}, {"==", "=="}, {"!=", "!="}, {"<=", "<="},  {">=", ">="}, {"+=", "+="},
    {"-=", "-="},   {"*=", "*="}, {"//", "//"}, {"..", ".."}, {"&&", "and"}, {"||", "or"}, {"!", "not"},
    {"−=", "-="},   {"–=", "-="}, {"≤", "<="},  {"⩽", "<="},  {"≥", ">="},   {"⩾", ">="},  {"≠", "!="},
    {"−", "-"},     {"–", "-"},   {"‐", "-"},   {"‑", "-"},   {"×", "*"},    {"·", "*"},   {"⋅", "*"},
    {"∧", "and"},   {"∨", "or"},  {"¬", "not"}, {"→", "->"},  {"↔", "<->"},  {"∈", "in"},  {"’", "'"},
    {"′", "'"},     {"…", ".."},  {"√", "√"}};

// The signs for sets. A meaning of two symbols has a space between them.
constexpr Spelling set_spellings[] = {
    {"∪", "union"},    {"∩", "intersect"}, {"∖", "without"}, {"\\", "without"}, {"⊆", "subset"},
    {"⊇", "superset"}, {"⊊", "<"},         {"⊋", ">"},       {"△", "xor"},      {"∉", "not in"},
    {"∅", "{ }"},      {"&", "&"},         {"|", "|"}};

// Symbols from other notations, with what to write. Those that begin a real symbol are tried first.
constexpr Spelling foreign_symbols[] = {{"<=>", "write `<->` for \"if and only if\""},
                                        {"===", "write `==`"},
                                        {"!==", "write `!=`"},
                                        {"...", "a range has two dots: `1..5`"},
                                        {"=>", "write `->` for \"implies\", or `>=` for \"at least\""},
                                        {"=<", "write `<=`"},
                                        {"<>", "write `!=`"},
                                        {":=", "write `=`"},
                                        {"**", "write `^` for a power"},
                                        {"++", "write `x += 1` to add one, or `s + t` to join sequences"},
                                        {"/*", "a comment starts with `#` and runs to the end of its line"},
                                        {"/=", "write `x = x // 2` to divide, or `!=` for \"not equal\""},
                                        {"%=", "write it in full: `x = x % 2`"},
                                        {"<<", "write `x * 2^k`"},
                                        {">>", "write `x // 2^k`"}};

constexpr Spelling foreign_characters[] = {
    {"~", "write `not`"},
    {".", "a decimal needs a digit on both sides, as in 0.5, and a range two dots, as in 1..5"},
    {"÷", "write `/` for exact division, or `//` to round down"},
    {"—", "write `-` for minus"},
    {"²", "write `^2`"},
    {"³", "write `^3`"},
    {"⊕", "write `xor`"},
    {"⇒", "write `->`"},
    {"⇔", "write `<->`"},
    {"⊂", "write `⊆` or `<=` for a subset, or `<` for a proper one"},
    {"∀", "write `forall(x in D: P)`"},
    {"∃", "write `exists(x in D: P)`"},
    {"∑", "write `sum(x in D: E)`"},
    {"∞", "leave the end of the range out: `0..`"},
    {"√", "declare the root: `const r: real where r*r == 2 and r > 0`"},
    {"‘", "text goes in double quotes"},
    {"`", "text goes in double quotes, and the value after a move is `x'`"}};

struct Character {
  char32_t code = 0;
  size_t length = 0;  // in bytes; 0 at the end of the text or for bytes that are not UTF-8
};

Character character_at(std::string_view text, size_t place) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + place,
                                       static_cast<utf8proc_ssize_t>(text.size() - place), &code);
  return length > 0 ? Character{static_cast<char32_t>(code), static_cast<size_t>(length)} : Character{};
}

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }

bool ends_line(char32_t code) { return U"\n\r\u0085\u2028\u2029"sv.find(code) != std::u32string_view::npos; }

bool is_blank(char32_t code) {
  return ends_line(code) || category_of(code) == UTF8PROC_CATEGORY_ZS ||
         U"\t\f\v\u200B\u200E\u200F\u2060\uFEFF"sv.find(code) != std::u32string_view::npos;
}

bool starts_name(char32_t code) {
  const auto category = category_of(code);
  return code == '_' || category == UTF8PROC_CATEGORY_NL ||
         (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO);
}

bool continues_name(char32_t code) {
  const auto category = category_of(code);
  const bool subscript = code >= U'₀' && code <= U'₉';
  return starts_name(code) || subscript || category == UTF8PROC_CATEGORY_ND ||
         category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
         category == UTF8PROC_CATEGORY_PC;
}

// The quotes that may close a text opened by `code`; none if it opens no text.
std::u32string_view closing_quotes(char32_t code) {
  switch (code) {
    case U'"': return U"\"";
    case U'“':
    case U'”':
    case U'„': return U"”“\"";
    case U'«': return U"»";
    default: return {};
  }
}

std::string composed(const std::string& name) {
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> result(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), &std::free);
  if (!result) throw std::bad_alloc();
  return reinterpret_cast<const char*>(result.get());
}

class Lexer {
 public:
  explicit Lexer(std::shared_ptr<const Source> source) : source_(std::move(source)), text_(source_->text) {}

  Scan run() {
    for (skip_blanks(); place_ < text_.size(); skip_blanks()) {
      begin_ = place_;
      try {
        read_token();
      } catch (const InputError& error) {
        if (taken() == "/*") place_ = std::min(text_.find("*/", place_), text_.size() - 2) + 2;
        errors_.emplace(begin_, error.diagnostics().front());
        emit(Token::Kind::bad, "");
      }
      if (tokens_.size() > limits::tokens || errors_.size() > most_bad_tokens) {
        if (!errors_.empty()) throw InputError(errors_.begin()->second);
        fail(fmt::format("the spec is past the limit of {} words and symbols", limits::tokens));
      }
    }
    begin_ = place_ = tokens_.empty() ? 0 : tokens_.back().end;
    emit(Token::Kind::end, "");
    return {std::move(tokens_), std::move(errors_), std::move(comments_)};
  }

 private:
  char32_t current() const { return character_at(text_, place_).code; }
  void advance() { place_ += character_at(text_, place_).length; }
  std::string_view taken() const { return text_.substr(begin_, place_ - begin_); }

  [[noreturn]] void fail(const std::string& message, std::string_view help = {}) const {
    throw InputError(Diagnostic{{source_, begin_, place_}, message, std::string(help)});
  }

  void emit(Token::Kind kind, std::string text) {
    tokens_.push_back({kind, std::move(text), begin_, place_});
  }

  void skip_blanks() {
    bool in_comment = false;
    for (; place_ < text_.size(); advance()) {
      const char32_t code = current();
      if (code == '#' && !in_comment) comments_.push_back({source_, place_, place_});
      in_comment = code == '#' || (in_comment && !ends_line(code));
      if (in_comment && !is_blank(code)) comments_.back().end = place_ + character_at(text_, place_).length;
      if (!in_comment && !is_blank(code)) return;
    }
  }

  void read_token() {
    const char32_t code = current();
    if (starts_name(code)) {
      read_name();
    } else if (is_digit(code)) {
      read_number();
    } else if (!closing_quotes(code).empty()) {
      read_text();
    } else {
      read_symbol();
    }
  }

  void read_name() {
    while (continues_name(current())) advance();
    if (taken().size() > limits::name_bytes) {
      fail(fmt::format("this name is past the limit of {} bytes", limits::name_bytes));
    }
    std::string name = composed(std::string(taken()));
    const bool reserved = std::ranges::find(reserved_words, name) != std::end(reserved_words);
    // No parenthesis holds one of these, so one that was left open must not take a later colon for its own.
    if (name == "var" || name == "const" || name == "param" || name == "def" || name == "show" ||
        name == "claim")
      open_.clear();
    emit(reserved ? Token::Kind::keyword : Token::Kind::name, std::move(name));
  }

  void read_number() {
    while (is_digit(current())) advance();
    if (current() == '.' && is_digit(character_at(text_, place_ + 1).code)) {
      advance();
      while (is_digit(current())) advance();
    }
    if (taken().size() > limits::numeral_digits) {
      fail(fmt::format("this numeral is past the limit of {} digits", limits::numeral_digits));
    }
    emit(Token::Kind::number, std::string(taken()));
  }

  void read_text() {
    const std::u32string_view closers = closing_quotes(current());
    std::string contents;
    for (advance(); closers.find(current()) == std::u32string_view::npos;) {
      if (place_ == text_.size() || ends_line(current())) {
        fail("this text has no closing quote", "text ends with `\"` on the line where it starts");
      }
      if (text_.substr(place_, 2) == "\\\"" || text_.substr(place_, 2) == "\\\\") advance();
      const size_t from = place_;
      advance();
      contents += text_.substr(from, place_ - from);
    }
    advance();
    emit(Token::Kind::text, std::move(contents));
  }

  template <size_t count>
  const Spelling* take_one_of(const Spelling (&spellings)[count]) {
    for (const Spelling& spelling : spellings) {
      if (!text_.substr(place_).starts_with(spelling.written)) continue;
      place_ += spelling.written.size();
      return &spelling;
    }
    return nullptr;
  }

  void read_symbol() {
    if (const Spelling* foreign = take_one_of(foreign_symbols)) {
      fail(fmt::format("`{}` is not an operator here", foreign->written), foreign->meaning);
    }
    if (const Spelling* symbol = take_one_of(symbol_spellings)) {
      emit(Token::Kind::symbol, std::string(symbol->meaning));
      return;
    }
    if (const Spelling* sign = take_one_of(set_spellings)) {
      const size_t space = sign->meaning.find(' ');
      emit(Token::Kind::symbol, std::string(sign->meaning.substr(0, space)));
      if (space != std::string_view::npos)
        emit(Token::Kind::symbol, std::string(sign->meaning.substr(space + 1)));
      return;
    }
    const char32_t code = current();
    const Spelling* foreign = take_one_of(foreign_characters);
    if (foreign == nullptr) advance();
    if (U"()[]{},;:'=<>+-*/%^?"sv.find(code) == std::u32string_view::npos) {
      const auto category = category_of(code);
      const bool visible = category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF;
      fail(fmt::format("unexpected character {}(U+{:04X})", visible ? fmt::format("`{}` ", taken()) : "",
                       static_cast<uint32_t>(code)),
           foreign != nullptr ? foreign->meaning : "");
    }
    track_brackets(code);
    emit(Token::Kind::symbol, std::string(taken()));
  }

  void track_brackets(char32_t code) {
    if (code == '(' || code == '[' || code == '{') open_.push_back(tokens_.size());
    if (open_.empty()) return;
    if (code == ':') tokens_[open_.back()].holds_colon = true;
    if (code == ')' || code == ']' || code == '}') open_.pop_back();
  }

  std::shared_ptr<const Source> source_;
  std::string_view text_;
  size_t begin_ = 0;
  size_t place_ = 0;
  std::vector<Token> tokens_;
  std::map<size_t, Diagnostic> errors_;
  std::vector<Span> comments_;
  std::vector<size_t> open_;
};

}  // namespace

std::shared_ptr<const Source> make_source(const std::string& path, std::string bytes) {
  if (bytes.size() > limits::file_bytes) {
    throw InputError(fmt::format("{}: the file is past the limit of {} bytes", path, limits::file_bytes));
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  auto source = std::make_shared<const Source>(Source{path, std::move(bytes)});
  const std::string& text = source->text;
  for (size_t place = 0; place < text.size();) {
    const Character character = character_at(text, place);
    if (character.code == 0) {
      // Only what precedes the bad byte is fit to be shown.
      const auto readable = std::make_shared<const Source>(Source{path, text.substr(0, place)});
      throw InputError(Diagnostic{{readable, place, place},
                                  fmt::format("the file is not UTF-8 text: it has the byte 0x{:02X} here",
                                              static_cast<unsigned char>(text[place])),
                                  "it may be UTF-16 or in an older code page; save it as UTF-8"});
    }
    place += character.length;
  }
  return source;
}

Scan scan(const std::shared_ptr<const Source>& source) { return Lexer(source).run(); }

std::vector<Token> tokenize(const std::shared_ptr<const Source>& source) {
  Scan result = scan(source);
  if (!result.errors.empty()) throw InputError(result.errors.begin()->second);
  return std::move(result.tokens);
}

}  // namespace pagoda::syntax
