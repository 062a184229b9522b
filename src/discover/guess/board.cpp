#include "discover/guess/board.hpp"

#include <fmt/core.h>

#include "discover/quote.hpp"

namespace pagoda::discover {
namespace {

// An endless array's start is read this far from the origin.
constexpr int64_t horizon = 20;
constexpr Work kReadCell = 0.01;
constexpr Work kAmount = 0.2;

std::optional<Place> place_of(const model::Values& subscripts) {
  Place place{};
  for (size_t axis = 0; axis < subscripts.size(); ++axis) {
    const model::Number& subscript = subscripts[axis].number();
    if (abs(subscript) > int64_t{1} << 50 || !subscript.is_small()) return std::nullopt;
    place[axis] = subscript.small();
  }
  return place;
}

void add_amount(Amounts& amounts, const model::Values& subscripts, const model::Number& amount) {
  spend(kAmount);
  if (const auto place = place_of(subscripts); place && amount != 0) amounts.emplace_back(*place, amount);
}

}  // namespace

Board::Board(const Samples& samples, size_t array, std::optional<size_t> test)
    : samples_(samples), cells_(*samples.spec(), array), test_(test) {
  background(0);
}

Term Board::test_of(const Term& cell) const { return test_ ? tests_of(*cells_.spec, cell)[*test_] : Term(); }

model::Number Board::amount_of(const model::Value& cell) const {
  if (!test_) return cell.number();
  return cell.ordinal() == (cells_.cell.is_bool() ? 1 - *test_ : *test_) ? 1 : 0;
}

// What an endless array holds near the origin before any move.
const Amounts& Board::background(size_t instance) {
  model::Interpreter& rules = *samples_.instances()[instance].rules;
  const model::VariableLayout& layout = rules.instance().layout[cells_.array];
  if (backgrounds_.contains(instance) || !layout.sparse) return backgrounds_[instance];
  const int64_t reach = layout.indices.size() > 2 ? horizon / 3 : horizon;
  model::VariableLayout box;
  box.count = 1;
  for (const model::Extent& extent : layout.indices) {
    box.indices.push_back(extent.finite() ? extent : extent.intersect(model::Extent::range(-reach, reach)));
    box.count *= box.indices.back().size();
  }
  if (box.count > 100000) throw Unsupported("the board is too large to weigh");
  const model::State& start = samples_.point(samples_.instances()[instance].starts.front()).state;
  Amounts found;
  for (size_t cell = 0; cell < box.count; ++cell) {
    const model::Values subscripts = box.subscripts_of(cell);
    const model::Number amount = amount_of(rules.read(start, cells_.array, subscripts));
    add_amount(found, subscripts, amount);
    for (size_t axis = 0; axis < subscripts.size() && amount != 0; ++axis)
      is_unbounded_ |= !layout.indices[axis].finite() && abs(subscripts[axis].number()) == reach;
  }
  return backgrounds_[instance] = std::move(found);
}

Amounts Board::amounts(size_t point) {
  const Point& here = samples_.point(point);
  const model::VariableLayout& layout = samples_.rules(point).instance().layout[cells_.array];
  Amounts found;
  if (layout.sparse) {
    found = difference(samples_.instances()[here.instance].starts.front(), point);
    std::ranges::copy(background(here.instance), std::back_inserter(found));
  } else if (layout.indices.empty()) {
    int64_t index = 0;
    for (const model::Value& item : here.state.cells[layout.offset].items()) {
      cells_.indices.empty() ? add_amount(found, {item}, 1) : add_amount(found, {index++}, amount_of(item));
    }
  } else {
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell)
      add_amount(found, layout.subscripts_of(cell), amount_of(here.state.cells[cell]));
  }
  return found;
}

Amounts Board::difference(size_t from, size_t to) {
  model::Interpreter& rules = samples_.rules(to);
  const model::VariableLayout& layout = rules.instance().layout[cells_.array];
  const model::State& before = samples_.point(from).state;
  const model::State& after = samples_.point(to).state;
  Amounts found;
  if (layout.indices.empty()) {
    found = amounts(to);
    for (const auto& [place, amount] : amounts(from)) found.emplace_back(place, -amount);
    return found;
  }
  std::set<model::Values> touched;
  spend(kReadCell * static_cast<Work>(layout.count));
  for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
    if (before.cells[cell] != after.cells[cell]) touched.insert(layout.subscripts_of(cell));
  }
  for (const model::State* state : {&before, &after}) {
    for (const auto& [cell, value] : state->changes) {
      if (cell.variable == cells_.array) touched.insert(cell.index);
    }
  }
  for (const model::Values& cell : touched) {
    add_amount(
        found, cell,
        amount_of(rules.read(after, cells_.array, cell)) - amount_of(rules.read(before, cells_.array, cell)));
  }
  return found;
}

const Amounts& Board::effect(size_t from, size_t to) {
  const auto known = effects_.find({from, to});
  return known != effects_.end() ? known->second : effects_[{from, to}] = difference(from, to);
}

Term Board::sum(const Term& weight) const {
  const bool is_plain = weight == 1;
  if (cells_.indices.empty())
    return is_plain ? size_of(variable(*cells_.spec, cells_.array)) : cells_.over(Fold::sum, weight);
  const Cells cells = is_plain ? Cells(*cells_.spec, cells_.array, Cells::Binding::items) : cells_;
  if (!test_) return cells.over(Fold::sum, weight * cells.cell);
  return is_plain ? cells.over(Fold::count, test_of(cells.cell))
                  : cells.over(Fold::sum, weight, test_of(cells.cell));
}

Term Board::sum(const Weighting& weighting, const Integers& coefficients) const {
  const Term listed = cell_by_cell(weighting, coefficients);
  return listed ? listed : sum(weighting.term(coefficients, coordinates()));
}

// a[0] - a[1] + a[2], where a fixed array has few cells that weigh anything.
Term Board::cell_by_cell(const Weighting& weighting, const Integers& coefficients) const {
  const model::Instance& instance = samples_.instances().front().rules->instance();
  const model::VariableLayout& layout = instance.layout[cells_.array];
  if (!has_fixed_shape(*cells_.spec, cells_.spec->variables[cells_.array]) || layout.count > 200) return {};
  Integers weights;
  Terms terms;
  for (size_t place = layout.offset; place < layout.offset + layout.count; ++place) {
    const model::Number weight =
        weighting.weight(place_of(layout.subscripts_of(place)).value_or(Place{}), coefficients);
    if (weight == 0) continue;
    const Term cell = cell_at(instance, cells_.array, place);
    weights.push_back(weight.integer());
    terms.push_back(test_ ? indicator(test_of(cell)) : cell);
  }
  const bool by_name = !std::ranges::all_of(cells_.indices, &Term::is_int);
  return by_name || terms.size() <= (test_ ? 4 : 8) ? combination(weights, terms) : Term();
}

std::string Board::picture(const std::string& title, const Place& low, const Place& sizes,
                           const std::function<model::Number(const Place&)>& label) const {
  if (cells_.indices.size() != 2) return "";
  Printer printer(*cells_.spec);
  const std::string across = printer.bind(cells_.binders[0]);
  const std::string up = printer.bind(cells_.binders[1]);
  std::string text = fmt::format("# {} {}, with {} = {} and {} = {} at the bottom left:\n", title,
                                 printer.print(cells_.cell), across, low[0], up, low[1]);
  std::vector<std::vector<std::string>> rows;
  size_t width = 0;
  for (int64_t y = sizes[1] - 1; y >= 0; --y) {
    std::vector<std::string>& row = rows.emplace_back();
    for (int64_t x = 0; x < sizes[0]; ++x)
      width = std::max(width, row.emplace_back(label({low[0] + x, low[1] + y, 0}).text()).size());
  }
  for (const std::vector<std::string>& row : rows) {
    text += "#  ";
    for (const std::string& entry : row) text += fmt::format(" {:>{}}", entry, width);
    text += "\n";
  }
  return text;
}

std::string Board::picture(const Weighting& weighting, const Integers& coefficients) const {
  const model::VariableLayout& layout = samples_.instances().back().rules->instance().layout[cells_.array];
  const size_t most = has_fixed_shape(*cells_.spec, cells_.spec->variables[cells_.array]) ? 12 : 6;
  Place low{};
  Place sizes{};
  for (size_t axis = 0; axis < layout.indices.size(); ++axis) {
    const model::Extent& extent = layout.indices[axis];
    if (extent.low() && extent.low()->is_small()) low[axis] = extent.low()->small();
    sizes[axis] = static_cast<int64_t>(extent.finite() ? std::min(extent.size(), most) : most);
  }
  return picture("The weights of", low, sizes,
                 [&](const Place& place) { return weighting.weight(place, coefficients); });
}

}  // namespace pagoda::discover
