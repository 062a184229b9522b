#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pagoda::report {

// For each line of UTF-8 text, the fingerprint by which GitHub follows a result from commit to commit.
// Its upload action warns of any that differs from its own, so these are worked out in the same way.
std::vector<std::string> line_hashes(std::string_view text);

}  // namespace pagoda::report
