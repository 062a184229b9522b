#pragma once

#include <string>
#include <string_view>

namespace pagoda::solution {

// Any bytes as ASCII that LaTeX sets as text, with its standard fonts. A character that those lack is spelled
// out, as in [U+4E2D].
std::string latex_text(std::string_view text);
// For a sign, in mathematics.
std::string latex_sign(std::string_view sign);

}  // namespace pagoda::solution
