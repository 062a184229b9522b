#pragma once

#include "differential/naive/world.hpp"

// What each claim form means. `program` has the rules from which the world was made, and perhaps more defs,
// strategies and claims.
namespace pagoda::naive {

enum class Truth { no, unknown, yes };

struct Judgement {
  Truth truth = Truth::unknown;
  std::string cause = {};                // why it is unknown, or the fault that makes it false
  std::optional<int64_t> measured = {};  // the K that would suit the claim, faults aside
};

// Whether the claim's `for` allows the instance. A fault makes it `no`, with a cause.
Judgement judge_scope(const Program& program, const syntax::Claim& claim, const World& world);
// As if the claim had no `for`.
Judgement judge_form(const Program& program, const syntax::Claim& claim, const World& world, int64_t steps);
// It is true in an instance that `for` leaves out. A claim with no form is `well_formed`.
Judgement judge(const Program& program, const syntax::Claim& claim, const World& world, int64_t steps);

// Whether the instance has a start that the claim's `for` and `from` allow.
Truth has_start(const Program& program, const syntax::Claim& claim, const World& world, int64_t steps);

// The values of the expression of an `initially`, `always` or `step` claim, each with its position.
// Those that fault are left out.
std::vector<std::pair<size_t, Value>> observe(const Program& program, const syntax::Claim& claim,
                                              const World& world, int64_t steps);

// How many states `explore` counts.
size_t count_states(const Program& program, const World& world);

}  // namespace pagoda::naive
