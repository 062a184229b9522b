#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pagoda::cli {

// Does `run`, and again whenever a spec at the paths or a file that one names comes, goes or changes.
// Gives the last exit code after Ctrl-C.
int watch(const std::vector<std::string>& paths, const std::function<int()>& run);

}  // namespace pagoda::cli
