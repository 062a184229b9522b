#pragma once

#include "tactics/sums/series.hpp"

// The terms that the regrouping tactics bring into a goal.
namespace pagoda::tactics::sums {

Term without_points(const Term& series, const std::vector<Point>& points);

using Map = std::vector<logic::Lambda>;  // a coordinate each
Point image(const Map& map, const Point& point);

// Some of the terms of a fold, to be numbered anew: the term at x goes to `to(x)`, if `back` brings it back.
struct Part {
  logic::Lambda selects;
  Map to;
  Map back;
};
// A fold for each part, and one of the terms that are left.
Terms rearranged(const Term& series, const std::vector<Part>& parts);

struct Flattened {
  Term sum;
  Term converges;
};
Flattened flattened(const Term& sum);

}  // namespace pagoda::tactics::sums
