#pragma once

#include "discover/scaling/general.hpp"
#include "search/searcher.hpp"

namespace pagoda::discover {

// The widest in which search in small instances bears the claim out. None if there is none.
std::optional<Scope> where_it_holds(const Generalisation& general, search::Options options,
                                    const Deadline& deadline);

}  // namespace pagoda::discover
