#pragma once

#include <array>
#include <cstddef>

namespace pagoda::model {

// A table is written as a switch that gives each member of an enum its row, so the compiler rejects one that
// lacks a member. This lays the rows out in the enum's order, and sets each one's `id`.
template <auto make_row>
constexpr auto tabulate() {
  using Row = decltype(make_row({}));
  using Id = decltype(Row::id);
  constexpr size_t count = [] {
    size_t members = 0;
    while (!make_row(static_cast<Id>(members)).name.empty()) ++members;
    return members;
  }();
  std::array<Row, count> rows;
  for (size_t i = 0; i < count; ++i) {
    rows[i] = make_row(static_cast<Id>(i));
    rows[i].id = static_cast<Id>(i);
  }
  return rows;
}

}  // namespace pagoda::model
