#pragma once

#include "discover/guess/guess.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A set of numbers to which a quantity may be confined.
struct Range {
  enum class Kind { at_most, at_least, below, above, values, residues };
  Kind kind = Kind::values;
  std::vector<int64_t> numbers = {};  // the bound, or the members in ascending order
  int cost = 0;
  int64_t modulus = 0;
  bool is_loose = false;  // the samples bear out a tighter one

  bool is_one_value() const { return kind == Kind::values && numbers.size() == 1; }
  bool is_sign() const { return kind < Kind::values && std::abs(numbers.front()) <= 1; }
  bool excludes(double value) const;
  Guess of(const Term& quantity) const;
};

// The values of a quantity at some points.
struct Readings {
  std::vector<double> values;
  const std::vector<size_t>& instances;  // of each
  bool is_int = true;
  size_t summands = 1;      // the more it has, the likelier a range is an accident
  bool is_partial = false;  // they are those of one case
};

// Those that hold all the values, and that the rules could account for.
std::vector<Range> ranges_of(const Readings& readings, const std::vector<int64_t>& numerals);

}  // namespace pagoda::discover
