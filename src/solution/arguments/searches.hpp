#pragma once

#include "solution/arguments/arguments.hpp"

// What the arguments for the kinds of search share.
namespace pagoda::solution {

// searches.cpp

// The finding's play, which it has, after those words.
Blocks the_play(const Desk& desk, const std::string& opening);
// The finding's scope, as "(N in 2..5)"; empty if it says no more than the method.
Text scope_in_brackets(const Desk& desk);

// shortcuts.cpp

// None unless the verdict comes from a method that does not go through all the positions.
std::optional<Argument> argue_shortcut(Desk& desk);

// sums.cpp

Argument argue_sums(Desk& desk);
Argument argue_periods(Desk& desk);

}  // namespace pagoda::solution
