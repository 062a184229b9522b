// All the places that name one thing, in this spec and in those that share it.
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "lsp/features.hpp"
#include "support/files.hpp"
#include "syntax/limits.hpp"
#include "syntax/token.hpp"

namespace pagoda::lsp {
namespace {

namespace fs = std::filesystem;
using elaborate::Entity;
using elaborate::identity_of;
using elaborate::Mention;

[[noreturn]] void refuse(const std::string& why) { throw Refusal(Refusal::request_failed, why); }

// The specs below the workspace's folder that holds a file, or else beside the file.
std::vector<std::string> specs_near(const Workspace& workspace, const std::string& file) {
  constexpr size_t kMostEntries = 50'000;
  const auto root = std::ranges::find_if(workspace.roots, [&](const std::string& folder) {
    return file.starts_with((fs::path(identity_of(folder)) / "").string());
  });
  const bool has_root = root != workspace.roots.end();
  std::vector<std::string> specs;
  std::error_code error;
  fs::recursive_directory_iterator entry(has_root ? fs::path(*root) : fs::path(file).parent_path(),
                                         fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && entry != end(entry) && seen < kMostEntries;
       entry.increment(error), ++seen) {
    if (!has_root || entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
    std::error_code dangling;
    if (entry->path().extension() == ".pgd" && entry->is_regular_file(dangling))
      specs.push_back(entry->path());
  }
  return specs;
}

// None if it cannot be read.
std::optional<std::string> text_at(const Workspace& workspace, const std::string& path) try {
  if (const Document* open = workspace.open_at(path)) return open->text;
  return syntax::make_source(path, read_file(path, syntax::limits::file_bytes))->text;
} catch (const InputError&) {
  return std::nullopt;
}

struct Uses {
  std::vector<Analysis> specs;                          // that know the thing
  std::map<std::string, std::map<size_t, Span>> spans;  // by the file's identity, and then in order
};

Uses uses_of(const Workspace& workspace, const Document& document, const Entity& target) {
  const std::string home = identity_of(target.name.span.source->path);
  std::vector<std::string> paths{document.path};
  if (!target.is_local) {
    for (const auto& [uri, open] : workspace.documents) paths.push_back(open.path);
    for (const auto& [name, source] : document.analysis.outline.files) paths.push_back(source->path);
    if (document.is_file) append(paths, specs_near(workspace, home));
  }
  const elaborate::Buffers buffers = workspace.buffers();
  const auto is_target = [&](const Entity& entity) {
    return entity.name.span.begin == target.name.span.begin &&
           identity_of(entity.name.span.source->path) == home;
  };
  Uses uses;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    const auto text = seen.insert(identity_of(path)).second ? text_at(workspace, path) : std::nullopt;
    if (!text) continue;
    const auto may_know = [&](std::string_view word) { return text->find(word) != std::string::npos; };
    if (identity_of(path) != home && !may_know("import") && !may_know("isomorphic")) continue;
    Analysis spec = analyse(path, *text, buffers);
    if (std::ranges::none_of(spec.outline.entities, is_target)) continue;
    for (const Mention& mention : spec.outline.mentions) {
      const Span& span = mention.name.span;
      if (mention.entity && is_target(spec.outline.entities[*mention.entity]))
        uses.spans[identity_of(span.source->path)][span.begin] = span;
    }
    uses.specs.push_back(std::move(spec));
  }
  return uses;
}

const Mention& renamable_at(const Analysis& analysis, size_t offset) {
  const Mention* mention = analysis.mention_at(offset);
  if (mention == nullptr || !mention->entity || mention->name.text == "well_formed")
    refuse("only a name that a spec declares can be renamed");
  if (is_of_library(*analysis.outline.entities[*mention->entity].name.span.source))
    refuse(fmt::format("`{}` belongs to the library", mention->name.text));
  return *mention;
}

void require_name(const std::string& name) {
  const auto source = std::make_shared<const Source>(Source{"", name});
  const syntax::Token first = syntax::scan(source).tokens[0];
  if (first.kind == syntax::Token::Kind::keyword) refuse(fmt::format("`{}` is a reserved word", first.text));
  if (first.kind != syntax::Token::Kind::name || first.end - first.begin != name.size())
    refuse(fmt::format("`{}` is not a name", name));
}

// Every name must refer to what it did, and the loader must find no more to object to.
void require_same_meaning(const Analysis& before, const Analysis& after, const std::string& name) {
  const std::string file = fs::path(before.source->path).filename();
  for (const Diagnostic& error : after.draft.errors) {
    const bool is_new = after.draft.errors.size() > before.draft.errors.size() &&
                        !is_in(error.message, mapped(before.draft.errors, &Diagnostic::message));
    if (is_new || (error.message.find("`" + name + "` is ") != std::string::npos &&
                   error.message.find(" twice") != std::string::npos))
      refuse(fmt::format("`{}` would give an error in {}: {}", name, file, error.message));
  }
  const auto [old_one, new_one] = std::ranges::mismatch(before.outline.mentions, after.outline.mentions, {},
                                                        &Mention::entity, &Mention::entity);
  if (old_one != before.outline.mentions.end()) {
    refuse(fmt::format("`{}` would change what `{}` refers to at {}", name, old_one->name.text,
                       old_one->name.span.location()));
  }
  if (new_one != after.outline.mentions.end() || after.draft.errors.size() > before.draft.errors.size())
    refuse(fmt::format("`{}` would change how {} is read", name, file));
}

}  // namespace

Json references(Workspace& workspace, const Document& document, size_t offset, bool with_declaration) {
  const Mention* mention = document.analysis.mention_at(offset);
  if (mention == nullptr || !mention->entity) return nullptr;
  const Entity& target = document.analysis.outline.entities[*mention->entity];
  Json list = Json::array();
  for (const auto& [file, spans] : uses_of(workspace, document, target).spans) {
    for (const auto& [begin, span] : spans) {
      const bool declares =
          begin == target.name.span.begin && file == identity_of(target.name.span.source->path);
      if (with_declaration || !declares) list.push_back(workspace.location_of(span));
    }
  }
  return list;
}

Json prepare_rename(const Document& document, size_t offset) {
  return range_of(renamable_at(document.analysis, offset).name.span);
}

Json rename(Workspace& workspace, const Document& document, size_t offset, const std::string& name) {
  const Entity& target = document.analysis.outline.entities[*renamable_at(document.analysis, offset).entity];
  require_name(name);
  const Uses uses = uses_of(workspace, document, target);
  elaborate::Buffers renamed = workspace.buffers();
  std::map<std::string, std::string> texts;
  Json changes = Json::object();
  for (const auto& [file, spans] : uses.spans) {
    const Source& source = *spans.begin()->second.source;
    if (is_of_library(source)) refuse(fmt::format("the library uses `{}`", target.name.text));
    std::string& text = texts[file] = source.text;
    for (auto use = spans.rbegin(); use != spans.rend(); ++use)
      text.replace(use->first, use->second.text().size(), name);
    renamed[file] = as_buffer(text);
    Json& edits = changes[workspace.uri_of(source)];
    for (const auto& [begin, span] : spans) edits.push_back({{"range", range_of(span)}, {"newText", name}});
  }
  for (const Analysis& spec : uses.specs) {
    const Source& source = *spec.source;
    if (!spec.outline.syntax_errors.empty())
      refuse("a syntax error may hide some uses: mend the one at " +
             spec.outline.syntax_errors[0].span.location());
    const auto changed = texts.find(identity_of(source.path));
    require_same_meaning(
        spec, analyse(source.path, changed != texts.end() ? changed->second : source.text, renamed), name);
  }
  return {{"changes", std::move(changes)}};
}

}  // namespace pagoda::lsp
