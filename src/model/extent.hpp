#pragma once

#include <optional>

#include "model/expr.hpp"

namespace pagoda::model {

// The values of a domain, once its bounds are known. It is a set: ascending, with each value once.
class Extent {
 public:
  static Extent everything(Type::Kind kind);  // of the ints, the reals, or a kind of collection
  static Extent range(std::optional<Number> low, std::optional<Number> high);  // of ints; none is open
  static Extent set(Values values);

  bool finite() const;
  bool empty() const;
  bool is_range() const { return shape_ == Shape::range; }
  const std::optional<Number>& low() const { return low_; }
  const std::optional<Number>& high() const { return high_; }

  bool contains(const Value& value) const;
  bool includes(const Extent& other) const;
  // These three need a finite extent, and throw Unsupported for one too large to count.
  size_t size() const;
  Value at(size_t position) const;
  std::optional<size_t> position_of(const Value& value) const;

  Extent intersect(const Extent& other) const;

 private:
  enum class Shape { everything, range, set };
  Shape shape_ = Shape::set;
  std::optional<Number> low_;
  std::optional<Number> high_;
  Values values_;
};

// The values that a binder or a `for` takes in turn: those of an extent, or the items of a bag or a sequence,
// each as often as it occurs.
class Visits {
 public:
  explicit Visits(Extent extent) : extent_(std::move(extent)) {}
  explicit Visits(Value collection) : collection_(std::move(collection)) {}

  size_t size() const { return collection_ ? collection_->items().size() : extent_.size(); }
  Value at(size_t turn) const { return collection_ ? collection_->items()[turn] : extent_.at(turn); }

 private:
  Extent extent_;
  std::optional<Value> collection_;
};

}  // namespace pagoda::model
