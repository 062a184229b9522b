#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// One way for a script to end.
struct Arrival {
  Situation situation;
  Term moves;
};

// What is asked of a script besides that it ends, that its moves are legal and that nothing faults.
struct Demands {
  Term when = logic::boolean(true);  // nothing is asked in other instances
  bool reads_stuck = false;          // so that after each move, no other may fault
};

// Requires all that of the script played from `at_start`. It then ends in one of these ways.
std::vector<Arrival> require_script(Context& context, const model::Script& script, const Situation& at_start,
                                    const Demands& demands);

void require_stuck_defined(Context& context, const Situation& situation);

}  // namespace pagoda::rules
