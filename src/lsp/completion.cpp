// The words that may come next. The text at the cursor seldom parses, so this reads its tokens.
#include <set>

#include "elaborate/terms.hpp"
#include "lsp/features.hpp"

namespace pagoda::lsp {
namespace {

using elaborate::Space;
using syntax::Token;
using Words = std::vector<std::string>;

enum class ItemKind {
  method = 2,
  function = 3,
  variable = 6,
  type = 7,
  module = 9,
  keyword = 14,
  reference = 18,
  member = 20,
  constant = 21
};

// The tokens of the declaration in which the cursor stands.
class Surroundings {
 public:
  Surroundings(const Analysis& analysis, size_t offset) {
    size_t end = analysis.source->text.size();
    for (const syntax::Declaration& each : analysis.outline.declarations) {
      if (each.span.begin < offset) begin = each.span.begin;
      if (each.span.begin > offset) end = std::min(end, each.span.begin);
    }
    const syntax::Scan scanned = syntax::scan(analysis.source);
    is_in_prose = std::ranges::any_of(scanned.comments, [&](const Span& comment) {
      return comment.begin < offset &&
             offset <= comment.begin + comment.line_text().size() - column_of(comment);
    });
    size_t word = offset;
    for (const Token& token : scanned.tokens) {
      const bool is_word = token.kind == Token::Kind::name || token.kind == Token::Kind::keyword;
      if (token.kind == Token::Kind::text && token.begin < offset && offset < token.end) is_in_prose = true;
      if (is_word && token.begin < offset && offset <= token.end) word = token.begin;
      if (token.begin < begin || token.begin >= end || token.kind == Token::Kind::end) continue;
      if (token.begin < word) cursor_ = tokens_.size() + 1;
      tokens_.push_back(token);
      if (token.kind == Token::Kind::text) tokens_.back().text.clear();
    }
    is_at_margin = word == 0 || analysis.source->text[word - 1] == '\n';
  }

  bool follows(std::initializer_list<std::string_view> words) const { return is_at(cursor_ - 1, words); }
  bool is_within(std::initializer_list<std::string_view> words) const { return is_at(0, words); }

  // The last word of these before the cursor and outside brackets.
  std::string last_of(std::initializer_list<std::string_view> words) const {
    std::string found;
    for (size_t at = 0; at < cursor_; at = is_at(at, {"(", "["}) ? end_of_group(at) : at + 1) {
      if (is_at(at, words)) found = tokens_[at].text;
    }
    return found;
  }
  bool is_in_brackets() const {
    for (size_t at = 0; at < cursor_; ++at) {
      if (is_at(at, {"(", "["}) && end_of_group(at) >= cursor_) return true;
    }
    return false;
  }

  Words locals() const {
    Words names;
    std::vector<size_t> open;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (is_at(at, {")", "]", "}"}) && !open.empty()) open.pop_back();
      // Of the place where it is bound.
      const size_t scope_end = open.empty() ? tokens_.size() : end_of_group(open.back());
      const bool is_in_scope = at < cursor_ && cursor_ <= scope_end;
      if (is_at(at, {"let", "var"}) && at > 0 && is_in_scope) add_names(at + 1, names);
      if (is_at(at, {"after", "pair"}) && is_at(at + 2, {"("}) && at < cursor_ &&
          !has_between(at, {"after", "pair"}))
        add_names(at + 2, names);
      if (is_at(at, {"for"}) && at > 2) {
        const bool gathers = !open.empty() && !is_at(at - 1, {"{", ";", ","}) && body_after(at) >= scope_end;
        const size_t last = std::min(body_after(at), scope_end);
        if (gathers ? open.back() < cursor_ && cursor_ <= scope_end
                    : at < cursor_ && cursor_ <= end_of_group(last))
          add_bound(at + 1, last, names);
      }
      if (!is_at(at, {"(", "[", "{"})) continue;
      const bool is_header = at == 2 || (at == 1 && is_within({"show"}));
      if (at < cursor_ && !is_at(at, {"{"}) && (is_header || (is_binder(at) && cursor_ <= end_of_group(at))))
        add_bound(at + 1, std::min(end_of_group(at), cursor_), names, is_header);
      open.push_back(at);
    }
    return names;
  }

  size_t begin = 0;
  bool is_in_prose = false;
  bool is_at_margin = false;

 private:
  static size_t column_of(const Span& span) {
    return static_cast<size_t>(span.text().data() - span.line_text().data());
  }

  bool is_at(size_t at, std::initializer_list<std::string_view> words) const {
    return at < tokens_.size() && is_in(tokens_[at].text, words);
  }
  bool is_name(size_t at) const { return at < tokens_.size() && tokens_[at].kind == Token::Kind::name; }
  bool is_binder(size_t opener) const { return is_name(opener - 1) && is_at(opener, {"("}); }
  bool has_between(size_t at, std::initializer_list<std::string_view> words) const {
    while (++at < cursor_ && !is_at(at, words)) continue;
    return at < cursor_;
  }

  // Its closing bracket, or the end of the tokens.
  size_t end_of_group(size_t at) const {
    for (int depth = 0; at < tokens_.size(); ++at) {
      depth += is_at(at, {"(", "[", "{"}) ? 1 : is_at(at, {")", "]", "}"}) ? -1 : 0;
      if (depth <= 0) break;
    }
    return at;
  }

  // The brace that opens a loop's body.
  size_t body_after(size_t at) const {
    while (at < tokens_.size() && (!is_at(at, {"{"}) || is_at(at - 1, {"in"}))) ++at;
    return at;
  }

  // Reads `x, y` or `(x, y)`, and gives the place after it.
  size_t add_names(size_t at, Words& names) const {
    if (is_at(at, {"("})) ++at;
    for (; is_name(at); at += 2) {
      names.push_back(tokens_[at].text);
      if (!is_at(at + 1, {","})) return at + (is_at(at + 1, {")"}) ? 2 : 1);
    }
    return at;
  }

  void add_bound(size_t first, size_t end, Words& names, bool takes_colon = false) const {
    for (size_t at = first; at < end; at = is_at(at, {"(", "[", "{"}) ? end_of_group(at) : at + 1) {
      if (at != first && !is_at(at - 1, {","})) continue;
      Words listed;
      const size_t after = add_names(at, listed);
      if (is_at(after, {"in", "from", "subset"}) || (takes_colon && is_at(after, {":"})))
        append(names, listed);
    }
  }

  std::vector<Token> tokens_;
  size_t cursor_ = 0;  // how many come before the word that is being written
};

class Offer {
 public:
  Offer(const Analysis& analysis, size_t before) : analysis_(analysis), before_(before) {}

  void add(const Words& words, ItemKind kind) {
    for (const std::string& word : words) add(word, kind, "", help_for(word));
  }

  void add_declared(Space space, bool players_only = false) {
    for (const elaborate::Entity& entity : analysis_.outline.entities) {
      const bool comes_later = analysis_.holds(entity.text) && entity.text.begin > before_;
      if (entity.is_local || entity.is_foreign || entity.space != space || comes_later) continue;
      if (space == Space::claim && analysis_.holds(entity.text) && entity.text.begin == before_) continue;
      if (!players_only || entity.kind == Kind::players)
        add(entity.name.text, kind_of(entity), signature_of(entity), "");
    }
  }

  Json items = Json::array();

 private:
  using Kind = syntax::Declaration::Kind;

  static ItemKind kind_of(const elaborate::Entity& entity) {
    if (entity.space != Space::value)
      return entity.space == Space::claim ? ItemKind::reference : ItemKind::method;
    if (entity.is_member) return ItemKind::member;
    if (entity.kind == Kind::variable) return ItemKind::variable;
    if (entity.kind == Kind::definition) return ItemKind::function;
    return entity.kind == Kind::parameter || entity.kind == Kind::constant ? ItemKind::constant
                                                                           : ItemKind::type;
  }

  // What is added first is listed first.
  void add(const std::string& word, ItemKind kind, const std::string& detail, const std::string& help) {
    constexpr size_t kSameLength = 1'000'000;
    if (!offered_.insert(word).second) return;
    Json item{{"label", word}, {"kind", kind}, {"sortText", std::to_string(kSameLength + items.size())}};
    if (!detail.empty()) item["detail"] = detail.substr(0, detail.find('\n'));
    if (!help.empty() && kind != ItemKind::variable)
      item["documentation"] = {{"kind", "markdown"}, {"value", help}};
    items.push_back(std::move(item));
  }

  const Analysis& analysis_;
  size_t before_;
  std::set<std::string> offered_;
};

Words form_words() {
  Words words;
  for (const model::FormRow& row : model::form_table) {
    if (!row.word.empty() && row.about != model::FormRow::About::player) words.emplace_back(row.word);
  }
  return words;
}

}  // namespace

Json completion(const Document& document, size_t offset) {
  const Surroundings here(document.analysis, offset);
  Offer offer(document.analysis, here.begin);
  if (here.is_in_prose) return offer.items;
  const bool is_claim = here.is_within({"claim", "lemma"});
  const std::string clause =
      here.last_of({":", "using", "expect", "with", "line", "keeping", "by", "from", "ends", "within"});
  const bool is_in_list = !here.is_in_brackets() && (here.follows({",", "{", ";"}) || here.follows({clause}));
  if (here.is_at_margin)
    offer.add(mapped(syntax::declaration_words(), [](const auto& entry) { return entry.first; }),
              ItemKind::keyword);
  if (here.follows({"import"})) {
    offer.add(elaborate::library_parts(), ItemKind::module);
  } else if (here.follows({"expect"})) {
    offer.add({"proved", "checked", "refuted"}, ItemKind::keyword);
  } else if (here.follows({"win"}) || (here.follows({"by"}) && here.is_within({"move"})) ||
             (here.follows({"for"}) && here.is_within({"strategy"}))) {
    offer.add_declared(Space::value, true);
  } else if (is_claim && clause == "using" && is_in_list) {
    offer.add_declared(Space::claim);
  } else if (here.is_within({"claim"}) && clause == ":" && here.follows({":"}) && !here.is_in_brackets()) {
    offer.add(form_words(), ItemKind::keyword);
    offer.add_declared(Space::value, true);
  } else if ((is_claim && (clause == "with" || clause == "line") && is_in_list) ||
             (here.is_within({"strategy"}) && here.follows({"play", "after", "pair", "with"}))) {
    if (is_claim && here.follows({"with"})) offer.add_declared(Space::strategy);
    offer.add_declared(Space::move);
    offer.add(is_claim ? Words{"for", "while", "if"} : Words{"any"}, ItemKind::keyword);
  } else {
    offer.add(here.locals(), ItemKind::variable);
    if (here.is_within({"plan"}) || here.follows({"after"})) offer.add_declared(Space::move);
    offer.add_declared(Space::value);
    offer.add(elaborate::built_in_names(), ItemKind::function);
    offer.add({"and", "or", "not", "xor", "in", "if", "then", "else", "for", "where", "search", "bag", "seq",
               "permutation", "of"},
              ItemKind::keyword);
    offer.add(is_claim ? Words{"using", "expect", "by", "keeping", "from", "with", "within", "after", "iff",
                               "ends", "moves", "states", "plays", "wins", "never", "loses", "is", "stealing"}
              : here.is_within({"plan"})
                  ? Words{"let", "while", "by", "needs", "gives", "takes", "moves", "keeping"}
              : here.is_within({"strategy"}) ? Words{"after", "when", "play", "pair", "with", "var", "let"}
              : here.is_within({"stuck"})    ? Words{"wins", "loses", "draws", "when"}
                                             : Words{"when", "by", "cost", "from", "let", "require", "again"},
              ItemKind::keyword);
  }
  return offer.items;
}

}  // namespace pagoda::lsp
