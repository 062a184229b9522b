#include "report/picture.hpp"

#include "model/describe.hpp"
#include "report/text.hpp"

namespace pagoda::report {
namespace {

using model::Value;

constexpr int64_t longest_axis = 32;
constexpr int64_t longest_window = 12;
constexpr size_t most_listed_cells = 32;
constexpr size_t widest_square = 12;
constexpr size_t widest_set = 120;

bool is_short(const model::Extent& extent, int64_t most) {
  if (!extent.finite()) return false;
  return extent.is_range() ? *extent.high() - *extent.low() < Number(most)
                           : extent.size() <= static_cast<size_t>(most);
}

Values first_values(const model::Extent& extent, int64_t most) {
  const size_t count = is_short(extent, most) ? extent.size() : static_cast<size_t>(most);
  Values values;
  for (size_t i = 0; i < count; ++i) values.push_back(extent.at(i));
  return values;
}

// The ints from a little before the first mark to a little after the last or, if that is too far, just
// those next to a mark.
std::set<Value> ints_around(const std::set<Value>& marks) {
  std::set<Value> values;
  const Number low = marks.begin()->number() - 1;
  const Number high = marks.rbegin()->number() + 1;
  if (high - low < Number(longest_axis)) {
    for (Number at = low; at <= high; at = at + 1) values.insert(at);
    return values;
  }
  for (const Value& mark : marks) values.insert({mark.number() - 1, mark, mark.number() + 1});
  return values;
}

Values part_of_axis(model::Evaluator& evaluator, const model::Domain& domain, const model::Extent& extent,
                    std::set<Value> marks) {
  if (domain.window) {
    const model::Extent window = evaluator.window(domain);
    if (window.finite() && (marks.empty() || is_short(window, longest_window))) {
      for (const Value& value : first_values(window, longest_axis - 2)) marks.insert(value);
    }
  }
  if (domain.type.kind == model::Type::Kind::integer) {
    const Number corner = extent.low().value_or(0);
    marks = ints_around(marks.empty() ? std::set<Value>{corner, corner + 6} : marks);
  }
  Values values;
  for (const Value& mark : marks) {
    if (values.size() < longest_axis && extent.contains(mark)) values.push_back(mark);
  }
  return values;
}

Square square_of(const model::Spec& spec, const model::Type& type, const Value& value) {
  if (type.kind == model::Type::Kind::boolean) {
    return {std::string(value.truth() ? full_square : empty_square)};
  }
  const bool is_text = type.kind == model::Type::Kind::text;
  Square square{
      shortened(is_text ? spec.texts[value.ordinal()] : model::describe(spec, type, value), widest_square)};
  const bool is_vacant = square.text == "empty" || square.text == "blank" || square.text == "none";
  if (type.kind == model::Type::Kind::enumeration && is_vacant) square.text = empty_square;
  if (is_number(type)) square.number = value.number().approximate();
  return square;
}

// A tuple, or a set that is not one of the cells of a board, reads better as text.
bool is_written_out(const model::Instance& instance, size_t variable) {
  const std::optional<model::Composite> whole = composite_at(instance, variable);
  if (!whole) return false;
  const auto is_int = [](const model::Type& type) { return type.kind == model::Type::Kind::integer; };
  return !whole->is_set || whole->indices > 0 || whole->rank != 2 ||
         !std::ranges::all_of(part_types(*instance.spec, *whole), is_int);
}

}  // namespace

void add_outline(model::Evaluator& evaluator, const model::View& view, Viewport& viewport) {
  const model::Definition& board = evaluator.spec().definitions[view.definition];
  if (board.arguments.size() != viewport.axes.size()) return;
  viewport.lattice = view.lattice;
  if (viewport.axes.size() != 2) return;
  for (const Value& x : viewport.axes[0]) {
    for (const Value& y : viewport.axes[1]) {
      evaluator.bind(board.arguments, {x, y});
      if (!evaluator.evaluate(*board.body).truth()) viewport.off_board.insert({x, y});
    }
  }
}

Viewport viewport_of(model::Evaluator& evaluator, const std::vector<model::Binder>& indices,
                     const std::vector<Values>& wanted) {
  Viewport viewport;
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    const model::Extent extent = evaluator.extent(*indices[axis].domain);
    if (is_short(extent, longest_axis)) {
      viewport.axes.push_back(first_values(extent, longest_axis));
      continue;
    }
    std::set<Value> marks;
    for (const Values& cell : wanted) marks.insert(cell[axis]);
    viewport.axes.push_back(part_of_axis(evaluator, *indices[axis].domain, extent, std::move(marks)));
    viewport.partial = true;
  }
  const std::optional<model::View> view = view_of(evaluator.spec(), owner_name(indices[0]));
  if (view && view->kind == model::View::Kind::board) add_outline(evaluator, *view, viewport);
  return viewport;
}

Grid grid_of(const model::Spec& spec, const std::vector<model::Binder>& indices, const Viewport& viewport,
             const std::function<Square(const Values&)>& fill) {
  const auto label = [&](size_t axis, const Value& value) {
    return shortened(model::describe(spec, indices[axis].domain->type, value), widest_square);
  };
  Grid grid;
  grid.partial = viewport.partial;
  grid.lattice = viewport.lattice;
  const Values& xs = viewport.axes[0];
  for (const Value& x : xs) grid.columns.push_back(label(0, x));
  if (viewport.axes.size() == 1) {
    for (const Value& x : xs) grid.squares.push_back(fill({x}));
    return grid;
  }
  for (auto y = viewport.axes[1].rbegin(); y != viewport.axes[1].rend(); ++y) {
    grid.rows.push_back(label(1, *y));
    for (const Value& x : xs)
      grid.squares.push_back(viewport.off_board.contains({x, *y}) ? Square{"", false, {}, true}
                                                                  : fill({x, *y}));
  }
  return grid;
}

void add_named_cells(model::Evaluator& evaluator, const model::ExprPtr& expr, size_t variable,
                     std::vector<Values>& cells) {
  if (!expr) return;
  const auto is_fixed = [&](const model::ExprPtr& subscript) {
    const model::Reads reads = model::reads_of(evaluator.spec(), subscript);
    return !reads.state() && reads.free_slots.empty();
  };
  if (expr->op == model::Op::variable && expr->index == variable &&
      std::ranges::all_of(expr->operands, is_fixed)) {
    cells.emplace_back();
    for (const model::ExprPtr& subscript : expr->operands) {
      cells.back().push_back(evaluator.evaluate(*subscript));
    }
  }
  for (const model::ExprPtr& operand : expr->operands) add_named_cells(evaluator, operand, variable, cells);
}

std::string one_line(const Picture& picture) {
  Lines parts;
  for (const Grid& grid : picture.grids) {
    std::string cells;
    for (size_t i = 0; i < grid.squares.size(); ++i) {
      if (i > 0 && i % grid.columns.size() == 0) cells += " /";
      if (!grid.squares[i].is_off_board) cells += (cells.empty() ? "" : " ") + grid.squares[i].text;
    }
    parts.push_back(joined({grid.name, cells}, ": "));
  }
  for (const Reading& reading : picture.variables) parts.push_back(reading.name + " = " + reading.text);
  return joined(parts, ", ");
}

Artist::Artist(const model::InstancePtr& instance, const std::vector<const State*>& states,
               Quantities quantities)
    : interpreter_(instance),
      start_(*states.front()),
      quantities_(std::move(quantities)),
      patience_(illustration_limit()) {
  const model::Spec& spec = *instance->spec;
  std::set<size_t> shown;
  if (spec.show) {
    try {
      std::set<size_t> read = model::reads_of(spec, spec.show->content).variables;
      std::vector<Values> wanted;
      for (const size_t variable : read) {
        const auto& indices = spec.variables[variable].indices;
        const auto alike = [](const model::Binder& a, const model::Binder& b) {
          return a.domain->type == b.domain->type;
        };
        if (!std::equal(indices.begin(), indices.end(), spec.show->cell.begin(), spec.show->cell.end(),
                        alike)) {
          continue;
        }
        append(wanted, cells_of_interest(variable, states));
      }
      boards_.push_back({std::nullopt, viewport_of(interpreter_, spec.show->cell, wanted)});
      shown = std::move(read);
    } catch (const std::runtime_error&) {
      // The variables are drawn as if there were no `show`.
    }
  }
  for (size_t variable = 0; variable < spec.variables.size(); ++variable) {
    const std::vector<model::Binder>& indices = spec.variables[variable].indices;
    if (indices.empty() ||
        ((indices.size() > 2 || is_written_out(*instance, variable)) && !shown.contains(variable))) {
      listed_.push_back(variable);
    } else if (!shown.contains(variable)) {
      try {
        boards_.push_back(
            {variable, viewport_of(interpreter_, indices, cells_of_interest(variable, states))});
      } catch (const std::runtime_error&) {
        listed_.push_back(variable);
      }
    }
  }
}

std::vector<Values> Artist::cells_of_interest(size_t variable, const std::vector<const State*>& states) {
  std::vector<Values> cells;
  for (const State* state : states)
    append(cells, differences(interpreter_.instance(), variable, start_, *state));
  sort_unique(cells);
  for (const Quantity& quantity : quantities_) add_named_cells(interpreter_, quantity.expr, variable, cells);
  return cells;
}

Square Artist::square(const DrawnBoard& board, const State& state, const Values& subscripts) {
  const model::Spec& spec = interpreter_.spec();
  try {
    if (board.variable) {
      return square_of(spec, spec.variables[*board.variable].domain->type,
                       interpreter_.read(state, *board.variable, subscripts));
    }
    interpreter_.bind(spec.show->cell, subscripts);
    const model::Expr& content = *spec.show->content;
    return square_of(spec, content.type, interpreter_.evaluate(content, {&state, nullptr, &start_}));
  } catch (const std::runtime_error&) {
    return {"?"};
  }
}

void Artist::list_composite(const model::Composite& whole, const State& state, const State* before,
                            std::vector<Reading>& readings) const {
  const model::Instance& instance = interpreter_.instance();
  const model::Spec& spec = *instance.spec;
  const std::vector<Values> cells = cells_of(instance, whole);
  for (const Values& cell : cells) {
    const bool changed =
        before && tuples_at(instance, *before, whole, cell) != tuples_at(instance, state, whole, cell);
    if (!changed && whole.indices > 0 && (before || cells.size() > most_listed_cells)) continue;
    std::string name = model::describe_cell(spec, whole.variable, cell);
    if (!whole.is_set) name.resize(name.rfind('['));
    readings.push_back({name, shortened(describe(instance, state, whole, cell), widest_set), changed});
  }
}

// A scalar is always listed; an array's cells at the start, and then as they change.
void Artist::list_cells(size_t variable, const State& state, const State* before,
                        std::vector<Reading>& readings) {
  const model::Spec& spec = interpreter_.spec();
  if (const auto whole = composite_at(interpreter_.instance(), variable)) {
    if (whole->variable == variable) list_composite(*whole, state, before, readings);
    return;
  }
  const model::VariableLayout& layout = interpreter_.instance().layout[variable];
  std::vector<Values> cells;
  if (before) cells = differences(interpreter_.instance(), variable, *before, state);
  const bool changed = !cells.empty();
  if (!changed && !layout.sparse && (layout.indices.empty() || !before) &&
      layout.count <= most_listed_cells) {
    for (size_t i = 0; i < layout.count; ++i) cells.push_back(layout.subscripts_of(layout.offset + i));
  }
  for (const Values& cell : cells) {
    readings.push_back(reading_of(spec, model::describe_cell(spec, variable, cell),
                                  spec.variables[variable].domain->type,
                                  interpreter_.read(state, variable, cell)));
    readings.back().changed = changed;
  }
}

Picture Artist::draw(const State& state, const State* before) {
  const model::Spec& spec = interpreter_.spec();
  Picture picture;
  interpreter_.set_deadline(illustration_limit());
  for (const DrawnBoard& board : boards_) {
    const auto& indices = board.variable ? spec.variables[*board.variable].indices : spec.show->cell;
    picture.grids.push_back(grid_of(spec, indices, board.viewport, [&](const Values& subscripts) {
      Square now = square(board, state, subscripts);
      now.changed = before && square(board, *before, subscripts).text != now.text;
      return now;
    }));
    if (board.variable) picture.grids.back().name = model::spelled(spec.variables[*board.variable].name);
  }
  for (const size_t variable : listed_) list_cells(variable, state, before, picture.variables);

  interpreter_.set_deadline(patience_);
  const bool follows = before && last_drawn_ == *before;
  for (size_t i = 0; i < quantities_.size(); ++i) {
    Reading now = measure(interpreter_, quantities_[i], {&state, nullptr, &start_});
    if (before) {
      const Reading earlier =
          follows ? last_quantities_[i] : measure(interpreter_, quantities_[i], {before, nullptr, &start_});
      now.changed = earlier.text != now.text;
    }
    picture.quantities.push_back(std::move(now));
  }
  last_drawn_ = state;
  last_quantities_ = picture.quantities;
  return picture;
}

}  // namespace pagoda::report
