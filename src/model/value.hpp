#pragma once

#include <compare>
#include <map>
#include <memory>
#include <vector>

#include "algebra/number.hpp"
#include "support/lists.hpp"

namespace pagoda::model {

using algebra::abs, algebra::floor, algebra::power;
using algebra::bitwise_xor, algebra::floor_divide, algebra::gcd, algebra::modulo;
using algebra::Number;

// What an expression evaluates to. Its type is known from the expression: a bool is 0 or 1, an enum
// member or a player its position, a text its place in Spec::texts. Equal values are identical.
class Value {
 public:
  Value() = default;
  Value(Number number) : number_(std::move(number)) {}  // NOLINT(google-explicit-constructor)
  Value(int64_t number) : number_(number) {}            // NOLINT(google-explicit-constructor)
  static Value boolean(bool truth) { return {truth ? 1 : 0}; }
  static Value sequence(std::vector<Value> items);
  static Value bag(std::vector<Value> items);  // sorts them

  // Each throws InternalError for a value of another kind.
  const Number& number() const { return items_ ? misread("a number") : number_; }
  size_t ordinal() const {
    return static_cast<size_t>((number().is_small() ? number_ : misread("a position")).small());
  }
  bool truth() const { return ordinal() != 0; }
  const std::vector<Value>& items() const {
    if (!items_) misread("a bag or a sequence");
    return *items_;
  }
  bool is_collection() const { return items_ != nullptr; }

  size_t hash() const;
  friend bool operator==(const Value& a, const Value& b);
  friend std::strong_ordering operator<=>(const Value& a, const Value& b);

 private:
  [[noreturn]] static const Number& misread(const char* wanted);

  Number number_;
  std::shared_ptr<const std::vector<Value>> items_;
};

using Values = std::vector<Value>;

// A cell of an infinite array.
struct SparseCell {
  size_t variable = 0;
  Values index;
  friend bool operator==(const SparseCell&, const SparseCell&) = default;
  friend std::strong_ordering operator<=>(const SparseCell&, const SparseCell&) = default;
};

// A position. `Instance::layout` says where each variable lives.
struct State {
  Values cells;                         // the scalars and the finite arrays
  std::map<SparseCell, Value> changes;  // the cells of infinite arrays that differ from their initialiser
  // The player to move. In an impartial game it is no part of a state's identity; callers clear it there.
  size_t turn = 0;

  friend bool operator==(const State&, const State&) = default;
  friend std::strong_ordering operator<=>(const State&, const State&) = default;
};

// A move with its arguments.
struct Action {
  size_t move = 0;
  Values arguments;
  friend bool operator==(const Action&, const Action&) = default;
};

}  // namespace pagoda::model
