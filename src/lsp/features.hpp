#pragma once

#include "lsp/workspace.hpp"

// What the server answers. Each takes a document whose analysis is up to date, and places as offsets in it.
namespace pagoda::lsp {

// diagnostics.cpp
Json diagnostics(Workspace& workspace, const Document& document);
std::string verdict_text(const Json& claim);

// navigation.cpp
Json hover(const Document& document, size_t offset);
Json definition(Workspace& workspace, const Document& document, size_t offset);
Json symbols(const Document& document);
std::string signature_of(const elaborate::Entity& entity);

// rename.cpp; these two throw Refusal.
Json prepare_rename(const Document& document, size_t offset);
Json rename(Workspace& workspace, const Document& document, size_t offset, const std::string& name);
Json references(Workspace& workspace, const Document& document, size_t offset, bool with_declaration);

// completion.cpp
Json completion(const Document& document, size_t offset);

// words.cpp: how a built-in or a claim's form is written and what it means; "" for any other word.
std::string help_for(const std::string& word);

// fixes.cpp
Json quick_fixes(const Workspace& workspace, const Document& document, size_t begin, size_t end);

}  // namespace pagoda::lsp
