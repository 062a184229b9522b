#pragma once

#include "check/method.hpp"

namespace pagoda::check {

// Sets all the methods on one claim, and adds what each did to `effort`. Unless the deadline passes, the
// outcome depends on the task alone. The caller `spend`s what the methods did. Throws InternalError if two
// methods disagree.
Outcome run_portfolio(const Task& task, const Deadline& deadline, evidence::Effort& effort);

}  // namespace pagoda::check
