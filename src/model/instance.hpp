#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/extent.hpp"
#include "model/spec.hpp"

namespace pagoda::model {

struct VariableLayout {
  std::vector<Extent> indices;
  std::vector<std::optional<Extent>> index_windows;  // within `indices`, where a window is given
  bool sparse = false;  // some index is infinite, so the variable lives in State::changes
  // Otherwise it is State::cells[offset, offset + count), the last index varying fastest.
  size_t offset = 0;
  size_t count = 0;

  // Where a cell of a finite array is in State::cells; none if the subscripts are outside the array.
  std::optional<size_t> cell_at(const Values& subscripts) const;
  Values subscripts_of(size_t cell) const;
};

// A spec with a value for each parameter.
struct Instance {
  SpecPtr spec;
  Values parameters;
  std::vector<Values> constants;  // one value each, or a table's row by row
  std::vector<VariableLayout> layout;
  size_t cell_count = 0;
  // The cells that are the same at every start. An infinite array's initialiser reads these.
  State fixed_start;
  std::vector<bool> starts_fixed;  // by variable
};

using InstancePtr = std::shared_ptr<const Instance>;

// Null if a value is outside its parameter's domain or an `assume` fails. Throws Fault for a faulty
// constant or bound of a variable, InputError for an algebraic constant that is not unique, and Unsupported
// for an instance past the limits.
InstancePtr instantiate(const SpecPtr& spec, const Values& parameters);

// The spec with only its first parameters fixed, for evaluating the next one's domain or a `for` clause.
// Constants are evaluated as they are needed, and there is no layout.
InstancePtr partial_instance(const SpecPtr& spec, const Values& parameters);

// The cells of an array, or the scalar, in which two states differ.
std::vector<Values> differences(const Instance& instance, size_t variable, const State& a, const State& b);

}  // namespace pagoda::model
