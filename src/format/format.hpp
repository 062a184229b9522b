#pragma once

#include "elaborate/files.hpp"

// The standard layout of a spec. docs/formatting.md has its rules.
namespace pagoda::format {

// The bytes of a spec, laid out; doing that again changes nothing. `path` names it in messages, and is where
// its imports are looked for. Throws InputError for a syntax error, and InternalError rather than give a text
// whose tokens, comments or structure differ.
std::string formatted(const std::string& path, const std::string& bytes,
                      const elaborate::Buffers* buffers = nullptr);

}  // namespace pagoda::format
