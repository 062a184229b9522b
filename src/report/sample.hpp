#pragma once

#include <optional>
#include <random>

#include "evidence/results.hpp"
#include "report/picture.hpp"

// Small examples to illustrate a claim. They are no evidence for it, and reports say so.
namespace pagoda::report {

// A few instances within the claim's scope, those of a good size to draw first. The `preferred`
// numbers are tried for each parameter before any other.
std::vector<model::InstancePtr> sample_instances(const evidence::SpecResult& spec, const model::Claim& claim,
                                                 const Values& preferred = {});

// A short play from a start that the claim allows: by the claim's strategy where it has one, and otherwise
// at random, the same in every run.
std::optional<evidence::Trace> sample_play(const evidence::SpecResult& spec, const model::Claim& claim);

// One of the first few hundred legal moves.
std::optional<evidence::Step> random_step(model::Interpreter& interpreter, const State& state,
                                          std::minstd_rand& random);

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

// Those weights on a board as it is drawn for a play in that instance; none unless the sum is over it.
std::optional<Grid> weights_on(const model::InstancePtr& instance, const model::Claim& claim,
                               const DrawnBoard& drawn);

}  // namespace pagoda::report
