#include "route/ground/variables.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

using native::Range;

constexpr size_t most_facts = 4096;
constexpr size_t most_variables = 512;

// The arrays that say whether a move is legal, or where it stores.
std::set<size_t> steering_arrays(const native::Program& program) {
  std::vector<native::Id> roots;
  for (const native::Rule& rule : program.rules) {
    for (const native::Step& step : rule.steps) roots.insert(roots.end(), {step.node, step.low, step.high});
    for (const native::Write& write : rule.writes) roots.push_back(write.address);
  }
  std::set<size_t> arrays;
  program.circuit.walk(roots, [&](native::Id id) {
    const native::Node& node = program.circuit[id];
    if (node.kind == native::Kind::load) arrays.insert(static_cast<size_t>(node.value));
  });
  return arrays;
}

// The cells of each variable. Any grouping is sound. This one guesses at pairs of coordinates, since
// invariants and estimates see a place only if it is one value.
std::vector<std::vector<size_t>> grouped_cells(const native::Program& program) {
  const std::vector<native::Array>& arrays = program.cells.arrays();
  const std::set<size_t> steering = steering_arrays(program);
  const auto values_in = [&](size_t array) {
    const bool is_plain = array < arrays.size() && steering.contains(array) && arrays[array].count > 0 &&
                          program.cells[arrays[array].first].role == native::Cell::Role::value;
    return is_plain ? program.cells.range(array, {}, native::View::loose).size() : 0;
  };
  const auto is_place = [](uint64_t x, uint64_t y) {
    return std::min(x, y) >= 2 && std::max(x, y) >= 3 && native::capped_product(x, y) <= most_values;
  };
  std::vector<std::vector<size_t>> groups;
  for (size_t index = 0; index < arrays.size(); ++index) {
    const native::Array& array = arrays[index];
    const uint64_t values = values_in(index);
    const size_t half = array.count / 2;
    if (is_place(values, values_in(index + 1)) && array.box == arrays[index + 1].box) {
      const size_t second = arrays[++index].first;
      for (size_t i = 0; i < array.count; ++i) groups.push_back({array.first + i, second + i});
    } else if (is_place(values, values) && !array.box.empty() && array.box.back().size() == 2 &&
               (half == 1 || (values < half && values * values >= half))) {
      for (size_t i = 0; i < half; ++i) groups.push_back({array.first + 2 * i, array.first + 2 * i + 1});
    } else {
      for (size_t i = 0; i < array.count; ++i) groups.push_back({array.first + i});
    }
  }
  return groups;
}

}  // namespace

std::optional<Value> Variable::value_of(int64_t number) const {
  if (!Range{low, low + size - 1}.contains(number)) return std::nullopt;
  const auto value = static_cast<Value>(number - low);
  return (values & only(value)) != 0 ? std::optional(value) : std::nullopt;
}

Variables::Variables(const native::Program& program, const native::Packing& packing)
    : of_cell(program.cells.size()) {
  const native::Cells& cells = program.cells;
  for (const std::vector<size_t>& group : grouped_cells(program)) {
    Variable variable;
    for (const size_t cell : group) {
      const Range range =
          group.size() == 1 ? cells[cell].outer : cells.range(cells[cell].array, {}, native::View::loose);
      if (range.empty() || range.size() > most_values) throw Unsupported("a cell has too many values");
      variable.parts.push_back({cell, packing[cell], range, variable.size});
      variable.size *= static_cast<unsigned>(range.size());
      if (group.size() == 1) variable.low = range.low;
      of_cell[cell] = static_cast<uint32_t>(size());
    }
    for (Value value = 0; value < static_cast<Value>(variable.size); ++value) {
      const auto fits = [&](const Variable::Part& part) {
        return cells[part.cell].outer.contains(part.number(value));
      };
      if (std::ranges::all_of(variable.parts, fits)) variable.values |= only(value);
    }
    variable.first_fact = facts;
    facts += variable.size;
    sizes.push_back(variable.size);
    all.push_back(variable.values);
    push_back(std::move(variable));
  }
  if (empty() || size() > most_variables || facts > most_facts) throw Unsupported("the state is too large");
}

void Variables::unpack(const uint64_t* packed, Value* state) const {
  for (const Variable& variable : *this) {
    int64_t value = 0;
    for (const Variable::Part& part : variable.parts)
      value += (part.field.get(packed) - part.range.low) * part.stride;
    *state++ = static_cast<Value>(value);
  }
}

void Variables::pack(const Value* state, uint64_t* packed) const {
  for (const Variable& variable : *this) variable.store(packed, *state++);
}

// Each effect reads one variable, so the change is a sum of one term for each variable.
Range change_by(const Operator& move, const Weights& weights, const Variables& variables) {
  std::vector<uint32_t> involved;
  for (const Effect& effect : move.effects) involved.insert(involved.end(), {effect.variable, effect.source});
  sort_unique(involved);
  Range total = Range::of(0);
  std::vector<const Effect*> readers;
  for (const uint32_t variable : involved) {
    readers.clear();
    bool is_written = false;
    for (const Effect& effect : move.effects) {
      if (effect.source == variable) readers.push_back(&effect);
      is_written = is_written || effect.variable == variable;
    }
    Range own;
    for (const Value value : Members{move.box[variable]}) {
      int64_t change = is_written ? -weights[variables.fact(variable, value)] : 0;
      for (const Effect* effect : readers)
        change += weights[variables.fact(effect->variable, effect->map[value])];
      own = own.join(Range::of(change));
    }
    total = {total.low + own.low, total.high + own.high};
  }
  spend(0.05 * static_cast<Work>(1 + involved.size()));
  return total;
}

}  // namespace pagoda::route
