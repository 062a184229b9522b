#pragma once

#include <filesystem>
#include <optional>

namespace pagoda {

// Where a write to some path ends up.
struct Destination {
  std::filesystem::path path;     // absolute and free of links; it need not exist
  std::optional<int> descriptor;  // of this process, for a name such as /dev/stdout or /dev/fd/63
};

// Follows dangling links too. Throws InputError if the links go in a circle.
Destination destination_of(const std::string& path);

}  // namespace pagoda
