#pragma once

#include "rules/amounts.hpp"

namespace pagoda::rules {

// Requires that the variables which these expressions read take only finitely many values in any one play.
void require_finitely_many_values(Context& context, const std::vector<model::ExprPtr>& readers,
                                  const Amounts& amounts);

}  // namespace pagoda::rules
