#include "discover/plays/terrain.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_plain_cells = 6;
constexpr size_t most_mazes_with_cells = 6;
constexpr size_t most_drawn_instances = 1500;
constexpr size_t most_waypoints = 5000;
constexpr int64_t largest_waypoint = 2000;
constexpr Work kExploredMaze = 10e3;
constexpr Work kDrawnInstance = 20;

}  // namespace

std::optional<int64_t> MazeReading::at(Maze* maze, size_t node) {
  spend(0.1);
  auto& values = values_[maze];
  if (values.size() <= node) values.resize(node + 1);
  auto& known = values[node];
  if (!known) known = maze->value(term_, maze->state(node));
  return *known;
}

bool GoalDistance::falls(const Waypoint& from, size_t to) {
  for (MazeReading& part : parts_) {
    const std::optional<int64_t> before = part.at(from.maze, from.node);
    const std::optional<int64_t> after = part.at(from.maze, to);
    if (!before || !after || *after != *before) return before >= 0 && after && *after < *before;
  }
  return false;
}

Terrain::Terrain(LemmaSearch& search, const model::Claim& claim)
    : search_(search), spec_(search.samples().spec()), claim_(claim) {
  const Samples& samples = search.samples();
  is_plain_ = std::ranges::all_of(spec_->variables, [&](const model::Variable& one) {
    return !has_cells(one) || (has_fixed_shape(*spec_, one) && !samples.instances().empty() &&
                               samples.instances()[0].rules->instance().cell_count <= most_plain_cells);
  });
  size_t mazes_left = most_mazes_with_cells * std::max<size_t>(1, spec_->parameters.size());
  for (const SampledInstance& instance : samples.instances()) {
    Maze* maze = maze_of(instance.rules->instance().parameters);
    explore(maze, is_plain_ ? 6 : 40, is_plain_ ? 3 : 0);
    if (maze != nullptr && !is_plain_ && --mazes_left == 0) break;
  }
  for (const size_t point : spread(samples.reached(), is_plain_ ? 200 : 0)) {
    Maze* maze = maze_of(samples.rules(point).instance().parameters);
    if (maze != nullptr) add(maze, maze->node_of(samples.point(point).state), Waypoint::Kind::reached);
  }
}

Maze* Terrain::maze_of(const model::Values& parameters) {
  const auto [entry, is_new] = mazes_.try_emplace(parameters);
  std::unique_ptr<Maze>& maze = entry->second;
  if (is_new)
    survives([&] {
      spend(kDrawnInstance);
      const model::InstancePtr instance = model::instantiate(spec_, parameters);
      if (instance && model::Evaluator(instance).holds(restriction_of(claim_).expr()))
        maze = std::make_unique<Maze>(instance, claim_);
    });
  return maze && !maze->starts().empty() ? maze.get() : nullptr;
}

bool Terrain::add(Maze* maze, size_t node, Waypoint::Kind kind) {
  if (maze->is_goal(node) || magnitude(maze->state(node)) > largest_waypoint ||
      !known_.emplace(maze, node).second)
    return false;
  waypoints_.push_back({maze, node, kind});
  return true;
}

void Terrain::explore(Maze* maze, size_t reached, size_t strays) {
  if (maze == nullptr) return;
  for (const size_t start : maze->starts()) add(maze, start, Waypoint::Kind::start);
  const size_t enough = waypoints_.size() + reached;
  const size_t start = maze->starts()[0];
  // No way goes on past the goal.
  std::vector<size_t> nodes = {start};
  const Work end = spent() + kExploredMaze;
  for (size_t next = 0; next < nodes.size() && waypoints_.size() < enough && spent() < end; ++next) {
    if (maze->is_goal(nodes[next])) continue;
    for (const Maze::Exit& exit : maze->exits(nodes[next])) {
      if (waypoints_.size() < enough && add(maze, exit.to, Waypoint::Kind::reached)) nodes.push_back(exit.to);
    }
  }
  model::State state = maze->state(start);
  Random& random = search_.samples().random();
  for (size_t i = 0; i < strays; ++i) {
    const auto mutate = [&] { random.mutate(maze->rules(), state, random.one_in(2) ? 5 : 20); };
    if (survives(mutate)) add(maze, maze->node_of(state), Waypoint::Kind::stray);
  }
}

// A parameter is drawn from the values that it has had, or is set beside another.
void Terrain::thicken() {
  const std::vector<SampledInstance>& sampled = search_.samples().instances();
  Random& random = search_.samples().random();
  for (size_t draw = 0; draw < most_drawn_instances && waypoints_.size() < most_waypoints; ++draw) {
    model::Values parameters;
    for (size_t i = 0; i < spec_->parameters.size(); ++i) {
      const size_t among = random.one_in(2) ? sampled.size() : 1 + sampled.size() / 8;
      parameters.push_back(sampled[random.below(among)].rules->instance().parameters[i]);
      const size_t other = random.below(i + 1);
      if (parameter(*spec_, i).is_int() && parameter(*spec_, other).is_int() && random.one_in(2))
        parameters[i] = parameters[other].number() + random.between(-2, 2);
    }
    explore(maze_of(parameters), 0, 3);
  }
}

bool Terrain::learn_from(const evidence::Finding& finding) {
  std::vector<std::optional<evidence::Trace>> traces = mapped(finding.notes, &evidence::Note::trace);
  traces.push_back(finding.trace);
  bool has_learnt = false;
  for (const std::optional<evidence::Trace>& trace : traces) {
    Maze* maze = trace && !trace->steps.empty() ? maze_of(trace->parameters) : nullptr;
    if (maze == nullptr) continue;
    for (const evidence::Step& step : spread(trace->steps, 20))
      has_learnt |= add(maze, maze->node_of(step.state), Waypoint::Kind::stray);
  }
  return has_learnt;
}

Decisions Terrain::decisions(const Terms& conditions) const {
  const auto column = [&](const Term& term) {
    return mapped(waypoints_, [&](const Waypoint& waypoint) {
      return waypoint.maze->value(term, waypoint.maze->state(waypoint.node)).value_or(0);
    });
  };
  const Samples& samples = search_.samples();
  Terms numbers = merged({plain_terms(samples, most_plain_cells), parameter_terms(*spec_)});
  std::erase_if(numbers, std::not_fn(&Term::is_int));
  const std::vector<Tuple> values = mapped(numbers, column);
  Decisions decisions;
  const int64_t largest = samples.numerals().empty() ? 0 : samples.numerals().back();
  decisions.add_orders(numbers, values, std::clamp<int64_t>(2 * largest, 8, 40));
  for (const Term& condition : merged({search_.subterms().conditions, conditions})) {
    Marks holds;
    for (const int64_t value : column(condition)) holds.push_back(value == 1);
    decisions.add_truth(condition, holds);
    decisions.add_truth(negation(condition), ~holds);
  }
  Tuple moduli = {2, 3};
  for (const int64_t numeral : samples.numerals()) {
    if (numeral > 3 && numeral <= 12) moduli.push_back(numeral);
  }
  for (const int64_t modulus : moduli) {
    for (size_t i = 0; i < numbers.size(); ++i) {
      decisions.add_residues(numbers[i], values[i], modulus);
      for (size_t j = 0; j < i; ++j)
        decisions.add_residues(numbers[j] - numbers[i], combined(1, values[j], -1, values[i]), modulus);
    }
  }
  return decisions;
}

}  // namespace pagoda::discover
