#include "discover/games/positions.hpp"

#include <algorithm>

#include "discover/guess/vocabulary.hpp"
#include "elaborate/build.hpp"
#include "search/solved_game.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_heap_cells = 6;
constexpr Work kSolvedInstance = 20e6;

// The same game, with nothing cut off.
model::SpecPtr without_windows(const model::SpecPtr& spec) {
  auto copy = std::make_shared<model::Spec>(*spec);
  copy->search_depth = {};
  for (model::Variable& variable : copy->variables) {
    if (!elaborate::is_number(variable.domain->type)) continue;
    auto domain = std::make_shared<model::Domain>(*variable.domain);
    domain->window = nullptr;
    variable.domain = std::move(domain);
  }
  return copy;
}

void add_coordinates(Table& table, const Terms& terms, Coordinate::Kind kind) {
  for (const Term& term : terms) {
    if (term.is_int() && std::ranges::count(table.coordinates, term, &Coordinate::term) == 0)
      table.coordinates.push_back({term, kind});
  }
}

// A coordinate that has no fitting value in some row falls behind, and is read no more.
void add_row(Table& table, model::Interpreter& rules, const model::Moment& moment, bool truth) {
  const size_t row = table.truth.size();
  table.truth.push_back(truth);
  for (Coordinate& coordinate : table.coordinates) {
    if (coordinate.values.size() < row) continue;
    survives([&] {
      const model::Number value = rules.evaluate(*coordinate.term.expr(), moment).number();
      if (abs(value) <= largest_coordinate) coordinate.values.push_back(value.small());
    });
  }
}

// Without the coordinates that fell behind, never vary or repeat another.
Table pruned(Table table) {
  for (Coordinate& one : std::exchange(table.coordinates, {})) {
    const bool varies = std::ranges::adjacent_find(one.values, std::not_equal_to<>()) != one.values.end();
    if (one.values.size() == table.truth.size() && varies &&
        std::ranges::count(table.coordinates, one.values, &Coordinate::values) == 0)
      table.coordinates.push_back(std::move(one));
  }
  return table;
}

// Where to look: from the starts, or among all small positions, or just below the largest number in the
// rules.
enum class Anchor { starts, origin, landmark };

class PositionSolver {
 public:
  PositionSolver(const Samples& samples, size_t size)
      : samples_(samples), spec_(without_windows(samples.spec())), size_(size) {
    for (size_t instance = 0; instance < samples.instances().size(); ++instance) {
      if (samples.instances()[instance].rules->instance().cell_count <= 30) instances_.push_back(instance);
    }
    instances_ = spread(instances_, 14 + 10 * size);
  }

  // Adds a row for each position solved. False if some position is drawn.
  bool solve(Anchor anchor, Table& table) {
    bool drawn = false;
    for (const size_t instance : instances_) {
      survives_within(kSolvedInstance, samples_.limits().deadline,
                      [&] { drawn = drawn || !solve_instance(instance, anchor, table); });
    }
    return !drawn;
  }

 private:
  int64_t side_for(size_t heaps) const {
    constexpr int64_t sides[][table_sizes] = {{120, 600, 3000}, {20, 64, 200}, {8, 14, 20},
                                              {5, 8, 9},        {4, 5, 6},     {3, 4, 4}};
    const int64_t side = sides[std::clamp<size_t>(heaps, 1, std::size(sides)) - 1][size_];
    return instances_.size() > 1 ? std::max<int64_t>(3, heaps <= 1 ? side / 2 : side * 3 / 5) : side;
  }

  model::Values values_near(const model::Extent& extent, Anchor anchor, int64_t side) const {
    model::Extent near = extent;
    if (extent.is_range() || !extent.finite()) {
      const std::vector<int64_t>& numerals = samples_.numerals();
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
      const model::Values values = values_near(extent, anchor, side);
      const size_t count = states.size() * values.size();
      // They are held several times over while the graph is built.
      if (count > 70000 || 4 * count * (sizeof(model::State) + start.cells.size() * sizeof(model::Value)) >
                               samples_.limits().bytes)
        return {};
      spend(static_cast<Work>(count) / 4);
      std::vector<model::State> wider;
      for (const model::Value& value : values) {
        for (model::State state : states) {
          state.cells[cell] = value;
          wider.push_back(std::move(state));
        }
      }
      states = std::move(wider);
    }
    if (anchor == Anchor::starts && !spec_->start_conditions.empty()) {
      std::erase_if(states, [&](const model::State& state) { return !rules.is_start(state); });
    }
    return states;
  }

  bool solve_instance(size_t instance, Anchor anchor, Table& table) {
    model::Interpreter& rules = *samples_.instances()[instance].rules;
    const model::State& start = samples_.point(samples_.instances()[instance].starts.front()).state;
    search::GraphRequest request;
    request.roots = roots(rules, start, anchor);
    if (request.roots.empty() && anchor != Anchor::starts) return true;
    request.limits.states = 4 * request.roots.size() + (3000 << (2 * size_)) / instances_.size() + 200;
    request.limits.weight = (uint64_t{2} << (20 + size_)) / instances_.size() + 100000;
    const auto graph = search::build_graph(model::instantiate(spec_, rules.instance().parameters), request,
                                           samples_.limits().deadline);
    samples_.limits().deadline.enforce();
    const search::SolvedGame game(graph);
    for (search::Node node = 0; node < graph.size(); ++node) {
      const std::optional<model::Outcome> outcome = game.outcome(node);
      if (!outcome) continue;
      if (*outcome == model::Outcome::draw) return false;
      const model::State state = graph.state(node);
      add_row(table, rules, {&state, nullptr, &start}, *outcome == model::Outcome::loss);
    }
    return true;
  }

  const Samples& samples_;
  model::SpecPtr spec_;
  size_t size_;
  std::vector<size_t> instances_;
};

// What matters in games on many heaps, or on a row of coins.
Terms heap_summaries(const model::Spec& spec) {
  Terms terms;
  for (size_t variable = 0; variable < spec.variables.size(); ++variable) {
    if (!has_cells(spec.variables[variable])) continue;
    const Cells cells(spec, variable);
    const Term& x = cells.cell;
    const Term i = cells.indices.size() == 1 ? cells.indices[0] : Term();
    terms.insert(terms.end(), {cells.over(Fold::xorsum, x), cells.over(Fold::count, less(1, x)),
                               cells.over(Fold::count, less(0, x)), cells.over(Fold::count, equal(x % 2, 1)),
                               cells.over(Fold::xorsum, x, equal(i % 2, 1)),
                               cells.over(Fold::xorsum, x, equal(i % 2, 0)), cells.over(Fold::sum, i * x),
                               cells.over(Fold::xorsum, i, equal(x % 2, 1)), cells.over(Fold::xorsum, i, x),
                               cells.over(Fold::xorsum, i + 1, x), cells.over(Fold::sum, i, x)});
  }
  return terms;
}

Table instance_table(const Samples& samples,
                     const std::function<std::optional<bool>(const search::StateGraph&)>& judge) {
  Table table;
  add_coordinates(table, parameter_terms(*samples.spec()), Coordinate::Kind::parameter);
  const model::SpecPtr spec = without_windows(samples.spec());
  size_t undecided = 0;
  for (size_t i = 0; i < samples.instances().size() && undecided < 6; ++i) {
    const SampledInstance& instance = samples.instances()[i];
    search::GraphRequest request;
    request.limits.states = 8000;
    request.limits.weight = 1000000;
    std::optional<bool> truth;
    survives_within(kSolvedInstance, samples.limits().deadline, [&] {
      truth = judge(search::build_graph(model::instantiate(spec, instance.rules->instance().parameters),
                                        request, samples.limits().deadline));
    });
    samples.limits().deadline.enforce();
    if (truth) add_row(table, *instance.rules, {}, *truth);
    if (!truth) ++undecided;
  }
  return pruned(std::move(table));
}

}  // namespace

std::optional<Table> losing_positions(const Samples& samples, const Terms& spoken_of, size_t size) {
  const model::Spec& spec = *samples.spec();
  Table blank;
  const Terms heaps = number_terms(samples, most_heap_cells);
  const bool by_totals = heaps.size() == number_terms(samples, 0).size();
  add_coordinates(blank, merged({heaps, by_totals ? total_terms(spec) : Terms{}}), Coordinate::Kind::heap);
  add_coordinates(blank, parameter_terms(spec), Coordinate::Kind::parameter);
  add_coordinates(blank, merged({scalar_terms(spec), spoken_of, by_totals ? heap_summaries(spec) : Terms{}}),
                  Coordinate::Kind::label);
  PositionSolver solver(samples, size);
  Table table;
  for (const Anchor anchor : {Anchor::starts, Anchor::origin, Anchor::landmark, Anchor::starts}) {
    table = blank;
    if (!solver.solve(anchor, table)) return std::nullopt;
    if (table.truth.size() >= size_t{24} << size) break;
  }
  if (table.truth.empty()) return std::nullopt;
  return in_simplest_frame(pruned(std::move(table)));
}

Table reaching_instances(const Samples& samples, const Term& goal) {
  return instance_table(samples, [&](const search::StateGraph& graph) -> std::optional<bool> {
    for (search::Node node = 0; node < graph.size(); ++node) {
      const model::State state = graph.state(node);
      const model::State start = graph.state(0);
      if (graph.table().interpreter().holds(goal.expr(), {&state, nullptr, &start})) return true;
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
