#pragma once

#include "elaborate/draft.hpp"
#include "elaborate/outline.hpp"
#include "lsp/protocol.hpp"

namespace pagoda::lsp {

// All that is known of a text without a check. Its spans count from the start of the editor's text.
struct Analysis {
  std::shared_ptr<const Source> source;
  elaborate::Outline outline;
  elaborate::Draft draft;

  bool holds(const Span& span) const { return span.source == source; }
  const elaborate::Mention* mention_at(size_t offset) const;
  const syntax::Declaration* claim_named(const std::string& name) const;
};

// It throws nothing for bad input, and ends in seconds.
Analysis analyse(const std::string& path, const std::string& text, const elaborate::Buffers& buffers);

// The loader drops a byte order mark, but positions count one that the editor's text has. So it gets another.
std::string as_buffer(const std::string& text);

// NOLINTNEXTLINE(bugprone-exception-escape): a null Json is made without throwing
struct Document {
  std::string uri;
  std::string path;
  bool is_file = false;
  std::string text;
  Json version;
  Analysis analysis;
  bool is_stale = true;  // the analysis is older than this text, or than one that it reads
  Json verdicts;         // its entry in the JSON of `check`; null if none speaks of these texts
};

// The texts that the editor has open.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::map<std::string, Document> documents;  // by URI
  std::vector<std::string> roots;

  elaborate::Buffers buffers() const;
  const Document* open_at(const std::string& path) const;
  std::vector<Document*> readers_of(const std::string& path);  // with the document itself
  bool is_saved(const Document& document) const;               // as is each that it reads

  std::string uri_of(const Source& source);
  Json location_of(const Span& span) { return {{"uri", uri_of(*span.source)}, {"range", range_of(span)}}; }

 private:
  std::string library_copies_;  // a folder, made when a part of the library is first shown
};

inline bool is_of_library(const Source& source) { return source.path.starts_with("<library "); }

}  // namespace pagoda::lsp
