#pragma once

#include <fmt/core.h>

#include <string>

#include "native/code/packing.hpp"

namespace pagoda::native {

// Writes circuits as C. Every name in the text is made here: nothing from the spec but numbers gets in.
// In it, `i` and `u` are 64-bit ints, `S` is a packed state, with words `w`, and `L` is a list.
class Writer {
 public:
  Writer(const Program& program, const Packing& packing)
      : circuit_(program.circuit), program_(program), packing_(packing) {}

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

  std::string fresh_name() { return fmt::format("v{}", names_++); }
  std::string constant_array(const std::vector<uint64_t>& words);
  std::string finish();  // the whole file

 private:
  struct Place {
    std::string word;
    std::string shift;
    Field field;
  };

  void append(const std::string& text);
  std::string define(const std::string& expression);
  std::string compute(const Node& node);
  std::string linear(const Node& node);
  std::string inside(const Node& node);
  std::string choose(const Node& node);
  std::string table(const Node& node);
  std::string binary(const Node& node);
  std::string fold(const Node& node);
  std::string path(const Node& node);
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

  const Circuit& circuit_;
  const Program& program_;
  const Packing& packing_;
  std::string declarations_;
  std::string text_;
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
