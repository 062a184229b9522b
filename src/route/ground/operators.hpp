#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

// Moves over small variables, each with no arguments, tests on single variables, and effects that read one.
namespace pagoda::route {

inline constexpr unsigned most_values = 64;
using Value = uint8_t;
using Values = uint64_t;           // a bit for each
using State = std::vector<Value>;  // a value for each variable
using Box = std::vector<Values>;   // all the states with such values
using Cost = uint32_t;

inline Values only(unsigned value) { return Values{1} << value; }
inline Value lowest(Values values) { return static_cast<Value>(std::countr_zero(values)); }
inline bool is_single(Values values) { return (values & (values - 1)) == 0; }

// For a loop over the members of a set.
struct Members {
  Values rest;

  Members begin() const { return *this; }
  static Members end() { return {0}; }
  Value operator*() const { return lowest(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const Members&) const = default;
};

struct Test {
  uint32_t variable = 0;
  Values values = 0;

  bool holds(const Value* state) const { return (values >> state[variable] & 1) != 0; }
  friend auto operator<=>(const Test&, const Test&) = default;
};

// The variable gets `map` of what the source held before the move. A constant is its own source.
struct Effect {
  uint32_t variable = 0;
  uint32_t source = 0;
  std::array<Value, most_values> map = {};

  Values image(Values values) const;
  friend auto operator<=>(const Effect&, const Effect&) = default;
};

struct Operator {
  std::vector<Test> tests;
  std::vector<Effect> effects = {};  // by ascending variable
  Cost cost = 1;
  Box box = {};  // a reachable state is in it just if it passes the tests

  void apply(const Value* state, Value* next) const {  // `next` begins as a copy
    for (const Effect& effect : effects) next[effect.variable] = effect.map[state[effect.source]];
  }
  Box after(const Box& before) const;
  friend auto operator<=>(const Operator&, const Operator&) = default;
};

// Finds the operators whose tests a state passes, 64 at a time.
class Matcher {
 public:
  // `sizes` has the number of values of each variable.
  Matcher(const std::vector<Operator>& operators, const std::vector<unsigned>& sizes);

  template <class Visit>
  void for_each(const Value* state, const Visit& visit) const {
    size_t first = 0;
    for (const Group& group : groups_) {
      uint64_t passed = group.all;
      for (auto sieve = group.sieves.begin(); sieve != group.sieves.end() && passed != 0; ++sieve)
        passed &= masks_[sieve->first_mask + state[sieve->variable]];
      for (const Value bit : Members{passed}) visit(first + bit);
      first += 64;
    }
  }
  bool any(const Value* state) const;
  double work() const { return work_; }  // for one state

 private:
  struct Sieve {
    uint32_t variable;
    uint32_t first_mask;
  };
  struct Group {
    uint64_t all;
    std::vector<Sieve> sieves = {};
  };

  std::vector<Group> groups_;
  std::vector<uint64_t> masks_;
  double work_ = 0;
};

}  // namespace pagoda::route
