#pragma once

#include "discover/discover.hpp"

namespace pagoda::discover {

using Discovery = std::function<Outcome(const evidence::Question&, const Deadline&)>;

// Runs discovery on the question as it stands and, if that is posed at a fixed size, with a parameter for the
// size. What is found there is proved again of the question's own spec.
Outcome at_any_size(const evidence::Question& question, size_t claim, const Discovery& discovery,
                    search::Searcher& searcher, const prove::Options& options, const Deadline& deadline);

}  // namespace pagoda::discover
