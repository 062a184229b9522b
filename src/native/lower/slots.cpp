// The cells that hold the items of bags and sequences.
#include "native/lower/cells.hpp"

namespace pagoda::native {
namespace {

constexpr int64_t fewest_slots = 8;
constexpr int64_t most_slots = 128;  // each is a line of code in every move that stores
constexpr int64_t short_window = 32;
constexpr int64_t token_growth = 4;  // the same items take more tokens as they are split into more lists

}  // namespace

// Room for all the items at a start to gather in one place, and for any to double within a short window.
int64_t Cells::first_capacity(const Array& sizes) const {
  int64_t capacity = fewest_slots;
  for (const model::State& state : starts_.listed) {
    int64_t items = 0;
    for (size_t cell = sizes.first; cell < sizes.first + sizes.count; ++cell) items += value_in(state, cell);
    capacity = std::max(capacity, items);
  }
  for (size_t cell = sizes.first; cell < sizes.first + sizes.count; ++cell) {
    if (cells_[cell].window.high <= short_window) capacity = std::max(capacity, 2 * cells_[cell].window.high);
  }
  return sizes.count > 0 && cells_[sizes.first].nesting > 0 ? token_growth * capacity : capacity;
}

// It is within every window, so that it cuts no state off. An item of a start widens no range either.
int64_t Cells::choose_filler(const std::vector<Cell>& slots) const {
  if (!slots.empty() && slots[0].nesting > 0) return 0;
  std::vector<int64_t> candidates;
  for (const Cell& slot : slots) {
    if (!slot.exists) continue;
    const model::Values& items = starts_.listed[0].cells[*slot.position].items();
    if (!items.empty()) candidates.insert(candidates.begin(), machine_integer(items[0]));
    candidates.push_back(std::max(slot.window.low, std::min<int64_t>(0, slot.window.high)));
    candidates.push_back(slot.window.low);
  }
  for (const int64_t candidate : candidates) {
    const auto admits = [&](const Cell& slot) {
      const std::vector<int64_t>& listed = slot.window_values;
      return !slot.exists ||
             (slot.window.contains(candidate) && (listed.empty() || is_in(candidate, listed)));
    };
    if (std::ranges::all_of(slots, admits)) return candidate;
  }
  throw Unsupported("no item is within the windows of all of a variable's bags or sequences");
}

void Cells::bound_tokens(Cell& slot, const model::Domain& domain) {
  if (domain.kind == model::Domain::Kind::collections) return bound_tokens(slot, *domain.element);
  const Range ints = domain.type.is_collection() ? Range::any() : hull(interpreter_.extent(domain));
  slot.domain = slot.window = token_range(ints, slot.nesting);
}

void Cells::add_slots(size_t variable) {
  const model::Variable& declared = interpreter_.spec().variables[variable];
  const Array sizes = arrays_[variable];
  const int64_t capacity = std::min(first_capacity(sizes) * guess_.sizes, most_slots);
  Array array = {cells_.size(), sizes.count * static_cast<size_t>(capacity), sizes.box};
  array.box.push_back({0, capacity - 1});
  std::vector<Cell> slots(sizes.count);  // one for each bag or sequence
  for (size_t place = 0; place < sizes.count; ++place) {
    Cell& slot = slots[place] = cells_[sizes.first + place];
    slot.role = Cell::Role::slot;
    slot.array = arrays_.size();
    interpreter_.bind(declared.indices, slot.subscripts);
    if (slot.exists && slot.nesting == 0) bound(slot, *declared.domain->element);
    if (slot.exists && slot.nesting > 0) bound_tokens(slot, *declared.domain);
  }
  arrays_[variable].slots = {arrays_.size(), capacity, choose_filler(slots)};
  reserve(array);
  for (Cell& slot : slots) {
    if (slot.exists) slot.initial = arrays_[variable].slots->filler;
    for (int64_t place = 0; place < capacity; ++place)
      cells_.emplace_back(slot).subscripts.emplace_back(place);
  }
}

size_t Cells::first_slot(size_t size_cell) const {
  const Array& sizes = arrays_[cells_[size_cell].array];
  return arrays_[sizes.slots->array].first +
         (size_cell - sizes.first) * static_cast<size_t>(sizes.slots->capacity);
}

bool Cells::can_add_slots() const {
  return std::ranges::any_of(
      arrays_, [](const Array& array) { return array.slots && array.slots->capacity < most_slots; });
}

int64_t Cells::longest_list() const {
  int64_t longest = 0;
  for (const Array& array : arrays_) longest = std::max(longest, array.slots ? array.slots->capacity : 0);
  return longest;
}

void Cells::fit_to_slots(size_t size_cell) {
  Cell& size = cells_[size_cell];
  const Slots& slots = *arrays_[size.array].slots;
  size.room = {0, slots.capacity};
  if (!size.room.contains(size.start)) throw Unsupported("a bag or a sequence starts with over 128 items");
  // Only a state that is cut off anyway uses the slots beyond the window on sizes.
  for (int64_t place = size.window.high; place < slots.capacity; ++place) {
    Cell& slot = cells_[first_slot(size_cell) + static_cast<size_t>(place)];
    slot.window = Range::of(slots.filler);
    slot.window_values.clear();
  }
}

void Cells::note_collection(Range addresses, Range sizes, Range items) {
  note_store(addresses, sizes);
  for (int64_t address = addresses.low; address <= addresses.high && !sizes.empty(); ++address) {
    const Slots& slots = *arrays_[cells_[static_cast<size_t>(address)].array].slots;
    const auto first = static_cast<int64_t>(first_slot(static_cast<size_t>(address)));
    note_store({first, first + std::min(sizes.high, slots.capacity) - 1}, items);
    note_store({first + std::max<int64_t>(sizes.low, 0), first + slots.capacity - 1},
               Range::of(slots.filler));
  }
}

}  // namespace pagoda::native
