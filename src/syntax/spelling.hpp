#pragma once

#include <string>
#include <vector>

namespace pagoda::syntax {

// The candidate nearest to `written`, or "" if none is near.
std::string nearest_word(const std::string& written, const std::vector<std::string>& candidates);
// "did you mean `x`?" for the candidate nearest to `written`, or "" if none is near.
std::string did_you_mean(const std::string& written, const std::vector<std::string>& candidates);

}  // namespace pagoda::syntax
