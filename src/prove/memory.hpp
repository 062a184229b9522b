#pragma once

#include "planner/planner.hpp"

namespace pagoda::prove {

// planner::prove, but a goal is worked on again only if it stayed open and now has more time. The ways to
// prove a claim share most of their goals, and so do a quick attempt and the full one after it.
planner::Outcome settle(const logic::Goal& goal, const planner::Options& options, const Deadline& deadline);

}  // namespace pagoda::prove
