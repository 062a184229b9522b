#pragma once

#include "tactics/sums/series.hpp"

// The terms that the regrouping tactics bring into a goal.
namespace pagoda::tactics::sums {

Term without_points(const Term& series, const std::vector<Point>& points);

// Some of the terms of a fold, to be numbered anew: the term at `map(x)` goes to x.
struct Part {
  logic::Lambda selects;
  std::vector<logic::Lambda> map;  // a coordinate each
  std::vector<logic::Lambda> inverse;
};
Terms rearranged(const Term& series, const std::vector<Part>& parts);  // a fold for each part

struct Flattened {
  Term sum;
  Term converges;
};
Flattened flattened(const Term& sum);

}  // namespace pagoda::tactics::sums
