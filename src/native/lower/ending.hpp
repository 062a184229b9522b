#pragma once

#include "native/lower/lowerer.hpp"

namespace pagoda::native {

// Whether a `win` or `draw` rule applies, and the model::Outcome by the first that does or by a `stuck` rule.
struct Ending {
  Term ended;
  Id outcome = Circuit::no;
  Id stuck_trouble = Circuit::no;
};

Ending lower_ending(Lowerer& lowerer);
Id lower_stuck(Lowerer& lowerer);

}  // namespace pagoda::native
