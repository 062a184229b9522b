#pragma once

#include "native/code/packing.hpp"
#include "route/ground/operators.hpp"

namespace pagoda::route {

// A cell, or two that together name a place, such as an x and a y.
struct Variable {
  struct Part {
    size_t cell = 0;
    native::Field field;
    native::Range range;
    unsigned stride = 1;

    int64_t number(Value value) const {
      return range.low + static_cast<int64_t>(value / stride % range.size());
    }
  };
  std::vector<Part> parts;
  unsigned size = 1;
  Values values = 0;      // those that its cells can hold
  int64_t low = 0;        // added to a value, it gives a number that means the same throughout the array
  size_t first_fact = 0;  // a fact is a variable with a value; they are numbered in order

  std::optional<Value> value_of(int64_t number) const;
  void store(uint64_t* packed, Value value) const {
    for (const Part& part : parts)
      part.field.set(packed, parts.size() == 1 ? low + value : part.number(value));
  }
};

// Each cell of a program is in just one of them.
struct Variables : std::vector<Variable> {
  // Throws Unsupported if a cell has too many values, or there are too many in all.
  Variables(const native::Program& program, const native::Packing& packing);

  std::vector<uint32_t> of_cell;
  std::vector<unsigned> sizes;
  Box all;
  size_t facts = 0;

  size_t fact(size_t variable, Value value) const { return (*this)[variable].first_fact + value; }
  void unpack(const uint64_t* packed, Value* state) const;
  void pack(const Value* state, uint64_t* packed) const;
};

// A number for each fact. A state weighs the sum of its facts.
using Weights = std::vector<int64_t>;

// The least and the most by which an operator changes the weight of a state in its box.
native::Range change_by(const Operator& move, const Weights& weights, const Variables& variables);

}  // namespace pagoda::route
