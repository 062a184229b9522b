// Writes the C that finds a cell in a packed state, and stores into it.

#include "native/circuit/ground.hpp"
#include "native/code/writer.hpp"

namespace pagoda::native {

Writer::Place Writer::place(size_t array, Id address) {
  if (const std::optional<int64_t> cell = circuit_.known(address)) {
    const Field& field = packing_[static_cast<size_t>(*cell)];
    return {std::to_string(field.word), std::to_string(field.shift), field};
  }
  const Array& shape = program_.cells.arrays()[array];
  const Field& first = packing_[shape.first];
  const std::string position = fmt::format("(unsigned)({}-{})", value(address), shape.first);
  if (packing_[shape.first + shape.count - 1].word == first.word) {
    return {std::to_string(first.word), fmt::format("({}+{}*{})", first.shift, position, first.width), first};
  }
  const unsigned in_a_word = 64 / first.width;
  return {fmt::format("{}+{}/{}", first.word, position, in_a_word),
          fmt::format("({}%{}*{})", position, in_a_word, first.width), first};
}

void Writer::store_one(const std::string& target, const Write& write) {
  const Place at = place(write.array, write.address);
  line("{0}->w[{1}]={0}->w[{1}]&~((u){2}u<<{3})|((u)({4}-{5})&{2}u)<<{3};", target, at.word, at.field.ones(),
       at.shift, value(write.value), literal(at.field.low));
}

void Writer::store(const std::string& target, const std::vector<Write>& writes) {
  std::set<size_t> indexed;
  for (const Write& write : writes) {
    if (!circuit_.known(write.address)) indexed.insert(write.array);
  }
  // Stores to fixed cells are to different ones, so each word takes all of its own at once.
  struct Change {
    uint64_t cleared = 0;
    uint64_t flipped = 0;
    uint64_t added = 0;
    std::string inserted;
  };
  std::map<size_t, Change> changes;
  for (const Write& write : writes) {
    if (indexed.contains(write.array)) continue;
    const auto cell = static_cast<size_t>(circuit_[write.address].value);
    const Field& field = packing_[cell];
    const Node& node = circuit_[write.value];
    Change& change = changes[field.word];
    if (field.width == 1 && is_toggle(circuit_, write.value, cell)) {
      change.flipped |= field.mask();
    } else if (node.kind == Kind::linear && node.numbers == std::vector<int64_t>{1} &&
               loaded_cell(circuit_, node.operands[0]) == cell) {
      change.added += static_cast<uint64_t>(node.value) << field.shift;
    } else if (node.kind == Kind::constant) {
      change.cleared |= field.mask();
      // A value with no room is signalled as a fault, or as outgrown, and then this store is not reached.
      change.flipped |= field.bits(node.value).value_or(0);
    } else if (field.width > 0) {
      change.cleared |= field.mask();
      change.inserted +=
          fmt::format("+((u)({}-{})<<{})", value(write.value), literal(field.low), field.shift);
    }
  }
  for (const auto& [word, change] : changes) {
    line("{}->w[{}]=(s0->w[{}]&{}u^{}u)+{}u{};", target, word, word, ~change.cleared, change.flipped,
         change.added, change.inserted);
  }
  for (const Write& write : writes) {
    if (indexed.contains(write.array)) store_one(target, write);
  }
}

std::string Writer::update(const Node& node) {
  const std::string name = fresh_name();
  line("S {}=*{};", name, value(node.operands[0]));
  std::string pointer = fmt::format("(&{})", name);
  for (size_t i = 0; i < node.numbers.size(); ++i) {
    store_one(pointer,
              {static_cast<size_t>(node.numbers[i]), node.operands[2 * i + 1], node.operands[2 * i + 2]});
  }
  return pointer;
}

}  // namespace pagoda::native
