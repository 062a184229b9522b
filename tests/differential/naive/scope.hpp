#pragma once

#include <string>

#include "differential/naive/value.hpp"
#include "differential/naive/walk.hpp"

namespace pagoda::naive {

// A local name, and through `outer` all that are visible with it. Each lives on the stack.
struct Local {
  // What `origin` is to the name, which gives its type.
  enum class From { domain, value, nothing };
  const std::string* name = nullptr;
  Value value;
  const Local* outer = nullptr;
  From from = From::nothing;
  const Node* origin = nullptr;
  const Local* origin_locals = nullptr;
};

inline const Local* find_local(const Local* locals, const std::string& name) {
  while (locals && *locals->name != name) locals = locals->outer;
  return locals;
}

// Each variable is the sequence of its cells. An infinite array is the bag of the pairs (index, value) for
// the cells that are not as they started.
struct State {
  Values variables;
  size_t turn = 0;
  friend auto operator<=>(const State&, const State&) = default;
};

// Where an expression is read.
struct Scope {
  const State* now = nullptr;
  const State* start = nullptr;
  const State* next = nullptr;
  const Local* locals = nullptr;
  const Declaration* inside = nullptr;  // the recursive def whose body this is
  const Value* measure = nullptr;       // of that call

  Scope with(const Local* others) const {
    Scope scope = *this;
    scope.locals = others;
    return scope;
  }
};

}  // namespace pagoda::naive
