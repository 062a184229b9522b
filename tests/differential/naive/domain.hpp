#pragma once

#include <optional>

#include "differential/naive/value.hpp"

namespace pagoda::naive {

struct Sample {
  Values values;
  bool whole = true;  // no value is left out
};

// A domain whose bounds and members have been evaluated. Windows play no part in it.
struct Domain {
  enum class Kind { listed, ints, reals, bags, sequences, box };
  Kind kind = Kind::listed;
  Values items = {};  // of `listed`, in order and with any repeats
  std::optional<Value> low = {};
  std::optional<Value> high = {};
  std::vector<Domain> parts = {};  // of `box`; or the one domain of a collection's items

  static Domain listing(Values items) { return {Kind::listed, std::move(items)}; }
  static Domain range(std::optional<Value> low, std::optional<Value> high) {
    return {Kind::ints, {}, std::move(low), std::move(high)};
  }

  bool contains(const Value& value) const;
  // All the values if they are few; else about `some` of them.
  Sample sample(size_t some) const;
  Values all() const;  // throws Unsure unless they are few
};

}  // namespace pagoda::naive
