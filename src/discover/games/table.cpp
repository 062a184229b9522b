#include "discover/games/table.hpp"

#include <numeric>

#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_measured_heaps = 4;
constexpr Work kTableEntry = 0.005;
constexpr Work kSortedRow = 0.5;

// Applies an operator row by row, into its first operand. False for a fault.
bool apply_to_rows(Op op, Numbers& a, const Numbers& b) {
  const bool divides = op == Op::modulo || op == Op::floor_divide;
  if (divides && std::ranges::min(b) <= 0) return false;
  if (op == Op::bitwise_xor && std::min(std::ranges::min(a), std::ranges::min(b)) < 0) return false;
  static const std::map<Op, int64_t (*)(int64_t, int64_t)> operations = {
      {Op::add, [](int64_t x, int64_t y) { return x + y; }},
      {Op::subtract, [](int64_t x, int64_t y) { return x - y; }},
      {Op::multiply, [](int64_t x, int64_t y) { return x * y; }},
      {Op::modulo, remainder_of},
      {Op::floor_divide, [](int64_t x, int64_t y) { return (x - remainder_of(x, y)) / y; }},
      {Op::bitwise_xor, [](int64_t x, int64_t y) { return x ^ y; }},
      {Op::minimum, [](int64_t x, int64_t y) { return std::min(x, y); }},
      {Op::maximum, [](int64_t x, int64_t y) { return std::max(x, y); }},
      {Op::gcd, [](int64_t x, int64_t y) { return std::gcd(x, y); }},
      {Op::absolute, [](int64_t x, int64_t) { return std::abs(x); }},
      {Op::negate, [](int64_t x, int64_t) { return -x; }},
      {Op::logical_not, [](int64_t x, int64_t) { return 1 - x; }},
      {Op::logical_and, [](int64_t x, int64_t y) { return x & y; }},
      {Op::logical_or, [](int64_t x, int64_t y) { return x | y; }},
      {Op::equal, [](int64_t x, int64_t y) { return int64_t{x == y}; }},
      {Op::less, [](int64_t x, int64_t y) { return int64_t{x < y}; }},
      {Op::less_equal, [](int64_t x, int64_t y) { return int64_t{x <= y}; }}};
  std::ranges::transform(a, b, a.begin(), operations.at(op));
  return true;
}

Term free_variable(size_t slot) {
  return elaborate::make_reference(Op::local, elaborate::int_type, slot, {}, {});
}

bool is_listed(const model::Domain& domain, int64_t value) {
  const auto of = [](const model::ExprPtr& numeral) { return numeral->value.number().small(); };
  if (domain.low) return of(domain.low) <= value && value <= of(domain.high);
  return std::ranges::count(domain.members, value, of) > 0;
}

// One row for each place; none if a place has two truths, or too few recur to show that it has not.
std::optional<Table> without_repeats(const Table& table) {
  std::map<std::vector<int64_t>, size_t> first_rows;
  Table result{table.coordinates, {}};
  std::vector<bool> is_function(table.coordinates.size(), true);
  for (Coordinate& coordinate : result.coordinates) coordinate.values.clear();
  for (size_t row = 0; row < table.truth.size(); ++row) {
    spend(kSortedRow);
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
      heap.term = parameter.term - heap.term;
      for (size_t row = 0; row < heap.values.size(); ++row)
        heap.values[row] = parameter.values[row] - heap.values[row];
    }
    if (auto reduced = without_repeats(measured)) return reduced;
  }
  return std::nullopt;
}

}  // namespace

Terms Table::abstract() {
  Terms terms;
  for (Coordinate& coordinate : coordinates)
    terms.push_back(std::exchange(coordinate.term, free_variable(terms.size())));
  return terms;
}

// The interpreter would take ten times as long. Nothing rests on this agreeing with it.
std::optional<Numbers> Table::values_of(const Term& term) const {
  spend(kTableEntry * static_cast<Work>(truth.size()));
  if (term.is(Op::local)) return coordinates[term->index].values;
  if (term.is(Op::literal)) return Numbers(truth.size(), term->value.number().small());
  std::vector<Numbers> operands;
  for (const model::ExprPtr& operand : term->operands) {
    std::optional<Numbers> values = values_of(operand);
    if (!values) return std::nullopt;
    operands.push_back(std::move(*values));
  }
  Numbers& first = operands.front();
  if (term.is(Op::member)) {
    for (int64_t& value : first) value = is_listed(*term->domain, value) ? 1 : 0;
  } else if (term.is(Op::conditional)) {
    for (size_t row = 0; row < first.size(); ++row) first[row] = operands[first[row] != 0 ? 1 : 2][row];
  } else if (!apply_to_rows(term->op, first, operands.back())) {
    return std::nullopt;
  }
  return std::move(first);
}

Term substituted(const Term& term, const Terms& terms) {
  Terms variables;
  while (variables.size() < terms.size()) variables.push_back(free_variable(variables.size()));
  Term result = replaced(term, variables, terms);
  for (const Term& flag : terms) {
    if (!flag.is(Op::to_int)) continue;
    const Term test = flag.operand(0);
    result = replaced(result, {equal(flag, 1), less(0, flag), negation(equal(flag, 0)), equal(flag, 0)},
                      {test, test, test, negation(test)});
  }
  return result;
}

Table in_simplest_frame(Table table) {
  for (size_t i = table.coordinates.size(); i-- > 0;) {
    if (i >= table.coordinates.size() || table.coordinates[i].kind != Coordinate::Kind::parameter) continue;
    if (auto reduced = without_parameter(table, i)) table = std::move(*reduced);
  }
  for (Coordinate& heap : table.coordinates) {
    if (heap.kind != Coordinate::Kind::heap || *std::max_element(heap.values.begin(), heap.values.end()) > 0)
      continue;
    heap.term = -heap.term;
    for (int64_t& value : heap.values) value = -value;
  }
  return table;
}

}  // namespace pagoda::discover
