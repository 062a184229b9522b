// Quick fixes: a misspelt word, the answer to a `?`, and the lemmas and hints that a check discovered.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <set>

#include "lsp/features.hpp"
#include "syntax/parser.hpp"

namespace pagoda::lsp {
namespace {

struct Edit {
  size_t begin = 0;
  size_t end = 0;
  std::string text;
};
using Edits = std::vector<Edit>;  // in order, and apart

Json action_json(const Document& document, const std::string& title, const Edits& edits) {
  const Json changes = mapped(edits, [&](const Edit& edit) {
    return Json{{"range", range_of({document.analysis.source, edit.begin, edit.end})},
                {"newText", edit.text}};
  });
  return {{"title", title}, {"kind", "quickfix"}, {"edit", {{"changes", {{document.uri, changes}}}}}};
}

// Changes one claim. A fix is offered only if the spec loads with it.
class ClaimFixer {
 public:
  ClaimFixer(const Workspace& workspace, const Document& document, const syntax::Declaration& claim,
             const Json& result)
      : document_(document), buffers_(workspace.buffers()), claim_(claim), result_(result) {
    for (const syntax::Token& token : syntax::scan(document.analysis.source).tokens) {
      if (token.begin >= claim.span.begin && token.begin < claim.span.end) tokens_.push_back(token);
    }
  }

  void add_to(Json& actions) const {
    const std::string answer = result_.value("answer", "");
    const std::string hints = result_.value("hints", "");
    Edits filled;
    for (const syntax::Token& token : tokens_) {
      if (token.kind == syntax::Token::Kind::symbol && token.text == "?")
        filled.push_back({token.begin, token.end, answer});
    }
    if (!filled.empty() && answer.empty()) return;
    if (!answer.empty()) offer(actions, "Insert the answer: " + answer, answer, filled);
    if (hints.empty()) return;
    Edits edits = filled;
    append(edits, hint_edits(hints));
    const std::string title =
        answer.empty() ? "Insert what was discovered: " : "Insert the answer and what was discovered: ";
    if (offer(actions, title + hints, answer + " " + hints, edits)) return;
    // Some hints are for the prover alone, and have no clause in this form of claim.
    const std::string lemmas = hints.substr(std::min(hints.rfind("using "), hints.size()));
    edits = filled;
    append(edits, hint_edits(lemmas));
    if (!lemmas.empty()) offer(actions, title + lemmas, answer + " " + lemmas, edits);
  }

 private:
  const std::string& text() const { return document_.text; }
  std::string line_ending() const { return text().find("\r\n") != std::string::npos ? "\r\n" : "\n"; }

  // A discovered clause takes the place of the claim's own, but discovered lemmas join those that it names.
  Edits hint_edits(const std::string& hints) const {
    syntax::Parser parser(syntax::make_source("hints", hints),
                          [](const std::string&) { return syntax::Role::none; });
    const syntax::Claim found = parser.hints();
    const syntax::Claim& own = claim_.claim;
    const auto text_of = [](const syntax::Node& node) { return std::string(node.span.text()); };
    const size_t statement_end = claim_.kind == syntax::Declaration::Kind::lemma && !own.measure.empty()
                                     ? own.measure.back().span.end
                                 : own.statement.source ? own.statement.end
                                                        : claim_.name.span.end;
    Edits edits;
    const auto put = [&](const std::string& word, const std::string& value, const Span* first,
                         const Span* last) {
      edits.push_back(first != nullptr ? Edit{first->begin, last->end, value}
                                       : Edit{statement_end, statement_end, " " + word + " " + value});
    };
    if (found.strategy && !own.strategy && own.way.empty())
      put("with", found.strategy->text, nullptr, nullptr);
    const Span* keeping = own.keeping ? &own.keeping->span : nullptr;
    if (found.keeping) put("keeping", text_of(*found.keeping), keeping, keeping);
    if (!found.measure.empty()) {
      const bool has_own = !own.measure.empty();
      put("by", fmt::format("{}", fmt::join(mapped(found.measure, text_of), ", ")),
          has_own ? &own.measure.front().span : nullptr, has_own ? &own.measure.back().span : nullptr);
    }
    std::vector<std::string> lemmas = mapped(found.lemmas, &syntax::Name::text);
    std::erase_if(lemmas, [&](const std::string& name) {
      return is_in(name, mapped(own.lemmas, &syntax::Name::text));
    });
    size_t end_of_using = 0;
    for (const syntax::Name& name : own.lemmas) end_of_using = std::max(end_of_using, name.span.end);
    for (const syntax::Node& call : own.instances) end_of_using = std::max(end_of_using, call.span.end);
    const std::string listed = fmt::format("{}", fmt::join(lemmas, ", "));
    if (!lemmas.empty() && end_of_using > 0) edits.push_back({end_of_using, end_of_using, ", " + listed});
    if (!lemmas.empty() && end_of_using == 0) put("using", listed, nullptr, nullptr);
    return edits;
  }

  // The discovered declarations that some text names, with those that they name in turn.
  std::string declarations_for(const std::string& naming) const {
    const std::string all = document_.verdicts.value("declarations", "");
    const Analysis whole = analyse(document_.path, text() + "\n" + all, buffers_);
    std::set<std::string> wanted;
    const auto want = [&](std::string_view words) {
      for (const syntax::Token& token : syntax::scan(syntax::make_source("", std::string(words))).tokens)
        wanted.insert(token.text);
    };
    want(naming);
    std::string needed;
    const auto& declarations = whole.outline.declarations;
    for (auto each = declarations.rbegin(); each != declarations.rend() && each->span.begin > text().size();
         ++each) {
      if (!wanted.contains(each->name.text)) continue;
      want(each->span.text());
      needed.insert(0, std::string(each->span.text()) + "\n");
    }
    return needed;
  }

  // The start of the comment above the claim, or of the claim.
  size_t top_of_claim() const {
    const auto start_of_line = [&](size_t at) { return at == 0 ? 0 : text().rfind('\n', at - 1) + 1; };
    size_t top = start_of_line(claim_.span.begin);
    if (text().find_first_not_of(" \t", top) != claim_.span.begin) return claim_.span.begin;
    while (top > 0 && text()[text().find_first_not_of(" \t", start_of_line(top - 1))] == '#')
      top = start_of_line(top - 1);
    return top;
  }

  static std::string applied(std::string text, const Edits& edits, size_t from = 0) {
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
      text.replace(edit->begin - from, edit->end - edit->begin, edit->text);
    return text;
  }

  bool offer(Json& actions, const std::string& title, const std::string& naming, Edits edits) const {
    std::ranges::stable_sort(edits, {}, &Edit::begin);
    std::string needed;
    for (const char c : declarations_for(naming)) needed += c == '\n' ? line_ending() : std::string(1, c);
    if (needed.empty() && edits.empty()) return false;
    Edits above = edits;
    if (!needed.empty()) above.insert(above.begin(), {top_of_claim(), top_of_claim(), needed});
    // What was discovered may name what follows the claim. Then both go to the end.
    const Edits below{
        {claim_.span.begin, claim_.span.end, ""},
        {text().size(), text().size(),
         (text().ends_with('\n') ? "" : line_ending()) + needed +
             applied(std::string(claim_.span.text()), edits, claim_.span.begin) + line_ending()}};
    for (const Edits& each : {above, below}) {
      if (!analyse(document_.path, applied(text(), each), buffers_).draft.errors.empty()) continue;
      actions.push_back(action_json(document_, title, each));
      return true;
    }
    return false;
  }

  const Document& document_;
  elaborate::Buffers buffers_;
  const syntax::Declaration& claim_;
  const Json& result_;
  std::vector<syntax::Token> tokens_;
};

}  // namespace

Json quick_fixes(const Workspace& workspace, const Document& document, size_t begin, size_t end) {
  const Analysis& analysis = document.analysis;
  const auto is_asked_for = [&](const Span& span) {
    return analysis.holds(span) && span.begin <= end && begin <= span.end;
  };
  Json actions = Json::array();
  for (const Diagnostic& error : analysis.draft.errors) {
    constexpr std::string_view kSuggestion = "did you mean `";
    if (!is_asked_for(error.span) || !error.help.starts_with(kSuggestion)) continue;
    const std::string meant =
        error.help.substr(kSuggestion.size(), error.help.find("`?") - kSuggestion.size());
    actions.push_back(
        action_json(document, "Change to " + meant, {{error.span.begin, error.span.end, meant}}));
  }
  if (!document.verdicts.is_object()) return actions;
  for (const Json& result : document.verdicts.value("claims", Json::array())) {
    const syntax::Declaration* claim = analysis.claim_named(result.at("name"));
    if (claim != nullptr && is_asked_for(claim->span))
      ClaimFixer(workspace, document, *claim, result).add_to(actions);
  }
  return actions;
}

}  // namespace pagoda::lsp
