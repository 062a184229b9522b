#pragma once

#include <map>

#include "syntax/tree.hpp"

// The other files that a spec names.
namespace pagoda::elaborate {

// The same for every path to one file.
std::string identity_of(const std::string& path);

// An editor's texts, by identity. They are read in place of the files.
using Buffers = std::map<std::string, std::string>;

// Both throw InputError. `buffers` may be null.
std::shared_ptr<const Source> source_beside(const syntax::Name& path, const Buffers* buffers);
std::shared_ptr<const Source> library_source(const syntax::Name& name);
std::vector<std::string> library_parts();

}  // namespace pagoda::elaborate
