#pragma once

#include "tactics/sums/series.hpp"

namespace pagoda::tactics::sums {

// Equations within a fold that fix some of its variables, such as "is this the cell that was written?".
struct Pin {
  Terms equations;
  logic::Substitution values;  // what they imply; no value reads a variable that has one
};

// The pins in a fold's condition and body, outer ones first.
std::vector<Pin> pins_of(const logic::Opened& opened);

// A term that equals `term` wherever the equations do not all hold.
Term denying(const Term& term, const Terms& equations);

}  // namespace pagoda::tactics::sums
