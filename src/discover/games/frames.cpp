#include "discover/games/frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace pagoda::discover {
namespace {

constexpr size_t most_measured_heaps = 4;

// One row for each place; none if a place has two truths, or too few recur to show that it has not.
std::optional<Table> without_repeats(const Table& table) {
  std::map<std::vector<int64_t>, size_t> first_rows;
  Table result{table.coordinates, {}};
  std::vector<bool> is_function(table.coordinates.size(), true);
  for (Coordinate& coordinate : result.coordinates) coordinate.values.clear();
  for (size_t row = 0; row < table.truth.size(); ++row) {
    std::vector<int64_t> place;
    for (const Coordinate& coordinate : table.coordinates) {
      if (coordinate.kind != Coordinate::Kind::label) place.push_back(coordinate.values[row]);
    }
    const size_t first = first_rows.try_emplace(std::move(place), row).first->second;
    if (table.truth[first] != table.truth[row]) return std::nullopt;
    if (first == row) result.truth.push_back(table.truth[row]);
    for (size_t i = 0; i < table.coordinates.size(); ++i) {
      const std::vector<int64_t>& values = table.coordinates[i].values;
      if (values[first] != values[row]) is_function[i] = false;
      if (first == row) result.coordinates[i].values.push_back(values[row]);
    }
  }
  if (3 * result.truth.size() > 2 * table.truth.size()) return std::nullopt;
  for (size_t i = is_function.size(); i-- > 0;) {
    if (!is_function[i]) result.coordinates.erase(result.coordinates.begin() + static_cast<ptrdiff_t>(i));
  }
  return result;
}

std::optional<Table> without_parameter(Table table, size_t place) {
  const Coordinate parameter = table.coordinates[place];
  table.coordinates.erase(table.coordinates.begin() + static_cast<ptrdiff_t>(place));
  std::vector<size_t> heaps;
  for (size_t i = 0; i < table.coordinates.size() && heaps.size() < most_measured_heaps; ++i) {
    if (table.coordinates[i].kind == Coordinate::Kind::heap) heaps.push_back(i);
  }
  for (size_t chosen = 0; chosen < size_t{1} << heaps.size() && !heaps.empty(); ++chosen) {
    Table measured = table;
    for (size_t i = 0; i < heaps.size(); ++i) {
      if ((chosen >> i & 1) == 0) continue;
      Coordinate& heap = measured.coordinates[heaps[i]];
      heap.name = fmt::format("({} - {})", parameter.name, heap.name);
      for (size_t row = 0; row < heap.values.size(); ++row)
        heap.values[row] = parameter.values[row] - heap.values[row];
    }
    if (auto reduced = without_repeats(measured)) return reduced;
  }
  return std::nullopt;
}

}  // namespace

Table in_simplest_frame(Table table) {
  for (size_t i = table.coordinates.size(); i-- > 0;) {
    if (i >= table.coordinates.size() || table.coordinates[i].kind != Coordinate::Kind::parameter) continue;
    if (auto reduced = without_parameter(table, i)) table = std::move(*reduced);
  }
  for (Coordinate& heap : table.coordinates) {
    if (heap.kind != Coordinate::Kind::heap || *std::max_element(heap.values.begin(), heap.values.end()) > 0)
      continue;
    heap.name = fmt::format("(-{})", heap.name);
    for (int64_t& value : heap.values) value = -value;
  }
  return table;
}

}  // namespace pagoda::discover
