#include "native/lower/cells.hpp"

#include <utility>

namespace pagoda::native {
namespace {

constexpr uint64_t most_cells = 4096;
constexpr int growths_before_widening = 2;
constexpr int64_t huge_bound = int64_t{1} << 32;

// The nearest machine integer, or else one step beyond them, so that a range that lies beyond comes out
// empty.
int64_t bound_of(const model::Number& number) {
  if (number.is_small()) return saturate(number.small());
  return number.sign() < 0 ? -saturation : saturation;
}

// What a domain's window lets a search cover; none if it has no window.
std::optional<model::Extent> window_of(const model::Domain& domain, model::Interpreter& interpreter,
                                       const model::Reach& reach) {
  if (!domain.window) return std::nullopt;
  if (!interpreter.extent(*domain.window).finite()) throw Unsupported("a window is infinite");
  return interpreter.sample(domain, {}, reach).extent;
}

// The sizes of a domain's bags or sequences, with its window.
model::Domain sizes_in(const model::Domain& collections) {
  model::Domain sizes;
  sizes.kind = model::Domain::Kind::range;
  sizes.type.kind = model::Type::Kind::integer;
  model::Expr zero;
  zero.type = sizes.type;
  sizes.low = std::make_shared<const model::Expr>(zero);
  sizes.window = collections.window;
  return sizes;
}

void require_packable(const model::Variable& variable, const model::VariableLayout& layout) {
  const model::Domain& domain = *variable.domain;
  const auto is_plain = [](const model::Binder& index) { return is_machine_type(index.domain->type); };
  if (!std::ranges::all_of(variable.indices, is_plain) || !has_circuit(domain.type))
    throw Unsupported("reals, and arrays indexed by bags or sequences, do not pack into machine words");
  const auto has_window = [](const model::Binder& index) { return index.domain->window != nullptr; };
  if (domain.type.is_collection() && (domain.kind != model::Domain::Kind::collections || layout.sparse ||
                                      std::ranges::any_of(variable.indices, has_window))) {
    throw Unsupported("a variable of bags or sequences has a listed domain, or a window on an index");
  }
}

}  // namespace

bool is_machine_type(const model::Type& type) {
  return type.kind != model::Type::Kind::real && !type.is_collection();
}

bool is_list_type(const model::Type& type) {
  return type.is_collection() && type.element && is_machine_type(*type.element);
}

bool has_circuit(const model::Type& type) {
  return is_machine_type(type) || (type.is_collection() && type.element && has_circuit(*type.element));
}

MachineSet::MachineSet(const model::Extent& extent) {
  if (extent.is_range()) {
    hull = Range::any().meet({extent.low() ? bound_of(*extent.low()) : -saturation,
                              extent.high() ? bound_of(*extent.high()) : saturation});
    return;
  }
  if (!extent.finite()) {
    hull = Range::any();
    return;
  }
  for (size_t i = 0; i < extent.size(); ++i) {
    if (is_machine_integer(extent.at(i))) members.push_back(machine_integer(extent.at(i)));
  }
  sort_unique(members);
  if (!members.empty()) hull = {members.front(), members.back()};
  if (members.size() == hull.size()) members.clear();
}

Cells::Cells(const Game& game, const Starts& starts, const Guess& guess, model::Interpreter& interpreter)
    : game_(game), starts_(starts), guess_(guess), interpreter_(interpreter) {
  const model::Spec& spec = interpreter.spec();
  for (size_t i = 0; i < spec.variables.size(); ++i) {
    const model::Variable& variable = spec.variables[i];
    const model::VariableLayout& layout = game.instance->layout[i];
    require_packable(variable, layout);
    if (layout.sparse && (!variable.initial || model::reads_of(spec, variable.initial).state())) {
      throw Unsupported("an infinite array has no fixed start");
    }
    std::vector<Range>& box = boxes_.emplace_back(layout.indices.size());
    for (size_t k = 0; k < box.size() && !layout.sparse; ++k) box[k] = hull(layout.indices[k]);
  }
  lay_out();
}

void Cells::lay_out() {
  arrays_.clear();
  cells_.clear();
  const model::Spec& spec = interpreter_.spec();
  try {
    for (size_t variable = 0; variable < boxes_.size(); ++variable) add_array(variable);
    for (size_t variable = 0; variable < boxes_.size(); ++variable) {
      if (spec.variables[variable].domain->type.is_collection()) add_slots(variable);
    }
  } catch (const model::Fault&) {
    throw Unsupported("a variable's domain or initialiser is faulty");
  }
  turn_marks_passes_ = spec.impartial && !game_.track_turn && spec.has_extra_turns;
  if (spec.players && (!spec.impartial || game_.track_turn || turn_marks_passes_)) {
    turn_ = cells_.size();
    Cell& cell = cells_.emplace_back();
    cell.array = arrays_.size();
    cell.domain = cell.window = {0, 1};
    arrays_.push_back({*turn_, 1, {}});
  }
  note_starts();
  guess_room();
  close_ranges();
}

void Cells::reserve(const Array& array) {
  if (array.first + array.count > most_cells) throw Unsupported("a state has more than 4,096 cells");
  arrays_.push_back(array);
}

void Cells::add_array(size_t variable) {
  const model::VariableLayout& layout = game_.instance->layout[variable];
  Array array = {cells_.size(), 1, boxes_[variable]};
  for (const Range side : array.box) array.count = capped_product(array.count, side.size());
  reserve(array);
  for (size_t place = 0; place < array.count; ++place) {
    Cell& cell = cells_.emplace_back();
    cell.array = variable;
    cell.subscripts.resize(array.box.size());
    for (size_t k = array.box.size(), rest = place; k-- > 0; rest /= array.box[k].size()) {
      cell.subscripts[k] = array.box[k].low + static_cast<int64_t>(rest % array.box[k].size());
      cell.exists = cell.exists && layout.indices[k].contains(cell.subscripts[k]);
    }
    if (interpreter_.spec().variables[variable].domain->type.is_collection()) cell.role = Cell::Role::size;
    cell.nesting = nesting_of(interpreter_.spec().variables[variable].domain->type);
    if (cell.exists) describe(cell);
  }
  const auto is_placed = [](const Cell& cell) { return cell.position.has_value(); };
  const auto placed =
      std::count_if(cells_.begin() + static_cast<ptrdiff_t>(array.first), cells_.end(), is_placed);
  if (!layout.sparse && static_cast<size_t>(placed) != layout.count)
    throw Unsupported("an array has a cell whose index is not a machine integer");
}

std::optional<model::Extent> Cells::window(const model::Domain& domain) const {
  return window_of(domain.kind == model::Domain::Kind::collections ? sizes_in(domain) : domain, interpreter_,
                   game_.reach);
}

void Cells::bound(Cell& cell, const model::Domain& domain) {
  cell.domain = cell.window = hull(interpreter_.extent(domain));
  cell.window_values.clear();
  if (const std::optional<model::Extent> window = window_of(domain, interpreter_, game_.reach)) {
    MachineSet values(*window);
    cell.window = values.hull;
    cell.window_values = std::move(values.members);
  }
}

void Cells::describe(Cell& cell) {
  const model::Variable& variable = interpreter_.spec().variables[cell.array];
  const model::VariableLayout& layout = game_.instance->layout[cell.array];
  if (layout.sparse) {
    cell.initial = machine_integer(interpreter_.read(starts_.listed[0], cell.array, cell.subscripts));
  } else {
    cell.position = layout.cell_at(cell.subscripts);
  }
  interpreter_.bind(variable.indices, cell.subscripts);
  if (cell.role == Cell::Role::size) {
    model::Domain sizes = sizes_in(*variable.domain);
    if (nesting_of(variable.domain->type) > 0) sizes.window = nullptr;
    return bound(cell, sizes);
  }
  cell.domain = hull(interpreter_.extent(*variable.domain));
  for (size_t k = 0; k < cell.subscripts.size(); ++k) {
    const std::optional<model::Extent> window =
        window_of(*variable.indices[k].domain, interpreter_, game_.reach);
    if (!window || window->contains(cell.subscripts[k])) continue;
    // Outside the window of an index, a cell keeps its starting value or cuts the state off.
    if (!variable.initial || model::reads_of(interpreter_.spec(), variable.initial).state()) {
      throw Unsupported("an array with a window has no fixed start");
    }
    cell.window =
        Range::of(machine_integer(interpreter_.read(starts_.listed[0], cell.array, cell.subscripts)));
    return;
  }
  bound(cell, *variable.domain);
  if (layout.sparse && variable.domain->window &&
      !window_of(*variable.domain, interpreter_, game_.reach)->contains(cell.initial)) {
    throw Unsupported("an infinite array starts outside its window");
  }
}

int64_t Cells::value_in(const model::State& state, size_t index) const {
  const Cell& cell = cells_[index];
  if (cell.position && cell.role != Cell::Role::value) {
    const auto read = [&](const auto& items) {
      if (cell.role == Cell::Role::size) return static_cast<int64_t>(items.size());
      const size_t slot = cell.subscripts.back().ordinal();
      return slot < items.size() ? machine_integer(items[slot]) : cell.initial;
    };
    const model::Value& whole = state.cells[*cell.position];
    return cell.nesting > 0 ? read(tokens_of(whole, cell.nesting)) : read(whole.items());
  }
  if (cell.position) return machine_integer(state.cells[*cell.position]);
  if (index == turn_) return turn_marks_passes_ ? 0 : static_cast<int64_t>(state.turn);
  if (state.changes.empty()) return cell.initial;
  const auto change = state.changes.find({cell.array, cell.subscripts});
  return change == state.changes.end() ? cell.initial : machine_integer(change->second);
}

void Cells::note_starts() {
  for (size_t index = 0; index < cells_.size(); ++index) {
    Cell& cell = cells_[index];
    spend(work_for_a_start * static_cast<Work>(starts_.listed.size()));
    if (!cell.exists) cell.domain = cell.window = Range::of(0);
    for (const model::State& state : starts_.listed)
      cell.start = cell.start.join(Range::of(value_in(state, index)));
    for (const Starts::Free& free : starts_.free) {
      if (cell.position == free.position) cell.start = {free.values.front(), free.values.back()};
    }
    if (!cell.window.contains(cell.start)) throw Unsupported("a start is outside the windows");
  }
}

void Cells::guess_room() {
  uint64_t total = 32;
  for (const Cell& cell : cells_) total = capped_sum(total, static_cast<uint64_t>(cell.start.magnitude()));
  const int64_t reach = std::min(Range::any().high, saturate(Wide{total} * guess_.values));
  for (Cell& cell : cells_) {
    cell.room = cell.domain;
    if (cell.window.low < -huge_bound) cell.room.low = std::max(cell.domain.low, -reach);
    if (cell.window.high > huge_bound) cell.room.high = std::min(cell.domain.high, reach);
  }
  for (size_t index = 0; index < cells_.size(); ++index) {
    if (cells_[index].role == Cell::Role::size && cells_[index].exists) fit_to_slots(index);
  }
}

Range Cells::guessed_room(Range addresses) const {
  Range room = {-saturation, saturation};
  for (auto at = static_cast<size_t>(addresses.low); static_cast<int64_t>(at) <= addresses.high; ++at) {
    const Cell& cell = cells_[cells_[at].role == Cell::Role::size ? first_slot(at) : at];
    if (cell.room.low != cell.domain.low) room.low = std::max(room.low, cell.room.low);
    if (cell.room.high != cell.domain.high) room.high = std::min(room.high, cell.room.high);
  }
  return room;
}

void Cells::open_ranges() {
  for (Cell& cell : cells_) cell.outer = cell.outer.join(cell.window.meet(cell.room));
}

void Cells::close_ranges() {
  for (Cell& cell : cells_) {
    cell.outer = cell.start;
    cell.growths = 0;
  }
}

Range Cells::range(size_t array, Range addresses, View view) const {
  const auto first = static_cast<int64_t>(arrays_[array].first);
  if (view == View::loose) addresses = {first, first + static_cast<int64_t>(arrays_[array].count) - 1};
  Range result;
  for (int64_t address = addresses.low; address <= addresses.high; ++address) {
    const Cell& cell = cells_[static_cast<size_t>(address)];
    result = result.join(view == View::inner ? cell.inner() : cell.outer);
  }
  return result;
}

// A range that keeps growing jumps to the end of its window, so that the growth ends soon.
void Cells::widen(Cell& cell, Range values) const {
  const Range limit = cell.window.meet(cell.room);
  if (++cell.growths > growths_before_widening) {
    if (values.low < cell.outer.low) values.low = std::min(values.low, limit.low);
    if (values.high > cell.outer.high) values.high = std::max(values.high, limit.high);
  }
  cell.outer = cell.outer.join(values);
}

void Cells::note_store(Range addresses, Range values) {
  for (int64_t address = addresses.low; address <= addresses.high; ++address) {
    Cell& cell = cells_[static_cast<size_t>(address)];
    const Range kept = values.meet(cell.room);
    if (cell.outer.contains(kept)) continue;
    widen(cell, kept);
    grown_ = true;
  }
}

void Cells::note_subscripts(size_t array, const std::vector<Range>& subscripts) {
  for (size_t k = 0; k < subscripts.size(); ++k) {
    boxes_[array][k] =
        boxes_[array][k].join(subscripts[k].meet(hull(game_.instance->layout[array].indices[k])));
  }
}

bool Cells::take_growth() { return std::exchange(grown_, false); }

bool Cells::grow_boxes() {
  for (size_t array = 0; array < boxes_.size(); ++array) {
    if (boxes_[array] == arrays_[array].box) continue;
    lay_out();
    return true;
  }
  return false;
}

}  // namespace pagoda::native
