#pragma once

#include "search/shortcuts/shortcut.hpp"

// `well_formed` from the ranges that lowering finds for the cells. It needs no search and no compiler.
namespace pagoda::search {

inline constexpr std::string_view kCellRanges = "cell ranges";

bool suits_ranges(const model::Spec& spec, const model::Claim& claim);
InstanceResult decide_by_ranges(ClaimCheck& check);

}  // namespace pagoda::search
