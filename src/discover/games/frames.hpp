#pragma once

#include "discover/games/table.hpp"

namespace pagoda::discover {

// The same cases in the coordinates that explain them best. A heap that is never positive is negated. A
// parameter goes if it makes no difference, perhaps once some heaps are measured down from it.
Table in_simplest_frame(Table table);

}  // namespace pagoda::discover
