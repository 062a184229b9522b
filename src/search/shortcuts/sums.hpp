#pragma once

#include "search/shortcuts/shortcut.hpp"

namespace pagoda::search {

Shortcut by_sums();     // of the independent parts of a position
Shortcut by_periods();  // of the Grundy values of heaps, for all sizes at once

}  // namespace pagoda::search
