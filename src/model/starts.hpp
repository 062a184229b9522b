#pragma once

#include "model/instance.hpp"

namespace pagoda::model {

// False if `for_each_start` has left something out by the time that it meets its first start.
bool may_list_all_starts(const InstancePtr& instance, const ExprPtr& wanted);

}  // namespace pagoda::model
