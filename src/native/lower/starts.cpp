#include "native/lower/starts.hpp"

#include "native/circuit/range.hpp"
#include "native/store/memory.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_listed_values = size_t{1} << 24;
constexpr uint64_t most_starts = uint64_t{1} << 30;

// Whether the starts are just all combinations of the values of the cells that have no initialiser.
bool starts_are_a_product(const Game& game) {
  const model::Spec& spec = *game.instance->spec;
  if (game.from || !spec.start_conditions.empty()) return false;
  for (size_t i = 0; i < spec.variables.size(); ++i) {
    const model::VariableLayout& layout = game.instance->layout[i];
    const auto is_window = [](const auto& window) { return window.has_value(); };
    const model::ExprPtr& initial = spec.variables[i].initial;
    if (layout.sparse || model::reads_of(spec, initial).state()) return false;
    if (!initial && (spec.variables[i].domain->type.is_collection() ||
                     std::ranges::any_of(layout.index_windows, is_window)))
      return false;
  }
  return true;
}

void add_free_cells(const Game& game, model::Interpreter& interpreter, Starts& starts) {
  uint64_t count = 1;
  for (size_t i = 0; i < game.instance->layout.size(); ++i) {
    const model::Variable& variable = interpreter.spec().variables[i];
    const model::VariableLayout& layout = game.instance->layout[i];
    for (size_t cell = layout.offset; !variable.initial && cell < layout.offset + layout.count; ++cell) {
      interpreter.bind(variable.indices, layout.subscripts_of(cell));
      const model::Interpreter::Sample sample = interpreter.sample(*variable.domain, {}, game.reach);
      starts.all = starts.all && sample.whole;
      count = capped_product(count, sample.extent.size());
      if (count > most_starts) throw Unsupported("there are too many starts");
      if (sample.extent.size() > 1) starts.free.push_back({cell, machine_integers(sample.extent)});
    }
  }
}

}  // namespace

bool is_machine_integer(const model::Value& value) {
  return !value.is_collection() && value.number().is_small() && Range::any().contains(value.number().small());
}

int64_t machine_integer(const model::Value& value) {
  if (!is_machine_integer(value)) throw Unsupported("a value is not a machine integer");
  return value.number().small();
}

std::vector<int64_t> machine_integers(const model::Extent& extent) {
  if (!extent.finite() || extent.size() > most_listed_values)
    throw Unsupported("a domain is too large to list");
  std::vector<int64_t> values(extent.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = machine_integer(extent.at(i));
  return values;
}

Starts find_starts(const Game& game, size_t memory_bytes) {
  model::Interpreter interpreter(game.instance);
  Starts starts;
  const bool product = starts_are_a_product(game);
  const auto keep = [&](const model::State& state) {
    if (!interpreter.within_windows(state, game.reach)) throw Unsupported("a start is outside the windows");
    starts.bytes += state_bytes(state);
    if (starts.bytes > std::min(memory_bytes / 4, most_listed_values * sizeof(model::Value)))
      throw Unsupported("there are too many starts");
    starts.listed.push_back(state);
    return !product;
  };
  try {
    starts.all = interpreter.for_each_start(keep, game.reach, game.from) != model::Coverage::partial;
    if (starts.listed.empty()) throw Unsupported("there is no start");
    if (product) add_free_cells(game, interpreter, starts);
  } catch (const model::Fault&) {
    throw Unsupported("a start is faulty");
  }
  return starts;
}

}  // namespace pagoda::native
