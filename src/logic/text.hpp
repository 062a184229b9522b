#pragma once

#include <string>
#include <string_view>

#include "logic/term.hpp"
#include "logic/traverse.hpp"

namespace pagoda::logic {

// One line that needs no context to be read back: (<= (+ n (* 2 (f i))) 3). A symbol that is not an int
// carries its sort, as in x:real, and large shared subterms are written once.
std::string print(const Term& term);
std::string print(const Lambda& lambda);

// Throw Unsupported on any text that is not a well-sorted term. Besides what `print` writes they read
// -, =>, >=, >, !=, abs, min, max, (forall (i j:real) P) and (sum (i) CONDITION BODY).
Term parse(std::string_view text);
Lambda parse_lambda(std::string_view text);  // (lambda (i j) BODY)

}  // namespace pagoda::logic
