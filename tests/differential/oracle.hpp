#pragma once

#include "differential/world.hpp"

// A second, naive reading of what each claim form means. It shares only the interpreter with the product.
namespace pagoda::differential {

enum class Truth { no, unknown, yes };

bool in_scope(const model::SpecPtr& spec, const model::Claim& claim, const World& world);
// `spec` has the rules from which the world was made, and perhaps more defs and claims.
Truth judge(const model::SpecPtr& spec, const model::Claim& claim, const World& world,
            const Deadline& deadline);
Truth judge(const model::SpecPtr& spec, const model::Claim& claim, const Universe& universe,
            const Deadline& deadline);

}  // namespace pagoda::differential
