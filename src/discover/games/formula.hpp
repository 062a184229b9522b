#pragma once

#include <optional>

#include "discover/games/table.hpp"
#include "support/deadline.hpp"

namespace pagoda::discover {

// A short condition that agrees with every row of the table; none if only a long one would.
//
// It is one pattern (a comparison, or a set of residues in one or two coordinates), or a pattern for each of
// a few regions, with perhaps some exceptions near the origin.
std::optional<std::string> fit_formula(const Table& table, const Deadline& deadline);

}  // namespace pagoda::discover
