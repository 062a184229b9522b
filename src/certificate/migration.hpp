#pragma once

#include "certificate/confirm.hpp"

namespace pagoda::certificate {

// For a finding of another release whose evidence does not fit this one: other evidence for the same verdict,
// or none. It has yet to be confirmed, so nothing here is trusted.
std::optional<evidence::Finding> derive_again(const evidence::Question& question,
                                              const evidence::Finding& recorded, search::Searcher& searcher,
                                              const VerifyOptions& options, const Deadline& deadline);

}  // namespace pagoda::certificate
