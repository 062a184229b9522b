#pragma once

#include <memory>
#include <optional>
#include <string>

#include "native/options.hpp"
#include "support/deadline.hpp"

namespace pagoda::native {

// Compiled code on disk, in $PAGODA_CACHE, or else in pagoda/ under $XDG_CACHE_HOME or ~/.cache. A folder or
// file that anyone but the user can write is not used. A cache that cannot be used only costs time.

// `key` is a SHA-256 in hex. A damaged entry is a missing one.
std::optional<std::string> read_cached(const std::string& key);
void write_cached(const std::string& key, const std::string& bytes);

// A shared library, loaded from a copy in memory that nobody else can change.
class Library {
 public:
  explicit Library(const std::string& bytes);  // throws CompilerFailure if it does not load
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  void* symbol(const char* name) const;  // null if there is none

 private:
  void* handle_ = nullptr;
};

// Compiles C with $PAGODA_CC, or `cc`. Throws CompilerFailure if that is missing, fails or hangs.
std::shared_ptr<const Library> compile(const std::string& source, const Tuning& tuning,
                                       const Deadline& deadline);

}  // namespace pagoda::native
