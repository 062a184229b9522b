#include "native/circuit/ground.hpp"

#include "support/lists.hpp"

namespace pagoda::native {
namespace {

constexpr uint64_t most_ground_size = 600;

bool add_support(const Circuit& circuit, Id id, std::vector<size_t>& cells) {
  const Node& node = circuit[id];
  if (node.kind == Kind::load) {
    const std::optional<size_t> cell = loaded_cell(circuit, id);
    if (cell) cells.push_back(*cell);
    return cell && circuit[node.operands[0]].value == 0;
  }
  if (node.kind != Kind::constant && (node.kind < Kind::linear || node.kind > Kind::gcd)) return false;
  return std::ranges::all_of(node.operands, [&](Id operand) { return add_support(circuit, operand, cells); });
}

}  // namespace

std::optional<size_t> loaded_cell(const Circuit& circuit, Id id) {
  const Node& node = circuit[id];
  if (node.kind != Kind::load || !circuit.known(node.operands[1])) return std::nullopt;
  return static_cast<size_t>(circuit[node.operands[1]].value);
}

bool is_toggle(const Circuit& circuit, Id value, size_t cell) {
  const Node& node = circuit[value];
  return node.kind == Kind::linear && node.operands.size() == 1 && node.numbers[0] == -1 &&
         node.range.size() == 2 && loaded_cell(circuit, node.operands[0]) == cell &&
         circuit.range(node.operands[0]) == node.range;
}

std::optional<std::vector<size_t>> support(const Circuit& circuit, Id id) {
  std::vector<size_t> cells;
  if (circuit[id].size > most_ground_size || !add_support(circuit, id, cells)) return std::nullopt;
  sort_unique(cells);
  return cells;
}

int64_t evaluate(const Circuit& circuit, Id id, const std::vector<int64_t>& cells) {
  const Node& node = circuit[id];
  const auto operand = [&](size_t i) { return evaluate(circuit, node.operands[i], cells); };
  if (node.kind == Kind::constant) return node.value;
  if (node.kind == Kind::load) return cells[static_cast<size_t>(operand(1))];
  if (node.kind == Kind::inside) return Range{node.numbers[0], node.numbers[1]}.contains(operand(0)) ? 1 : 0;
  if (node.kind == Kind::choose) return operand(operand(0) != 0 ? 1 : 2);
  if (node.kind == Kind::table) return circuit.entries(node)[static_cast<size_t>(operand(0))];
  if (node.kind == Kind::linear) {
    Wide total = node.value;
    for (size_t i = 0; i < node.operands.size(); ++i) total += Wide{node.numbers[i]} * operand(i);
    return static_cast<int64_t>(total);
  }
  if (node.kind == Kind::all) {
    const auto holds = [&](Id part) { return evaluate(circuit, part, cells) != 0; };
    return std::ranges::all_of(node.operands, holds) ? 1 : 0;
  }
  if (node.kind != Kind::clamp) return apply(node.kind, operand(0), operand(1));
  const int64_t value = operand(0);
  return node.range.contains(value) ? value : node.range.low;
}

std::optional<CellTest> as_cell_test(const Circuit& circuit, Id condition) {
  const Node& node = circuit[condition];
  Id load = condition;
  int64_t value = 1;
  if (node.kind == Kind::inside && node.numbers[0] == node.numbers[1]) {
    load = node.operands[0];
    value = node.numbers[0];
  } else if (node.kind == Kind::linear && node.operands.size() == 1 && std::abs(node.numbers[0]) == 1) {
    load = node.operands[0];
    value = (1 - node.value) * node.numbers[0];
  }
  const std::optional<size_t> cell = loaded_cell(circuit, load);
  if (!cell) return std::nullopt;
  return CellTest{circuit[load].operands[0], *cell, value};
}

}  // namespace pagoda::native
