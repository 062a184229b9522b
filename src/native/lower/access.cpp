// Lowers reads of the state.
#include "native/lower/lowerer.hpp"

namespace pagoda::native {

void Lowerer::require_cell(size_t variable, const std::vector<Id>& subscripts) {
  const model::VariableLayout& layout = interpreter.instance().layout[variable];
  for (size_t k = 0; k < subscripts.size(); ++k) fault_unless(contains(layout.indices[k], subscripts[k]));
}

Id Lowerer::in_box(size_t array, const std::vector<Id>& subscripts) {
  std::vector<Id> conditions(subscripts.size());
  for (size_t k = 0; k < subscripts.size(); ++k)
    conditions[k] = circuit.inside(subscripts[k], cells.arrays()[array].box[k]);
  return circuit.all(conditions);
}

// Within the array whatever the subscripts are. It must have a cell.
Id Lowerer::address(size_t array, const std::vector<Id>& subscripts) {
  const Array& shape = cells.arrays()[array];
  Form form = {shape.first, {}};
  Wide stride = 1;
  for (size_t k = subscripts.size(); k-- > 0; stride *= shape.box[k].size()) {
    form.add(circuit.form(circuit.clamp(subscripts[k], shape.box[k])), stride);
    form.constant -= stride * shape.box[k].low;
  }
  return circuit.linear(form);
}

Id Lowerer::slot_address(size_t array, Id address, int64_t slot) {
  const Array& sizes = cells.arrays()[array];
  const Id place = circuit.offset(address, -static_cast<int64_t>(sizes.first));
  return circuit.offset(circuit.scale(place, sizes.slots->capacity),
                        static_cast<int64_t>(cells.arrays()[sizes.slots->array].first) + slot);
}

Id Lowerer::load_cell(const Frame& frame, size_t array, Id address) {
  return circuit.load(circuit.state(frame.next), array, address,
                      cells.range(array, circuit.range(address), frame.view));
}

Id Lowerer::load_list(const Frame& frame, size_t array, Id address) {
  const Id size = load_cell(frame, array, address);
  std::vector<Id> items;
  for (int64_t slot = 0; slot < circuit.range(size).high; ++slot)
    items.push_back(load_cell(frame, cells.arrays()[array].slots->array, slot_address(array, address, slot)));
  spend(items.size());
  const Id used = circuit.slice(circuit.list(std::move(items)), Circuit::no, size);
  const size_t nesting = cells[cells.arrays()[array].first].nesting;
  return nesting > 0 ? circuit.parsed(used, nesting) : used;
}

// Tokens go one past the slots, to show that there are too many.
Id Lowerer::slot_values(size_t array, Id list) {
  const Array& sizes = cells.arrays()[array];
  const size_t nesting = cells[sizes.first].nesting;
  return nesting > 0 ? circuit.tokens(list, nesting, sizes.slots->capacity + 1) : list;
}

std::vector<Write> Lowerer::cell_writes(const std::vector<Write>& writes) {
  std::vector<Write> result;
  for (const Write& write : writes) {
    const std::optional<Slots>& slots = cells.arrays()[write.array].slots;
    const Id stored = slots ? slot_values(write.array, write.value) : write.value;
    result.push_back({write.array, write.address, slots ? circuit.size(stored) : stored});
    for (int64_t slot = 0; slots && slot < slots->capacity; ++slot) {
      result.push_back({slots->array, slot_address(write.array, write.address, slot),
                        circuit.item_or(stored, circuit.constant(slot), slots->filler)});
    }
  }
  spend(result.size());
  return result;
}

Id Lowerer::load(const Frame& frame, size_t array, Id address) {
  // The stores that may be to this cell, back to one that certainly is.
  std::vector<std::pair<Id, Id>> candidates;
  std::optional<Id> result;
  for (auto write = frame.writes.rbegin(); write != frame.writes.rend() && !result; ++write) {
    const Id hit = write->array == array ? circuit.equal(write->address, address) : Circuit::no;
    if (hit == Circuit::yes) result = write->value;
    if (!circuit.known(hit)) candidates.emplace_back(hit, write->value);
  }
  if (!result)
    result =
        cells.arrays()[array].slots ? load_list(frame, array, address) : load_cell(frame, array, address);
  spend(candidates.size());
  for (auto at = candidates.rbegin(); at != candidates.rend(); ++at)
    result = circuit.choose(at->first, at->second, *result);
  return *result;
}

Id Lowerer::read(const model::Expr& expr) {
  const std::vector<Id> subscripts = values(expr.operands);
  require_cell(expr.index, subscripts);
  const Id stored = in_box(expr.index, subscripts);
  if (stored == Circuit::no && expr.type.is_collection()) return circuit.list({});
  const Id held = stored == Circuit::no
                      ? Circuit::no
                      : load(expr.primed ? next : now, expr.index, address(expr.index, subscripts));
  if (!interpreter.instance().layout[expr.index].sparse || stored == Circuit::yes) return held;
  // No move stores outside the box, so there the array is as it began.
  const model::Variable& variable = spec().variables[expr.index];
  const std::vector<Id> outer_slots = slots_;
  for (size_t k = 0; k < subscripts.size(); ++k) bind(variable.indices[k], subscripts[k]);
  const Id initial = when(circuit.negation(stored), *variable.initial);
  slots_ = outer_slots;
  return circuit.choose(stored, held, initial);
}

Id Lowerer::turn(const Frame& frame) {
  if (!cells.turn() || cells.turn_marks_passes()) throw Unsupported("`turn` is no part of the states");
  return load(frame, cells[*cells.turn()].array, circuit.constant(static_cast<int64_t>(*cells.turn())));
}

// A stored value is in its cell's range if the store was noted, and is checked otherwise. So clamping changes
// nothing where the move gets this far, and keeps a callee safe where it does not.
Id Lowerer::materialise(const Frame& frame) {
  std::vector<Id> operands = {circuit.state(frame.next)};
  std::vector<int64_t> arrays;
  for (const Write& write : cell_writes(frame.writes)) {
    const Range addresses = circuit.range(write.address);
    const Range room = cells.range(write.array, addresses, addresses.single() ? View::outer : View::loose);
    if (!frame.noted) fault_unless(circuit.inside(write.value, room));
    operands.push_back(write.address);
    operands.push_back(circuit.clamp(write.value, room));
    arrays.push_back(static_cast<int64_t>(write.array));
  }
  return circuit.update(std::move(operands), std::move(arrays));
}

}  // namespace pagoda::native
