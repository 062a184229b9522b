#pragma once

#include "smt/pool.hpp"

namespace pagoda::worker {

// The only code that calls Z3. It may end the process instead of returning, if the turn's work runs out.
smt::Reply play_turn(const smt::Turn& turn, const std::string& script);

}  // namespace pagoda::worker
