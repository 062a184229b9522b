#pragma once

#include <optional>

#include "evidence/results.hpp"
#include "report/picture.hpp"

// Small examples to illustrate a claim. They are no evidence for it, and reports say so.
namespace pagoda::report {

// A few instances within the claim's scope, those of a good size to draw first.
std::vector<model::InstancePtr> sample_instances(const evidence::SpecResult& spec, const model::Claim& claim);

// A short play from a start that the claim allows: by the claim's strategy where it has one, and otherwise
// at random, the same in every run.
std::optional<evidence::Trace> sample_play(const evidence::SpecResult& spec, const model::Claim& claim);

// " with N = 8", or nothing if there are no parameters.
std::string with_parameters(const model::Spec& spec, const model::Values& parameters);

// weighting.cpp

// A colouring, or the weights of a pagoda function, drawn on the board.
struct Weighting {
  std::string caption;
  Grid grid;
};

// What each cell adds to the quantity that the claim is about. None unless that is a weighted sum over one
// board, with weights that are not all the same.
std::optional<Weighting> weighting_of(const evidence::SpecResult& spec, const model::Claim& claim);

}  // namespace pagoda::report
