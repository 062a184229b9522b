#pragma once

#include <span>

#include "route/ground/invariants.hpp"

namespace pagoda::route {

// What a node comes to over all the states of a box: one number, a function of one variable, or neither.
struct Partial {
  native::Range range;  // holds all its values
  uint32_t variable = 0;
  uint32_t table = 0;  // where the function's values are
  Values split = 0;    // if it is neither: it would help to tell these values of `variable` from the rest

  static Partial of(int64_t number) { return {native::Range::of(number)}; }
  bool is_known() const { return range.single(); }
  bool is_open() const { return !is_known() && split != 0; }
};

// Evaluates circuits over the states of a box that have the counts. Throws Unsupported for a kind of node
// that it does not know.
class PartialEvaluator {
 public:
  PartialEvaluator(const native::Circuit& circuit, const Variables& variables,
                   const std::vector<Count>& counts);

  std::array<int64_t, native::Circuit::most_levels + 1> locals = {};
  std::vector<bool> preferred;  // the variables to split first

  // The box must outlive what follows, and may shrink. Earlier results mean nothing any more.
  void look_at(const Box& box);
  Partial value(native::Id id);
  Partial cell(size_t index);
  Partial linear(int64_t constant, std::span<const int64_t> factors, std::span<const Partial> terms);

  int64_t at(const Partial& function, Value value) const {
    return function.is_known() ? function.range.low : tables_[function.table + value];
  }
  // Of those that are not known, the one whose split is the most promising, as an open one.
  Partial split_for(std::span<const Partial> partials, native::Range range) const;

 private:
  using Items = std::vector<Partial>;
  using Stores = std::vector<std::pair<int64_t, Partial>>;
  struct Frame {
    Items arguments;
    Stores stores;  // made to the state that a function is called on
  };

  template <class Function>
  Partial tabulate(uint32_t variable, const Function& function);
  template <class Function>
  Partial combine(std::span<const Partial> operands, native::Range range, const Function& function);
  template <class Visit>
  std::optional<Partial> for_each_trip(const native::Node& loop, const Visit& visit);

  Partial compute(const native::Node& node);
  Partial load(const native::Node& node);
  Partial inside(const native::Node& node);
  Partial all(const native::Node& node);
  Partial choose(const native::Node& node);
  Partial fold(const native::Node& node);
  Partial call(const native::Node& node);
  Partial item(const native::Node& node);
  // These give what keeps them from their result, if anything does.
  std::optional<Partial> add_stores(native::Id state, Stores& stores);
  std::optional<Partial> add_items(native::Id list, Items& items);
  std::optional<Partial> sort(Items& items) const;

  const native::Circuit& circuit_;
  const Variables& variables_;
  const std::vector<Count>& counts_;
  const Box* box_ = nullptr;
  const Frame* frame_ = nullptr;
  uint64_t looping_ = 0;  // the locals that the folds at hand bind
  std::vector<int64_t> tables_;
  std::vector<std::pair<uint64_t, Partial>> remembered_;  // by node, with the look that it is of
  uint64_t look_ = 0;
};

}  // namespace pagoda::route
