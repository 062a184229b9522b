#include "native/store/invariants.hpp"

#include "algebra/linear.hpp"
#include "native/circuit/ground.hpp"

namespace pagoda::native {
namespace {

constexpr size_t most_related_cells = 200;

using Shift = std::map<size_t, Wide>;  // by cell; the one past the last is the number of moves

void add_rule(const Program& program, const Rule& rule, std::set<Shift>& shifts) {
  const Circuit& circuit = program.circuit;
  std::map<size_t, int64_t> tested;
  for (const Step& step : rule.steps) {
    const std::optional<CellTest> test =
        step.action == Step::Action::test ? as_cell_test(circuit, step.node) : std::nullopt;
    if (test) tested[test->cell] = test->value;
  }
  Shift fixed = {{program.cells.size(), 1}};
  std::map<size_t, Shift> by_old_value;
  std::map<Id, Shift> by_part;
  const auto add_old_value = [&](size_t cell, size_t read, Wide factor) {
    const Range range = program.cells[read].inner();
    if (tested.contains(read) || range.single()) {
      fixed[cell] += factor * (range.single() ? range.low : tested[read]);
    } else {
      by_old_value[read][cell] += factor;
    }
  };
  for (const Write& write : rule.writes) {
    const Range addresses = circuit.range(write.address);
    if (!addresses.single()) {
      for (int64_t address = addresses.low; address <= addresses.high; ++address)
        shifts.insert({{static_cast<size_t>(address), 1}});
      continue;
    }
    const auto cell = static_cast<size_t>(addresses.low);
    const Form form = circuit.form(write.value);
    fixed[cell] += form.constant;
    add_old_value(cell, cell, -1);
    for (const auto& [part, coefficient] : form.terms) {
      if (const std::optional<size_t> read = loaded_cell(circuit, part)) {
        add_old_value(cell, *read, coefficient);
      } else {
        by_part[part][cell] += coefficient;
      }
    }
  }
  shifts.insert(fixed);
  for (const auto& entry : by_old_value) shifts.insert(entry.second);
  for (const auto& entry : by_part) shifts.insert(entry.second);
}

// For each of the cells, whether some change starts there, modulo the prime.
std::vector<bool> leading_columns(const Program& program, const std::vector<size_t>& columns,
                                  uint64_t prime) {
  std::set<Shift> shifts;
  for (size_t cell = 0; cell < program.cells.size(); ++cell) {
    if (!program.cells[cell].start.single()) shifts.insert({{cell, 1}});
  }
  for (const Rule& rule : program.rules) {
    if (rule.can_play()) add_rule(program, rule, shifts);
  }
  // A cell with no column is the same in all the states that are compared, so leaving it out loses nothing.
  algebra::Lattice span(columns.size(), prime);
  for (const Shift& shift : shifts) {
    algebra::Integers row(columns.size());
    for (size_t i = 0; i < row.size(); ++i) {
      if (shift.contains(columns[i])) row[i] = static_cast<int64_t>(shift.at(columns[i]) % prime);
    }
    span.insert(std::move(row));
  }
  std::vector<bool> leads;
  for (size_t i = 0; i < columns.size(); ++i) leads.push_back(span.pivot(i) != prime);
  return leads;
}

}  // namespace

std::vector<size_t> varying_cells(const Program& program) {
  std::vector<size_t> cells;
  for (size_t cell = 0; cell < program.cells.size(); ++cell) {
    if (!program.cells[cell].inner().single()) cells.push_back(cell);
  }
  return cells;
}

std::vector<size_t> independent_cells(const Program& program, const std::vector<size_t>& cells,
                                      uint64_t prime) {
  if (cells.size() > most_related_cells) return cells;
  const std::vector<bool> leads = leading_columns(program, cells, prime);
  std::vector<size_t> kept;
  for (size_t column = 0; column < cells.size(); ++column) {
    if (leads[column] || program.cells[cells[column]].inner().size() > prime) kept.push_back(cells[column]);
  }
  return kept;
}

bool state_fixes_depth(const Program& program) {
  std::vector<size_t> columns = varying_cells(program);
  if (columns.size() > most_related_cells) return false;
  columns.push_back(program.cells.size());
  return !leading_columns(program, columns, large_prime).back();
}

}  // namespace pagoda::native
