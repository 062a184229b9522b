#pragma once

#include <cstdint>
#include <vector>

#include "discover/text.hpp"

namespace pagoda::discover {

struct Coordinate {
  enum class Kind {
    heap,       // a number of the state, to be combined with the others
    parameter,  // likewise, and it may be a modulus
    label,      // any other number, which counts only by itself
  };
  std::string name;
  Kind kind = Kind::heap;
  std::vector<int64_t> values = {};  // one for each row
};

// Cases, each with whether the wanted condition holds.
struct Table {
  std::vector<Coordinate> coordinates;
  std::vector<bool> truth;
};

}  // namespace pagoda::discover
