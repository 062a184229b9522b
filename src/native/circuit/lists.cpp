// The circuit's lists: their sizes, the room that they need, and how they simplify.
#include "support/lists.hpp"
#include "native/circuit/circuit.hpp"

namespace pagoda::native {
namespace {

// A size with a wider range than this comes of places that mostly fault, and would make loops look long.
constexpr Range plausible_sizes = {-(int64_t{1} << 20), int64_t{1} << 20};
constexpr int64_t most_plain_items = int64_t{1} << 14;

}  // namespace

Id Circuit::add_list(Node node, std::optional<Id> size) {
  // The bound on a list that is made of many from the heap is far too high. One of single items is kept.
  if (has_heap_ && (node.kind == Kind::joined || node.kind == Kind::gathered)) {
    const bool is_plain =
        node.kind == Kind::joined ? node.operands.size() == 1 : most_items(node.operands[3]) == 1;
    if (!is_plain || node.numbers[0] > most_plain_items)
      node.numbers[0] = std::min(node.numbers[0], most_items_with_heap);
  }
  const Range counts = {0, node.numbers[0]};
  const Id id = intern(std::move(node));
  if (!size) size = length(id);
  sizes_.emplace(id, plausible_sizes.contains(range(*size)) ? *size : clamp(*size, counts));
  return id;
}

int64_t Circuit::most_items(Id list) const {
  return std::clamp<int64_t>(range(size(list)).high, 0, nodes_[list].numbers[0]);
}

Id Circuit::list(std::vector<Id> items) {
  Range all_items;
  for (const Id item : items) all_items = all_items.join(range(item));
  const auto count = static_cast<int64_t>(items.size());
  return add_list({Kind::list, 0, all_items, std::move(items), {count}}, constant(count));
}

Id Circuit::joined(std::vector<Id> parts, bool sorted, size_t nesting) {
  std::erase_if(parts, [&](Id part) { return most_items(part) == 0; });
  if (parts.empty()) return list({});
  if (parts.size() == 1 && (!sorted || most_items(parts[0]) == 1)) return parts[0];
  Range all_items;
  int64_t room = 0;
  std::vector<Id> sizes;
  for (const Id part : parts) {
    all_items = all_items.join(range(part));
    room = saturate(Wide{room} + most_items(part));
    sizes.push_back(size(part));
  }
  const Id count = total(sizes);
  room = std::clamp<int64_t>(range(count).high, 0, room);
  const int64_t order = sorted ? 1 + static_cast<int64_t>(nesting) : 0;
  return add_list({Kind::joined, order, all_items, std::move(parts), {room}}, count);
}

// It has room for all of `whole`, so that its length shows whether all of `part` was taken.
Id Circuit::without(Id whole, Id part) {
  return add_list({Kind::without, 0, range(whole), {whole, part}, {most_items(whole)}},
                  difference(size(whole), size(part)));
}

Id Circuit::slice(Id whole, Id from, Id to) {
  if (from == no && to == size(whole)) return whole;
  const Id count = difference(to, from);
  const int64_t room = std::min(most_items(whole), range(count).high);
  if (room <= 0) return list({});
  return add_list({Kind::slice, 0, range(whole), {whole, from, to}, {room}}, count);
}

Id Circuit::either(Id condition, Id then, Id otherwise) {
  const Id gain = difference(size(then), size(otherwise));
  const Id count = known(gain) ? total({size(otherwise), scale(condition, *known(gain))})
                               : choose(condition, size(then), size(otherwise));
  return add_list({Kind::either,
                   0,
                   range(then).join(range(otherwise)),
                   {condition, then, otherwise},
                   {std::max(most_items(then), most_items(otherwise))}},
                  count);
}

Id Circuit::gathered(size_t level, Id low, Id high, Id wanted, Id part) {
  const uint64_t trips = Range{range(low).low, range(high).high}.size();
  const auto room = static_cast<int64_t>(capped_product(trips, static_cast<uint64_t>(most_items(part))));
  if (room == 0 || wanted == no) return list({});
  std::optional<Id> count;
  if (const std::optional<int64_t> each = known(size(part)); each && wanted == yes && room < saturation)
    count = scale(binary(Kind::maximum, offset(difference(high, low), 1), no), *each);
  return add_list(
      {Kind::gathered, static_cast<int64_t>(level), range(part), {low, high, wanted, part}, {room}}, count);
}

Id Circuit::length(Id list) { return intern({Kind::length, 0, {0, nodes_[list].numbers[0]}, {list}}); }

Id Circuit::item(Id list, Id place) {
  const Node& node = nodes_[list];
  if (node.range.empty()) return no;
  if (node.kind == Kind::slice) {
    Form shifted = form(place);
    shifted.add(form(node.operands[1]), 1);
    return item(node.operands[0], linear(shifted));
  }
  const auto is_known = [&](Id id) { return known(id).has_value(); };
  if (node.kind != Kind::list || is_known(place) || !std::ranges::all_of(node.operands, is_known)) {
    return item_or(list, place, node.range.low);
  }
  const std::vector<int64_t> numbers =
      mapped(node.operands, [&](const Id operand) { return nodes_[operand].value; });
  return table(numbers, place);
}

Id Circuit::item_or(Id list, Id place, int64_t otherwise) {
  const Node& node = nodes_[list];
  if (range(place).meet({0, most_items(list) - 1}).empty()) return constant(otherwise);
  if (node.kind == Kind::list && known(place)) return node.operands[static_cast<size_t>(*known(place))];
  return intern({Kind::item, 0, node.range.join(Range::of(otherwise)), {list, place}, {otherwise}});
}

}  // namespace pagoda::native
