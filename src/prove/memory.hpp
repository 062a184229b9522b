#pragma once

#include "planner/planner.hpp"

namespace pagoda::prove {

// planner::prove, remembered: the ways to prove a claim share most of their goals.
// A thread pays once for each goal, whichever thread worked on it, so what it spends depends on no other.
planner::Outcome settle(const logic::Goal& goal, const planner::Options& options, const Deadline& deadline);

}  // namespace pagoda::prove
