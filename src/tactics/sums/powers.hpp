#pragma once

#include "logic/term.hpp"

namespace pagoda::tactics::sums {

// A power of -1 as a conditional on its exponent; any other term as it is.
logic::Term without_sign_power(const logic::Term& power);

}  // namespace pagoda::tactics::sums
