#pragma once

#include "native/store/memory.hpp"
#include "sums/family.hpp"
#include "sums/groups.hpp"

namespace pagoda::sums {

// The parts are those that the group's kind names, and the interpreter makes their moves.
std::unique_ptr<Family> heaps_of(const model::InstancePtr& instance, const Group& group,
                                 native::Budget& budget);

}  // namespace pagoda::sums
