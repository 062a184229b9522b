#pragma once

#include "differential/generate/random.hpp"
#include "differential/log.hpp"
#include "search/searcher.hpp"

namespace pagoda::differential {

search::Options interpreted_search();
// Generates code however small the search, with a random choice of what only a large search would bring
// about.
search::Options compiled_search(Random& random, Log& log);

}  // namespace pagoda::differential
