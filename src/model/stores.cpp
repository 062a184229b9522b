#include "model/stores.hpp"

#include <algorithm>

namespace pagoda::model {

bool stores_to(const Block& block, size_t variable) {
  return std::ranges::any_of(block, [&](const Statement& statement) {
    return stores_to(statement.body, variable) || stores_to(statement.otherwise, variable) ||
           std::ranges::any_of(statement.targets,
                               [&](const ExprPtr& target) { return target->index == variable; });
  });
}

bool is_stored(const Spec& spec, size_t variable) {
  return std::ranges::any_of(spec.moves, [&](const Move& move) { return stores_to(move.body, variable); });
}

}  // namespace pagoda::model
