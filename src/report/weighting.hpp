#pragma once

#include "evidence/results.hpp"
#include "report/picture.hpp"

namespace pagoda::report {

// A colouring, or the weights of a pagoda function, drawn on the board.
struct Weighting {
  std::string caption;
  Grid grid;
};

// What each cell adds to the quantity that the claim is about. None unless that is a weighted sum over one
// board, with weights that are not all the same.
std::optional<Weighting> weighting_of(const evidence::SpecResult& spec, const model::Claim& claim);

// The expression behind a def with no arguments, or behind `to_real`.
model::ExprPtr unwrapped(const model::Spec& spec, model::ExprPtr expr);

}  // namespace pagoda::report
