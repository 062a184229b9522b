// Hover, go to definition, and the list of a document's symbols.
#include <fmt/core.h>

#include "lsp/features.hpp"
#include "syntax/token.hpp"

namespace pagoda::lsp {
namespace {

using Declared = syntax::Declaration::Kind;
using elaborate::Entity;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// The lines of comment just above a declaration, or else the comment that ends its line.
std::string comment_on(const Span& declaration) {
  const std::string_view text = declaration.source->text;
  std::string comment;
  for (size_t end = text.substr(0, declaration.begin).rfind('\n'); end != std::string_view::npos;) {
    const size_t before = text.substr(0, end).rfind('\n');
    const std::string_view line = trimmed(text.substr(before + 1, end - before - 1));
    if (!line.starts_with('#')) break;
    comment.insert(0, std::string(trimmed(line.substr(1))) + "\n");
    end = before;
  }
  const std::string_view rest =
      trimmed(text.substr(declaration.end, text.find('\n', declaration.end) - declaration.end));
  return comment.empty() && rest.starts_with('#') ? std::string(trimmed(rest.substr(1))) : comment;
}

// A user's text is shown as it is, and never read as links or markup.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text.substr(0, text.find_last_not_of('\n') + 1)) {
    if (std::string_view("\\*[]<").find(c) != std::string_view::npos) result += '\\';
    result += c == '\n' ? "  \n" : std::string(1, c);
  }
  return result;
}

std::string code_block(const std::string& code) {
  std::string fence = "```";
  while (code.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}pagoda\n{1}\n{0}", fence, code);
}

std::string about(const Document& document, const Entity& entity) {
  const elaborate::Draft& draft = document.analysis.draft;
  std::string text = code_block(signature_of(entity));
  const auto type = draft.types.find({entity.name.span.source->path, entity.name.span.begin});
  if (type != draft.types.end() && !type->second.empty()) {
    text += fmt::format("\n\n`{}: {}", entity.name.text, type->second);
    const auto value = draft.values.find(entity.name.text);
    const bool has_value = !entity.is_local && value != draft.values.end() && !value->second.empty();
    text += has_value && value->second.find('`') == std::string::npos ? " = " + value->second + "`" : "`";
  }
  if (const std::string comment = entity.is_local ? "" : comment_on(entity.text); !comment.empty())
    text += "\n\n" + escaped(comment);
  if (entity.space != elaborate::Space::claim || !document.verdicts.is_object()) return text;
  for (const Json& claim : document.verdicts.value("claims", Json::array())) {
    if (claim.at("name") == entity.name.text) text += "\n\n" + escaped(verdict_text(claim));
  }
  return text;
}

Json hover_json(const std::string& markdown, const Span& span) {
  return {{"contents", {{"kind", "markdown"}, {"value", markdown}}}, {"range", range_of(span)}};
}

int symbol_kind_of(const Entity& entity) {
  enum {
    type = 5,
    method = 6,
    enumeration = 10,
    function = 12,
    variable = 13,
    constant = 14,
    boolean = 17,
    member = 22
  };
  if (entity.is_member) return member;
  switch (entity.kind) {
    case Declared::parameter:
    case Declared::constant: return constant;
    case Declared::variable: return variable;
    case Declared::definition: return function;
    case Declared::enumeration: return enumeration;
    case Declared::type:
    case Declared::shape: return type;
    case Declared::claim:
    case Declared::lemma: return boolean;
    default: return method;
  }
}

}  // namespace

std::string signature_of(const Entity& entity) {
  constexpr size_t kMostLines = 12;
  constexpr size_t kMostBytes = 1500;
  const std::string_view text = entity.text.text();
  size_t end = 0;
  for (size_t lines = 0; end < std::min(text.size(), kMostBytes) && lines < kMostLines; ++end)
    lines += text[end] == '\n' ? 1U : 0U;
  std::string shown(text.substr(0, end));
  std::erase(shown, '\r');
  return end < text.size() ? shown + "..." : shown;
}

Json hover(const Document& document, size_t offset) {
  const Analysis& analysis = document.analysis;
  const elaborate::Mention* mention = analysis.mention_at(offset);
  if (mention != nullptr && mention->entity)
    return hover_json(about(document, analysis.outline.entities[*mention->entity]), mention->name.span);
  for (const syntax::Token& token : syntax::scan(analysis.source).tokens) {
    if (token.begin > offset || token.end <= offset || token.kind == syntax::Token::Kind::text) continue;
    if (const std::string help = help_for(token.text); !help.empty())
      return hover_json(help, {analysis.source, token.begin, token.end});
  }
  return nullptr;
}

Json definition(Workspace& workspace, const Document& document, size_t offset) {
  const Analysis& analysis = document.analysis;
  for (const auto& [name, source] : analysis.outline.files) {
    if (analysis.holds(name.span) && name.span.begin <= offset && offset <= name.span.end)
      return workspace.location_of({source, 0, 0});
  }
  const elaborate::Mention* mention = analysis.mention_at(offset);
  if (mention == nullptr || !mention->entity) return nullptr;
  return workspace.location_of(analysis.outline.entities[*mention->entity].name.span);
}

Json symbols(const Document& document) {
  Json list = Json::array();
  for (const Entity& entity : document.analysis.outline.entities) {
    if (entity.is_local || !document.analysis.holds(entity.name.span)) continue;
    const Json range = range_of(entity.is_member ? entity.name.span : entity.text);
    list.push_back({{"name", entity.name.text},
                    {"kind", symbol_kind_of(entity)},
                    {"location", {{"uri", document.uri}, {"range", range}}}});
  }
  return list;
}

}  // namespace pagoda::lsp
