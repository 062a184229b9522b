#include "discover/games/positions.hpp"

#include <algorithm>

#include "discover/games/frames.hpp"
#include "discover/guess/terms.hpp"
#include "discover/sampling/probe.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_heap_cells = 6;
constexpr int64_t largest_coordinate = int64_t{1} << 30;

// The same game, with nothing cut off.
model::SpecPtr without_windows(const model::SpecPtr& spec) {
  auto copy = std::make_shared<model::Spec>(*spec);
  copy->search_depth = {};
  for (model::Variable& variable : copy->variables) {
    if (!is_numeric(variable.domain->type)) continue;
    auto domain = std::make_shared<model::Domain>(*variable.domain);
    domain->window = nullptr;
    variable.domain = std::move(domain);
  }
  return copy;
}

// Where to look: from the starts, or among all small positions, or just below the largest number in the
// rules.
enum class Anchor { starts, origin, landmark };

class PositionSolver {
 public:
  PositionSolver(Samples& samples, size_t size)
      : samples_(samples), spec_(without_windows(samples.spec())), size_(size) {
    for (size_t world = 0; world < samples.worlds().size(); ++world) {
      if (samples.worlds()[world].rules->instance().cell_count <= 30) worlds_.push_back(world);
    }
    worlds_ = spread(worlds_, 14 + 10 * size);
  }

  // False if some position is drawn.
  bool solve(Anchor anchor) {
    points_.clear();
    losing_.clear();
    bool drawn = false;
    for (const size_t world : worlds_) survives([&] { drawn = drawn || !solve_world(world, anchor); });
    return !drawn;
  }

  const std::vector<size_t>& points() const { return points_; }
  const std::vector<bool>& losing() const { return losing_; }

 private:
  int64_t side_for(size_t heaps) const {
    constexpr int64_t sides[][table_sizes] = {{120, 600, 3000}, {20, 64, 200}, {8, 14, 20},
                                              {5, 8, 9},        {4, 5, 6},     {3, 4, 4}};
    const int64_t side = sides[std::clamp<size_t>(heaps, 1, std::size(sides)) - 1][size_];
    return worlds_.size() > 1 ? std::max<int64_t>(3, heaps <= 1 ? side / 2 : side * 3 / 5) : side;
  }

  model::Values values_near(const model::Extent& extent, Anchor anchor, int64_t side) const {
    model::Extent near = extent;
    if (extent.is_range() || !extent.finite()) {
      const std::vector<int64_t> numerals = numerals_of(*spec_);
      const model::Number top = extent.high().value_or(numerals.empty() ? 0 : numerals.back());
      const model::Number low = anchor == Anchor::landmark ? top - side + 1 : extent.low().value_or(1 - side);
      near = extent.intersect(
          model::Extent::range(low, extent.low() || anchor == Anchor::landmark ? low + side - 1 : side - 1));
    }
    model::Values values;
    for (size_t i = 0; i < std::min<size_t>(near.size(), 2 * static_cast<size_t>(side)); ++i)
      values.push_back(near.at(i));
    return values;
  }

  std::vector<model::State> roots(model::Interpreter& rules, const model::State& start, Anchor anchor) const {
    std::vector<std::pair<size_t, model::Extent>> open;
    for (size_t index = 0; index < spec_->variables.size(); ++index) {
      const model::Variable& variable = spec_->variables[index];
      const model::VariableLayout& layout = rules.instance().layout[index];
      if (anchor == Anchor::starts && variable.initial) continue;
      const model::Type& type = variable.domain->type;
      if (layout.sparse || type.is_collection() || type.kind == model::Type::Kind::real) return {};
      for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
        if (!variable.indices.empty()) rules.bind(variable.indices, layout.subscripts_of(cell));
        open.emplace_back(cell, rules.extent(*variable.domain));
      }
    }
    if (open.size() > most_heap_cells) return {};
    const auto is_wide = [](const auto& cell) { return !cell.second.finite() || cell.second.size() > 3; };
    const int64_t side = side_for(static_cast<size_t>(std::count_if(open.begin(), open.end(), is_wide)));
    std::vector<model::State> states{start};
    for (const auto& [cell, extent] : open) {
      std::vector<model::State> wider;
      for (const model::Value& value :
           values_near(extent, anchor == Anchor::starts ? Anchor::origin : anchor, side)) {
        for (model::State state : states) {
          state.cells[cell] = value;
          wider.push_back(std::move(state));
        }
      }
      if (wider.size() > 70000) return {};
      states = std::move(wider);
    }
    if (anchor == Anchor::starts && !spec_->start_conditions.empty()) {
      std::erase_if(states, [&](const model::State& state) { return !rules.is_start(state); });
    }
    return states;
  }

  bool solve_world(size_t world, Anchor anchor) {
    model::Interpreter& rules = *samples_.worlds()[world].rules;
    search::GraphRequest request;
    request.roots = roots(rules, samples_.point(samples_.worlds()[world].starts.front()).state, anchor);
    if (request.roots.empty() && anchor != Anchor::starts) return true;
    request.limits.states = 4 * request.roots.size() + (3000 << (2 * size_)) / worlds_.size() + 200;
    request.limits.weight = (uint64_t{2} << (20 + size_)) / worlds_.size() + 100000;
    const auto graph = search::build_graph(model::instantiate(spec_, rules.instance().parameters), request,
                                           samples_.deadline());
    samples_.deadline().enforce();
    const search::SolvedGame game(graph);
    for (search::Node node = 0; node < graph.size(); ++node) {
      const std::optional<model::Outcome> outcome = game.outcome(node);
      if (!outcome) continue;
      if (*outcome == model::Outcome::draw) return false;
      points_.push_back(samples_.add_stray(world, graph.state(node)));
      losing_.push_back(*outcome == model::Outcome::loss);
    }
    return true;
  }

  Samples& samples_;
  model::SpecPtr spec_;
  size_t size_;
  std::vector<size_t> worlds_;
  std::vector<size_t> points_;
  std::vector<bool> losing_;
};

void add_coordinates(Table& table, const Samples& samples, const std::vector<size_t>& points,
                     const Texts& terms, Coordinate::Kind kind) {
  const std::vector<Probe> probes = Probe::numbers(samples, as_phrases(terms));
  for (size_t i = 0; i < terms.size(); ++i) {
    Coordinate coordinate{terms[i], kind};
    for (const size_t point : points) {
      const std::optional<model::Number>& value = probes[i].at(point);
      if (!probes[i].is_integer() || !value || abs(*value) > largest_coordinate) break;
      coordinate.values.push_back(value->small());
    }
    const auto is_same = [&](const Coordinate& other) { return other.values == coordinate.values; };
    const bool varies = std::adjacent_find(coordinate.values.begin(), coordinate.values.end(),
                                           std::not_equal_to<>()) != coordinate.values.end();
    if (coordinate.values.size() == points.size() && varies &&
        std::none_of(table.coordinates.begin(), table.coordinates.end(), is_same)) {
      table.coordinates.push_back(std::move(coordinate));
    }
  }
}

// What matters in games on many heaps, or on a row of coins.
Texts heap_summaries(const model::Spec& spec) {
  Texts terms;
  for (size_t variable = 0; variable < spec.variables.size(); ++variable) {
    if (!has_cells(spec.variables[variable])) continue;
    const CellText cells = cell_text(spec, variable);
    Texts shapes;
    if (cells.type.kind == model::Type::Kind::integer)
      shapes = {"xorsum(#: @)", "count(#: @ > 1)", "count(#: @ > 0)", "count(#: @ % 2 == 1)"};
    if (cells.indices.size() == 1 && cells.type.kind == model::Type::Kind::integer) {
      shapes = merged(shapes, {"xorsum(# where ? % 2 == 1: @)", "xorsum(# where ? % 2 == 0: @)",
                               "sum(#: ? * @)", "xorsum(# where @ % 2 == 1: ?)"});
    }
    if (cells.indices.size() == 1 && cells.type.kind == model::Type::Kind::boolean) {
      shapes = {"xorsum(# where @: ?)", "xorsum(# where @: ? + 1)", "sum(# where @: ?)"};
    }
    for (const std::string& shape : shapes) {
      const std::string indexed = cells.indices.empty() ? shape : replaced(shape, "?", cells.indices[0]);
      terms.push_back(replaced(replaced(indexed, "#", cells.binders), "@", cells.cell));
    }
  }
  return terms;
}

Table instance_table(const Samples& samples,
                     const std::function<std::optional<bool>(const search::StateGraph&)>& judge) {
  Table table;
  std::vector<size_t> points;
  size_t undecided = 0;
  for (size_t i = 0; i < samples.worlds().size() && undecided < 6; ++i) {
    const World& world = samples.worlds()[i];
    search::GraphRequest request;
    request.limits.states = 8000;
    request.limits.weight = 1000000;
    std::optional<bool> truth;
    survives([&] {
      truth = judge(search::build_graph(
          model::instantiate(without_windows(samples.spec()), world.rules->instance().parameters), request,
          samples.deadline()));
    });
    samples.deadline().enforce();
    if (!truth) ++undecided;
    if (!truth) continue;
    points.push_back(world.starts.front());
    table.truth.push_back(*truth);
  }
  add_coordinates(table, samples, points, parameter_terms(*samples.spec()), Coordinate::Kind::parameter);
  return table;
}

}  // namespace

std::optional<Table> losing_positions(Samples& samples, const Texts& spoken_of, size_t size) {
  const model::Spec& spec = *samples.spec();
  PositionSolver solver(samples, size);
  for (const Anchor anchor : {Anchor::starts, Anchor::origin, Anchor::landmark, Anchor::starts}) {
    if (!solver.solve(anchor)) return std::nullopt;

    if (solver.points().size() >= size_t{24} << size) break;
  }
  if (solver.points().empty()) return std::nullopt;
  Table table{{}, solver.losing()};
  const Texts heaps = number_terms(samples, most_heap_cells);
  const bool by_totals = heaps.size() == number_terms(samples, 0).size();
  add_coordinates(table, samples, solver.points(), by_totals ? merged(heaps, total_terms(spec)) : heaps,
                  Coordinate::Kind::heap);
  add_coordinates(table, samples, solver.points(), parameter_terms(spec), Coordinate::Kind::parameter);
  add_coordinates(table, samples, solver.points(),
                  merged(merged(scalar_terms(spec), spoken_of), by_totals ? heap_summaries(spec) : Texts{}),
                  Coordinate::Kind::label);
  return in_simplest_frame(std::move(table));
}

Table reaching_instances(const Samples& samples, const model::Expr& goal, bool truth) {
  return instance_table(samples, [&](const search::StateGraph& graph) -> std::optional<bool> {
    for (search::Node node = 0; node < graph.size(); ++node) {
      const model::State state = graph.state(node);
      const model::State start = graph.state(0);
      if (graph.table().interpreter().evaluate(goal, {&state, nullptr, &start}).truth() == truth) return true;
    }
    return graph.complete() ? std::optional(false) : std::nullopt;
  });
}

Table winning_instances(const Samples& samples, size_t player) {
  return instance_table(samples, [&](const search::StateGraph& graph) -> std::optional<bool> {
    const search::SolvedGame game(graph);
    for (search::Node node = 0; node < graph.start_count(); ++node) {
      if (!game.outcome(node)) return std::nullopt;
      if (*game.outcome(node) != (player == 0 ? model::Outcome::win : model::Outcome::loss)) return false;
    }
    return true;
  });
}

}  // namespace pagoda::discover
