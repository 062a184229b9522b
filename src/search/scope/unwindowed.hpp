#pragma once

#include "search/whole_scope.hpp"

namespace pagoda::search {

// The same instance of the spec without its windows.
inline model::InstancePtr unwindowed(const model::InstancePtr& instance) {
  const model::SpecPtr bare = without_windows(instance->spec);
  return bare == instance->spec ? instance : model::instantiate(bare, instance->parameters);
}

}  // namespace pagoda::search
