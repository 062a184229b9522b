#pragma once

#include <set>

#include "model/interpreter.hpp"
#include "sums/groups.hpp"

// Heaps of counters, and the rules that take a few from one and may break the rest in two.
namespace pagoda::sums {

// Each of the group's parts is one int: a variable, a cell of a one-row array, or an item of a bag.
bool is_heap(const model::Spec& spec, const Group& group);

struct Heap {
  model::InstancePtr game;  // with only its moves, and no bound on its size
  size_t variable = 0;
  size_t position = 0;  // in State::cells
  std::optional<model::Value> row;
  bool is_item = false;
  int64_t least = 0;  // a smaller one is a fault

  model::Value holding(int64_t size) const {
    return is_item ? model::Value::bag({size}) : model::Value(size);
  }
};

// For a group that `is_heap`. The row is counted from 0, and is 0 if there are none.
Heap heap_at(const model::InstancePtr& instance, const Group& group, size_t row);
size_t count_of_heaps(const model::Instance& instance, const Group& group);

// The sizes that each move leaves. Throws Unsupported unless they are naturals below `size`.
void for_each_rest(model::Interpreter& rules, const Heap& heap, int64_t size,
                   const std::function<void(const std::vector<int64_t>&)>& visit);

// The moves from every heap of at least `from`.
struct Code {
  int64_t from = 0;
  std::set<int64_t> leaving_one;  // take so many, at least 1
  std::set<int64_t> leaving_two;  // take so many, and make any two heaps of the rest, neither empty

  int64_t most_taken() const;
};

// None unless it is shown for all those sizes. An empty heap counts as none.
std::optional<Code> code_of(const Heap& heap);

}  // namespace pagoda::sums
