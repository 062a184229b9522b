#pragma once

#include <optional>
#include <string>

// Compiled code on disk, in $PAGODA_CACHE, or else in pagoda/ under $XDG_CACHE_HOME or ~/.cache. A folder or
// file that anyone but the user can write is not used. A cache that cannot be used only costs time.
namespace pagoda::native {

// `key` is a SHA-256 in hex. A damaged entry is a missing one.
std::optional<std::string> read_cached(const std::string& key);
void write_cached(const std::string& key, const std::string& bytes);

}  // namespace pagoda::native
