#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "native/circuit/range.hpp"
#include "support/work.hpp"

// Integer expressions over one instance's cells. Every node is pure, has a value whatever its operands
// are, and keeps within its range, so it may be shared, reordered or evaluated ahead of need. Whether the
// spec faults is another expression. A bool is 0 or 1.
namespace pagoda::native {

using Id = uint32_t;

inline constexpr Work work_for_a_gate = 0.1;  // making a node, or looking at one

enum class Kind : uint8_t {
  constant,  // `value`
  state,     // `value` is 0 for the state now, 1 for the next
  update,    // a state: operand 0 with each (address, value) pair stored; `numbers` are their arrays
  load,      // from state 0, at address 1 of the array `value`
  local,     // the counter of the loop at nesting level `value`
  argument,  // of the function that it is in
  linear,    // `value` plus each operand times its entry in `numbers`
  inside,    // numbers[0] <= operand <= numbers[1]
  all,
  choose,  // if 0 then 1 else 2
  clamp,   // the operand if it is within the node's range, else the low end of that
  table,   // an entry of the table `value`

  // These three saturate.
  sum,
  product,
  power,  // 1 for a negative exponent

  quotient,  // rounds down; 0 for a divisor of 0, as is the remainder
  remainder,
  exclusive_or,
  minimum,
  maximum,
  root,  // the floor of the square root of 0, or 0 for a negative; operand 1 is 0
  gcd,

  fold,  // Reduction numbers[0] of operand 2, as local `value` goes from operand 0 to operand 1
  path,  // from 1 to 2 among numbers[0] places, by hops 0 from local `value` to local `value` + 1
  call,  // the node `value`, on a state and then its arguments

  // What paths share, so that it is worked out once. They are never operands of other kinds: a path's
  // numbers[1] is its `reached`.
  graph,    // the hops 0, as for a path
  reached,  // the places of graph 0 that can be reached from place 1

  // These need the heap, as do the last three kinds of list.
  remembered,  // its operand, as the whole body of a function whose results are kept
  recur,       // the function that it is in, on state 0 and the arguments from 2 on; 0 unless 1 holds
  box,         // a handle for list 0. Equal lists have equal handles, and the empty one has 0

  length,  // of a list, as counted at run time
  item,    // of list 0 at place 1, or numbers[0] if it has no such place

  // Lists. A list's range holds each of its items, and numbers[0] is the most that it can have.
  list,     // its operands
  joined,   // its operands one after another, and sorted unless `value` is 0: it is 1 more than their nesting
  without,  // sorted list 0 less sorted list 1; longer than their difference unless 0 holds all of 1
  slice,    // list 0 from place 1 up to place 2
  either,   // if 0 then 1 else 2
  gathered,  // list 3 wherever 2 holds, joined as local `value` goes from operand 0 to operand 1
  unboxed,   // the list with the handle 0
  tokens,    // list 0, whose nesting is `value`, written out as lower/tokens.hpp says, and cut short if too
             // long
  parsed,    // the reverse of that
};

// The last two stay at the end of the range once they have saturated.
enum class Reduction : uint8_t { any, sum, exclusive_or, inclusive_or, minimum, maximum, long_sum, product };

// A list within another is a handle, and a list's nesting is how many levels of lists lie within it. The heap
// holds those lists and the results of functions. Code that uses it may give up on a state, which the Kernel
// reports as trouble: if the heap is full, a list is too long, or the state takes too many steps.
inline constexpr int64_t heap_words = int64_t{1} << 21;
inline constexpr size_t heap_bytes =
    10 * heap_words + 64;  // of a thread, with the table that code/heap.c adds
inline constexpr Range handles = {0, heap_words - 1};
inline constexpr int64_t most_boxed_items = 256;
inline constexpr int64_t most_items_with_heap = 1024;

// A pair of places for which a condition may hold.
struct Hop {
  int64_t from = 0;
  int64_t to = 0;
  Id condition = 0;  // with the places put in, in a graph that is ground
};
struct Graph {
  std::optional<std::vector<Hop>> hops;  // ascending; none if they are too many to list
  bool ground = false;                   // then there are at most 64 places
};

struct Node {
  Kind kind = Kind::constant;
  int64_t value = 0;
  Range range = {0, 1};
  std::vector<Id> operands = {};
  std::vector<int64_t> numbers = {};

  uint64_t locals = 0;  // a bit for each free local
  uint64_t size = 1;    // as a tree
  uint64_t cost = 1;    // of evaluating that tree, loops and calls included
};

// constant + the sum of coefficient * node, where no node is itself linear.
struct Form {
  Wide constant = 0;
  std::map<Id, Wide> terms;

  void add(const Form& other, Wide factor);
};

// Makes nodes, simplified and each once. Throws Unsupported for numbers that are too large.
class Circuit {
 public:
  static constexpr Id no = 0;
  static constexpr Id yes = 1;
  static constexpr size_t most_levels = 60;
  explicit Circuit(size_t memory_bytes);  // it refuses to take more than a part of that
  size_t bytes() const;

  const Node& operator[](Id id) const { return nodes_[id]; }
  Range range(Id id) const { return nodes_[id].range; }
  std::optional<int64_t> known(Id id) const;
  const std::vector<int64_t>& entries(const Node& table) const;

  Id constant(int64_t value);
  Id state(bool next);
  Id update(std::vector<Id> operands, std::vector<int64_t> arrays);
  Id load(Id state, size_t array, Id address, Range range);
  Id local(size_t level, Range range);
  Id argument(size_t position, Range range);

  Form form(Id id) const;
  Id linear(const Form& form);
  Id difference(Id a, Id b);  // exact, for comparing: it may pass `saturation`
  Id offset(Id a, int64_t amount);
  Id scale(Id a, int64_t factor);
  Id total(const std::vector<Id>& terms);  // does not saturate, but throws
  Id binary(Kind kind, Id a, Id b);
  Id absolute(Id a);
  Id clamp(Id a, Range range);
  Id table(const std::vector<int64_t>& entries, Id position);

  Id inside(Id a, Range range);
  Id equal(Id a, Id b);
  Id at_most(Id a, Id b, int64_t gap = 0);  // a + gap <= b
  Id negation(Id a);
  std::optional<Id> negated(Id a) const;  // b, if a is 1 - b for a bool b
  Id all(const std::vector<Id>& operands);
  Id any(std::vector<Id> operands);
  std::vector<Id> conjuncts(Id a) const;
  Id choose(Id condition, Id then, Id otherwise);

  Id fold(Reduction reduction, size_t level, Id low, Id high, Id body);
  Id path(size_t level, int64_t places, Id hop, Id source, Id target);
  Id call(Id body, std::vector<Id> operands);

  // paths.cpp
  Id some_pair(size_t level, int64_t places, Id condition);  // whether it holds for two places, as a hop does
  const Graph& graph(Id id) const { return graphs_.at(id); }
  bool has_paths() const { return !graphs_.empty(); }
  uint64_t graphs_size() const { return graphs_size_; }  // of them all; a path's size leaves its graph's out

  // heap.cpp
  bool has_heap() const { return has_heap_; }
  void use_heap() { has_heap_ = true; }
  Id remembered(Id body, bool takes_handle);  // as its first argument
  Id recur(Id wanted, const std::vector<Id>& arguments, Range range);
  Id box(Id value);  // an int stays as it is
  Id unboxed(Id handle, size_t nesting);
  Id tokens(Id list, size_t nesting, int64_t room);
  Id parsed(Id tokens, size_t nesting);

  // Where a place or a slice is outside its list, or `without` takes what is not there, the rules fault.
  // The nodes, and what `size` says of them, then stay within their ranges but mean nothing.
  bool is_list(Id id) const { return nodes_[id].kind >= Kind::list; }
  bool has_lists() const { return !sizes_.empty(); }
  Id list(std::vector<Id> items);
  Id joined(std::vector<Id> parts, bool sorted, size_t nesting = 0);
  Id without(Id whole, Id part);
  Id slice(Id whole, Id from, Id to);
  Id gathered(size_t level, Id low, Id high, Id wanted, Id part);
  Id size(Id list) const { return sizes_.at(list); }  // from its parts' sizes, so that they can cancel
  int64_t most_items(Id list) const;
  Id length(Id list);
  Id item(Id list, Id place);
  Id item_or(Id list, Id place, int64_t otherwise);  // any place will do

  // A node like `id` on other operands. A call keeps its body, and a load its range.
  Id rebuild(Id id, std::vector<Id> operands);
  // Visits each node below the roots once, the bodies of calls too.
  void walk(const std::vector<Id>& roots, const std::function<void(Id)>& visit) const;

 private:
  Id intern(Node node);
  void measure(Node& node) const;
  bool merge_bounds(std::vector<Id>& operands);
  Id either(Id condition, Id then, Id otherwise);
  Id add_list(Node node, std::optional<Id> size);
  Id add_graph(size_t level, int64_t places, Id hop);

  size_t most_bytes_;
  std::deque<Node> nodes_;
  std::unordered_multimap<size_t, Id> by_hash_;
  std::unordered_map<Id, Id> sizes_;  // of the lists
  std::map<std::vector<int64_t>, size_t> table_numbers_;
  std::vector<const std::vector<int64_t>*> tables_;
  std::map<Id, Graph> graphs_;
  uint64_t graphs_size_ = 0;
  bool has_heap_ = false;
};

uint64_t counters_bound_by(const Node& node);           // a bit for each, as in `locals`
bool is_within_loop(const Node& node, size_t operand);  // whether that operand sees them

// What a binary node comes to, and the values that it can take.
int64_t apply(Kind kind, int64_t a, int64_t b);
Range range_of(Kind kind, Range a, Range b);
Wide floor_quotient(Wide a, Wide b);

}  // namespace pagoda::native
