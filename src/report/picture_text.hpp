#pragma once

#include "report/storyboard.hpp"
#include "report/text.hpp"

// Pictures and traces for a terminal. What has just changed stands in [brackets].
namespace pagoda::report {

Lines grid_lines(const Grid& grid, const Style& style);
// All that there is to see of one position.
Lines picture_lines(const Picture& picture, const Style& style);
Lines trace_lines(const model::SpecPtr& spec, const evidence::Trace& trace, const Quantities& quantities,
                  const Style& style);

}  // namespace pagoda::report
