#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace pagoda::testing {

// The project's specs, but for the problems that are set aside so that nothing is tuned on them.
inline std::vector<std::string> specs_of_the_project() {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  for (const char* folder : {"specs", "bench", "tests"}) {
    for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
      if (entry->path().filename() == "set_aside") entry.disable_recursion_pending();
      if (entry->path().extension() == ".pgd") paths.push_back(entry->path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace pagoda::testing
