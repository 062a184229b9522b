#pragma once

#include <fmt/core.h>

#include <span>
#include <string>

#include "native/code/packing.hpp"

namespace pagoda::native {

// Writes circuits as C. Every name in the text is made here: nothing from the spec but numbers gets in.
// In it, `i` and `u` are 64-bit ints, `S` is a packed state, with words `w`, and `L` is a list.
class Writer {
 public:
  // It refuses a circuit that needs the heap, unless the caller provides `h` and heeds its fuel.
  Writer(const Program& program, const Packing& packing, bool provides_heap = false);

  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    append(fmt::format(pattern, std::forward<Arguments>(arguments)...));
  }
  // A block. What is worked out within it is forgotten at its end.
  void open(const std::string& heading);
  void close(const std::string& ending = "");
  void open_loop(size_t level, Id low, Id high, const std::string& also = "");

  // A name or number for the node's value, after the statements that work it out. The states are `s0` and
  // `s1`.
  std::string value(Id id);
  std::string conjunction(const std::vector<Id>& conditions);
  // Statements that store into the `S*` named `target`, which holds a copy of `s0`.
  void store(const std::string& target, const std::vector<Write>& writes);

  // Makes the lists within these nodes that read none of the `counters`, so that a loop need not.
  void lift_lists(const std::vector<Id>& roots, uint64_t counters);
  // Likewise the floods that the paths of several users share.
  void lift_paths(const std::vector<std::vector<Id>>& users, uint64_t counters);

  std::string fresh_name() { return fmt::format("v{}", names_++); }
  std::string constant_array(const std::vector<uint64_t>& words);
  static std::string shifted(const std::string& word,
                             int64_t shift);  // to the left, or if negative the right
  std::string finish();                       // the whole file

 private:
  struct Place {
    std::string word;
    std::string shift;
    Field field;
  };

  void append(const std::string& text);
  std::string define(const std::string& expression);
  std::string compute(Id id);
  std::string linear(const Node& node);
  std::string inside(const Node& node);
  std::string choose(const Node& node);
  std::string table(const Node& node);
  std::string binary(const Node& node);
  std::string fold(const Node& node);
  std::string all_of(const std::vector<Id>& conditions);
  std::string call(const Node& node);
  void hide_locals(uint64_t levels);
  uint64_t most_eager_cost() const;
  static std::string literal(int64_t value);

  // stores.cpp
  Place place(size_t array, Id address);
  void store_one(const std::string& target, const Write& write);
  std::string update(const Node& node);

  // lifting.cpp
  void lift(Id id, uint64_t counters, const std::function<bool(Id)>& wanted, std::set<Id>& seen);
  void lift_shared(const std::vector<Id>& roots);
  bool is_much_shared(Id id);

  // list_code.cpp
  std::string list(const Node& node);
  std::string define_list(const std::string& expression);
  std::string buffer_for(const Node& node);
  std::string listed(const Node& node);
  std::string joined(const Node& node);
  std::string gathered(const Node& node);

  // heap_code.cpp
  std::string heap_prelude() const;
  std::string recur(const Node& node);
  void write_remembered(Id body, size_t arguments);
  std::string nested_list(const Node& node);
  void check_room(const Node& node, const std::string& size);

  // bit_sets.cpp
  using Member = std::pair<Id, std::vector<Id>>;  // a place, which is in a set where all these hold
  std::string bits_where(const std::map<int64_t, Id>& conditions);
  std::string all_bits_where(const std::map<int64_t, std::vector<Id>>& conditions);
  std::string set_word(const std::vector<Member>& members, int64_t word);

  // path_code.cpp
  struct Way {
    Id denial = 0;
    Id source = 0;
    Member target;
  };
  // The condition says that if all of `where` hold, so do a path and all of `also`.
  struct Demand {
    Id condition = 0;
    std::vector<Id> where;
    std::vector<Id> also;
  };
  std::string graph(Id id);
  std::string flood(Id id, const std::vector<Member>& sources);
  void flood_by_hops(const Node& node, const Graph& hops, const std::string& reached);
  std::string path(const Node& node);
  std::map<Id, std::vector<Way>> take_ways(std::vector<Id>& conditions) const;
  std::string any_way(Id graph, const std::vector<Way>& ways);
  std::map<Id, std::map<Id, Demand>> take_demands(std::vector<Id>& conditions) const;  // by flood and target
  std::string any_unmet(Id reached, const std::map<Id, Demand>& demands);
  uint64_t cost_now(Id id) const;
  void find_floods(Id id, uint64_t counters, std::set<Id>& seen, std::set<Id>& used) const;
  void lift_paths(std::span<const Id> users);

  const Circuit& circuit_;
  const Program& program_;
  const Packing& packing_;
  std::string declarations_;
  std::string text_;
  std::string function_;  // the name of the one that is being written
  size_t names_ = 0;
  std::map<Id, std::string> known_;
  std::vector<std::map<Id, std::string>> outer_;  // what each open block has hidden
  std::vector<std::vector<Id>> learnt_;           // and what it has added
  std::map<Id, bool> much_shared_;
  int64_t buffered_items_ = 0;
  std::set<int64_t> tables_;
  std::set<std::pair<Id, size_t>> functions_;  // bodies, with their numbers of arguments
  std::vector<std::pair<Id, size_t>> unwritten_;
};

// masks.cpp

// What a rule does to one word, where it only tests and sets fixed cells.
struct WordMasks {
  uint64_t care = 0;  // it applies where these bits are as in `want`
  uint64_t want = 0;
  uint64_t cleared = 0;  // and clears these, then flips `flipped`
  uint64_t flipped = 0;
  friend auto operator<=>(const WordMasks&, const WordMasks&) = default;
};
using Masks = std::vector<WordMasks>;

std::optional<Masks> masks_of(const Rule& rule, const Program& program, const Packing& packing);

// Code that appends each rule's next state at `o`, where it applies to `s0`. Rules that are shifts of one
// another are tested all at once.
void write_masked(std::vector<Masks> rules, const Program& program, const Packing& packing, Writer& writer);

}  // namespace pagoda::native
