#pragma once

#include "algebra/number.hpp"

namespace pagoda::model {

using algebra::abs, algebra::floor, algebra::power;
using algebra::bitwise_xor, algebra::floor_divide, algebra::gcd, algebra::modulo;
using algebra::Number;

}  // namespace pagoda::model
