#pragma once

#include <algorithm>

#include "model/spec.hpp"

namespace pagoda::encode {

// Whether the statements have a `require`.
inline bool can_refuse(const model::Block& block) {
  return std::ranges::any_of(block, [](const model::Statement& statement) {
    return statement.kind == model::Statement::Kind::require || can_refuse(statement.body) ||
           can_refuse(statement.otherwise);
  });
}

}  // namespace pagoda::encode
