#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// Any rule may forget the size at which a problem is posed, by these arguments:
//   size=1985    has a symbol stand for 1985
//   numeral=T    the term T in such symbols stands for the numeral that is its value
//   given=P      P, which is true of their values, is all that the goals know of the symbols
// A goal that holds for all such values holds for the true ones, where each term is the numeral that it
// replaced. Returns what is given.
Term hide_sizes(const Arguments& arguments, encode::Encoder& encoder);

Term size_symbol(const std::string& value);

}  // namespace pagoda::rules
