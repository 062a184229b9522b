#include "native/code/packing.hpp"

#include <bit>

namespace pagoda::native {
namespace {

std::set<size_t> indexed_arrays(const Program& program) {
  const Circuit& circuit = program.circuit;
  std::set<size_t> arrays;
  circuit.walk(program.roots(), [&](Id id) {
    const Node& node = circuit[id];
    if (node.kind == Kind::load && !circuit.known(node.operands[1]))
      arrays.insert(static_cast<size_t>(node.value));
    for (size_t i = 0; node.kind == Kind::update && i < node.numbers.size(); ++i) {
      if (!circuit.known(node.operands[2 * i + 1])) arrays.insert(static_cast<size_t>(node.numbers[i]));
    }
  });
  for (const Rule& rule : program.rules) {
    for (const Write& write : rule.writes) {
      if (!circuit.known(write.address)) arrays.insert(write.array);
    }
  }
  return arrays;
}

unsigned width_of(Range range) { return static_cast<unsigned>(std::bit_width(range.size() - 1)); }

}  // namespace

Packing::Packing(const Program& program) : cells_(program.cells), blank_(program.starts.listed[0]) {
  const std::set<size_t> indexed = indexed_arrays(program);
  size_t used = 0;  // bits of the last word
  const auto make_room = [&](size_t bits) {
    if (used == 0 || used + bits <= 64) return;
    ++words_;
    used = 0;
  };
  for (size_t index = 0; index < cells_.arrays().size(); ++index) {
    const Array& array = cells_.arrays()[index];
    const Range shared = cells_.range(index, {}, View::loose);
    if (indexed.contains(index)) make_room(array.count * width_of(shared));
    for (size_t cell = array.first; cell < array.first + array.count; ++cell) {
      const Range range = indexed.contains(index) ? shared : cells_[cell].outer;
      const unsigned width = width_of(range);
      make_room(width);
      fields_.push_back({words_ - 1, width == 0 ? 0 : static_cast<unsigned>(used), width, range.low});
      used += width;
    }
  }
  if (words_ > most_words) throw Unsupported("a state takes more than 4,096 bits");
  blank_.changes.clear();
}

void Packing::pack(const model::State& state, uint64_t* packed) const {
  std::fill_n(packed, words_, 0);
  size_t changes = 0;
  for (size_t index = 0; index < fields_.size(); ++index) {
    const Cell& cell = cells_[index];
    const int64_t value = cells_.value_in(state, index);
    if (!cell.outer.contains(value)) throw Unsupported("a state does not fit its packed form");
    fields_[index].set(packed, value);
    changes += !cell.position && index != cells_.turn() && value != cell.initial ? 1 : 0;
  }
  if (changes != state.changes.size()) throw Unsupported("a state has changed a cell that is not packed");
}

model::State Packing::unpack(const uint64_t* packed) const {
  model::State state = blank_;
  for (size_t index = 0; index < fields_.size(); ++index) {
    const Cell& cell = cells_[index];
    const int64_t value = fields_[index].get(packed);
    if (cell.role == Cell::Role::slot) continue;
    if (cell.position) {
      state.cells[*cell.position] = cell.role == Cell::Role::size ? collection(index, packed) : value;
    } else if (index == cells_.turn()) {
      state.turn = static_cast<size_t>(value);
    } else if (value != cell.initial) {
      state.changes.emplace(model::SparseCell{cell.array, cell.subscripts}, value);
    }
  }
  return state;
}

model::Value Packing::collection(size_t size_cell, const uint64_t* packed) const {
  const size_t first = cells_.first_slot(size_cell);
  std::vector<int64_t> tokens(static_cast<size_t>(fields_[size_cell].get(packed)));
  for (size_t slot = 0; slot < tokens.size(); ++slot) tokens[slot] = fields_[first + slot].get(packed);
  return collection_of(tokens, cells_[size_cell].nesting);
}

void for_each_start(const Program& program, const Packing& packing,
                    const std::function<void(const uint64_t*)>& visit) {
  const std::vector<Starts::Free>& free = program.starts.free;
  std::vector<Field> fields(free.size());
  for (size_t i = 0; i < free.size(); ++i) {
    for (size_t cell = 0; cell < program.cells.size(); ++cell) {
      if (program.cells[cell].position == free[i].position) fields[i] = packing[cell];
    }
  }
  std::vector<uint64_t> state(packing.words());
  std::vector<size_t> choice(free.size());
  const auto advance = [&] {
    for (size_t i = 0; i < free.size(); ++i) {
      if (++choice[i] == free[i].values.size()) choice[i] = 0;
      fields[i].set(state.data(), free[i].values[choice[i]]);
      if (choice[i] != 0) return true;
    }
    return false;
  };
  for (const model::State& listed : program.starts.listed) {
    packing.pack(listed, state.data());
    for (size_t i = 0; i < free.size(); ++i) fields[i].set(state.data(), free[i].values[0]);
    do {
      spend(work_for_a_start);
      visit(state.data());
    } while (advance());
  }
}

}  // namespace pagoda::native
