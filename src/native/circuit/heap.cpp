// The circuit's nodes that need the heap: lists within lists, and functions that recur.
#include "native/circuit/circuit.hpp"
#include "support/lists.hpp"

namespace pagoda::native {
namespace {

constexpr Range any_leaf = {-saturation, saturation};

}  // namespace

Id Circuit::remembered(Id body, bool takes_handle) {
  use_heap();
  return intern({Kind::remembered, takes_handle ? 1 : 0, range(body), {body}});
}

Id Circuit::recur(Id wanted, const std::vector<Id>& arguments, Range range) {
  std::vector<Id> operands = {state(false), wanted};
  append(operands, arguments);
  return intern({Kind::recur, 0, range.join(Range::of(0)), std::move(operands)});
}

Id Circuit::box(Id value) {
  if (!is_list(value)) return value;
  if (most_items(value) == 0) return no;
  if (nodes_[value].kind == Kind::unboxed) return nodes_[value].operands[0];
  use_heap();
  return intern({Kind::box, 0, handles, {value}});
}

// Whatever a node gives for want of an item is 0, so even where the rules fault each handle is of its type.
Id Circuit::unboxed(Id handle, size_t nesting) {
  if (handle == no) return list({});
  if (nodes_[handle].kind == Kind::box) return nodes_[handle].operands[0];
  const Range items = nesting > 0 ? handles : any_leaf;
  return add_list({Kind::unboxed, static_cast<int64_t>(nesting), items, {handle}, {most_boxed_items}}, {});
}

Id Circuit::tokens(Id list, size_t nesting, int64_t room) {
  if (most_items(list) == 0) return this->list({});
  use_heap();
  return add_list({Kind::tokens, static_cast<int64_t>(nesting), any_leaf, {list}, {room}}, {});
}

Id Circuit::parsed(Id tokens, size_t nesting) {
  if (most_items(tokens) == 0) return list({});
  use_heap();
  return add_list({Kind::parsed, static_cast<int64_t>(nesting), handles, {tokens}, {most_items(tokens)}}, {});
}

}  // namespace pagoda::native
