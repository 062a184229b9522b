#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/spec.hpp"

namespace pagoda::model {

// The values of a domain, once its bounds are known.
class Extent {
 public:
  static Extent everything(Type::Kind kind);  // of the ints, the reals, or a kind of collection
  static Extent range(std::optional<Number> low, std::optional<Number> high);  // of ints; none is open
  static Extent listed(Values values);  // kept as given, repeats and all
  static Extent set(Values values);     // sorted, each once

  bool finite() const;
  bool is_range() const { return shape_ == Shape::range; }
  const std::optional<Number>& low() const { return low_; }
  const std::optional<Number>& high() const { return high_; }

  bool contains(const Value& value) const;
  // These three need a finite extent, and throw Unsupported for one too large to count.
  size_t size() const;
  Value at(size_t position) const;
  std::optional<size_t> position_of(const Value& value) const;

  Extent intersect(const Extent& other) const;

 private:
  enum class Shape { everything, range, listed, sorted };
  Shape shape_ = Shape::listed;
  std::optional<Number> low_;
  std::optional<Number> high_;
  Values values_;
};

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
// constant or array bound, InputError for an algebraic constant that is not unique, and Unsupported
// for an instance past the limits.
InstancePtr instantiate(const SpecPtr& spec, const Values& parameters);

// The spec with only its first parameters fixed, for evaluating the next one's domain or a `for` clause.
// Constants are evaluated as they are needed, and there is no layout.
InstancePtr partial_instance(const SpecPtr& spec, const Values& parameters);

}  // namespace pagoda::model
