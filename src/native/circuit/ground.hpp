#pragma once

#include "native/circuit/circuit.hpp"

// Questions about nodes that read only fixed cells, with no loops or calls.
namespace pagoda::native {

// The cells that it reads of the state now, ascending; none if it is not such a node, or is large.
std::optional<std::vector<size_t>> support(const Circuit& circuit, Id id);

// For a node that has a support. `cells` holds their values, each within its load's range.
int64_t evaluate(const Circuit& circuit, Id id, const std::vector<int64_t>& cells);

struct CellTest {
  Id state = 0;
  size_t cell = 0;
  int64_t value = 0;
};
// If the condition says just that a cell has a value.
std::optional<CellTest> as_cell_test(const Circuit& circuit, Id condition);

// The cell, if the node is a load from a fixed one.
std::optional<size_t> loaded_cell(const Circuit& circuit, Id id);
// Whether storing the value gives a cell of two values its other one.
bool is_toggle(const Circuit& circuit, Id value, size_t cell);

}  // namespace pagoda::native
