#include "lsp/workspace.hpp"

#include <filesystem>

#include "support/deadline.hpp"
#include "support/files.hpp"
#include "syntax/limits.hpp"
#include "syntax/token.hpp"

namespace pagoda::lsp {

using elaborate::identity_of;

std::string as_buffer(const std::string& text) { return "\xEF\xBB\xBF" + text; }

Analysis analyse(const std::string& path, const std::string& text, const elaborate::Buffers& buffers) {
  constexpr double kMostSeconds = 10;
  Analysis result{std::make_shared<const Source>(Source{path, text}), {}, {}};
  try {
    const Enforced enforced(Deadline::after(kMostSeconds));
    result.source = syntax::make_source(path, as_buffer(text));
    result.outline = elaborate::outline_of(result.source, &buffers);
    result.draft = elaborate::draft_of(result.source, buffers);
  } catch (const InputError& error) {
    result.draft.errors = error.diagnostics();
  } catch (const std::exception& obstacle) {
    result.draft.errors = {{{}, std::string("the spec could not be read to its end: ") + obstacle.what()}};
  }
  return result;
}

const elaborate::Mention* Analysis::mention_at(size_t offset) const {
  const auto found = std::ranges::find_if(outline.mentions, [&](const elaborate::Mention& mention) {
    const Span& span = mention.name.span;
    return holds(span) && span.begin <= offset && offset <= span.end;
  });
  return found == outline.mentions.end() ? nullptr : &*found;
}

const syntax::Declaration* Analysis::claim_named(const std::string& name) const {
  using Kind = syntax::Declaration::Kind;
  const auto found = std::ranges::find_if(outline.declarations, [&](const syntax::Declaration& each) {
    return (each.kind == Kind::claim || each.kind == Kind::lemma) && each.name.text == name;
  });
  return found == outline.declarations.end() ? nullptr : &*found;
}

Workspace::~Workspace() {
  std::error_code ignored;
  if (!library_copies_.empty()) std::filesystem::remove_all(library_copies_, ignored);
}

elaborate::Buffers Workspace::buffers() const {
  elaborate::Buffers texts;
  for (const auto& [uri, document] : documents) texts[identity_of(document.path)] = as_buffer(document.text);
  return texts;
}

const Document* Workspace::open_at(const std::string& path) const {
  const std::string identity = identity_of(path);
  const Document* found = nullptr;
  for (const auto& [uri, document] : documents) {
    if (document.path == path || (found == nullptr && identity_of(document.path) == identity))
      found = &document;
  }
  return found;
}

// A document with errors counts too, as the file may be one that it could not find.
std::vector<Document*> Workspace::readers_of(const std::string& path) {
  const std::string identity = identity_of(path);
  std::vector<Document*> readers;
  for (auto& [uri, document] : documents) {
    const auto is_it = [&](const auto& file) { return identity_of(file.second->path) == identity; };
    if (identity_of(document.path) == identity ||
        std::ranges::any_of(document.analysis.outline.files, is_it) ||
        !document.analysis.draft.errors.empty())
      readers.push_back(&document);
  }
  return readers;
}

bool Workspace::is_saved(const Document& document) const {
  // An editor may drop the byte order mark, and add a line break at the end.
  const auto bare = [](std::string text) {
    if (text.starts_with(as_buffer(""))) text.erase(0, as_buffer("").size());
    std::erase(text, '\r');
    return text.substr(0, text.find_last_not_of('\n') + 1);
  };
  const auto is_on_disk = [&](const Source& source) {
    if (is_of_library(source)) return true;
    try {
      return std::filesystem::is_regular_file(source.path) &&
             bare(read_file(source.path, syntax::limits::file_bytes)) == bare(source.text);
    } catch (const std::runtime_error&) {
      return false;
    }
  };
  return document.is_file && is_on_disk(*document.analysis.source) &&
         std::ranges::all_of(document.analysis.outline.files,
                             [&](const auto& file) { return is_on_disk(*file.second); });
}

std::string Workspace::uri_of(const Source& source) {
  namespace fs = std::filesystem;
  if (const Document* open = open_at(source.path)) return open->uri;
  if (!is_of_library(source)) return uri_of_path(identity_of(source.path));
  if (library_copies_.empty()) {
    std::string folder = fs::temp_directory_path() / "pagoda-library-XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr) throw InputError("cannot make a folder for the library's text");
    library_copies_ = folder;
  }
  const size_t name = source.path.find(' ') + 1;
  const std::string copy =
      library_copies_ + "/" + source.path.substr(name, source.path.size() - name - 1) + ".pgd";
  write_file_atomically(copy, source.text);
  fs::permissions(copy, fs::perms::owner_read);
  return uri_of_path(copy);
}

}  // namespace pagoda::lsp
