#include "differential/world.hpp"

#include <algorithm>
#include <map>

namespace pagoda::differential {
namespace {

// Squaring in a loop soon outgrows any budget.
bool is_huge(const model::Value& value) {
  if (value.is_collection())
    return value.items().size() > 12 || std::any_of(value.items().begin(), value.items().end(), is_huge);
  const model::Number& number = value.number();
  if (!number.is_small() && number.is_rational() && !number.rational().get_den().fits_slong_p()) return true;
  return model::abs(number) > 3000;
}

void expand_all(World& world, const Effort& effort) {
  model::Interpreter& interpreter = *world.interpreter;
  const model::Reach reach{effort.widening, true};
  std::map<model::State, size_t> places;
  const auto place_of = [&](const model::State& state) {
    const auto [entry, fresh] = places.try_emplace(state, places.size());
    if (fresh) world.positions.push_back({state, {}});
    return entry->second;
  };
  world.all_starts = interpreter.for_each_start(
                         [&](const model::State& state) {
                           world.starts = place_of(state) + 1;
                           return 2 * places.size() < effort.positions;
                         },
                         reach) == model::Coverage::all;
  for (size_t next = 0; next < std::min(effort.positions, world.positions.size()); ++next) {
    const model::State state = world.positions[next].state;
    if (std::any_of(state.cells.begin(), state.cells.end(), is_huge)) continue;
    std::vector<World::Edge> edges;
    const model::Coverage coverage = interpreter.for_each_move(
        state,
        [&](const model::Action& action, model::State&& after) {
          edges.push_back({action, place_of(after)});
          return edges.size() < 100 && places.size() < 3 * effort.positions;
        },
        reach);
    World::Position& position = world.positions[next];
    position.edges = std::move(edges);
    if (coverage != model::Coverage::all) continue;
    if (position.edges.empty() && interpreter.spec().players) {
      const std::optional<model::Outcome> declared = interpreter.declared_outcome(state);
      position.outcome = declared ? *declared : interpreter.stuck_outcome(state);
    }
    position.open = false;
  }
}

void mark_what_leads_to_open(World& world) {
  for (World::Position& position : world.positions) position.leads_to_open = position.open;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto position = world.positions.rbegin(); position != world.positions.rend(); ++position) {
      for (const World::Edge& edge : position->edges) {
        if (!position->leads_to_open && world.positions[edge.target].leads_to_open)
          changed = position->leads_to_open = true;
      }
    }
  }
}

void add_instances(const model::SpecPtr& spec, model::Values chosen, const Effort& effort,
                   const Deadline& deadline, Universe& universe) {
  if (universe.worlds.size() >= effort.instances) {
    universe.all_instances = false;
    return;
  }
  if (chosen.size() == spec->parameters.size()) {
    if (std::optional<World> world = explore_world(spec, chosen, effort, deadline))
      universe.worlds.push_back(std::move(*world));
    return;
  }
  try {
    model::Interpreter partial(model::partial_instance(spec, chosen));
    const auto sample = partial.sample(*spec->parameters[chosen.size()].domain, {}, {effort.widening, true});
    universe.all_instances = universe.all_instances && sample.whole;
    chosen.emplace_back();
    for (size_t i = 0; i < sample.extent.size() && universe.worlds.size() <= effort.instances; ++i) {
      chosen.back() = sample.extent.at(i);
      add_instances(spec, chosen, effort, deadline, universe);
    }
  } catch (const std::runtime_error&) {
    universe.all_instances = false;
  }
}

}  // namespace

bool World::complete() const {
  return all_starts &&
         std::none_of(positions.begin(), positions.end(), [](const Position& each) { return each.open; });
}

std::vector<size_t> World::reachable_from(const std::vector<size_t>& sources) const {
  std::vector<size_t> found = sources;
  std::vector<bool> seen(positions.size());
  for (const size_t source : sources) seen[source] = true;
  for (size_t next = 0; next < found.size(); ++next) {
    for (const Edge& edge : positions[found[next]].edges) {
      if (!seen[edge.target]) found.push_back(edge.target);
      seen[edge.target] = true;
    }
  }
  return found;
}

std::optional<World> explore_world(const model::SpecPtr& spec, const model::Values& parameters,
                                   const Effort& effort, const Deadline& deadline) {
  World world;
  world.parameters = parameters;
  try {
    const model::InstancePtr instance = model::instantiate(spec, parameters);
    if (!instance) return std::nullopt;
    world.interpreter = std::make_unique<model::Interpreter>(instance, deadline);
    expand_all(world, effort);
  } catch (const model::Fault&) {
    world.faults = true;
  } catch (const Unsupported&) {
    // What was not expanded stays open.
  }
  mark_what_leads_to_open(world);
  return world;
}

Universe explore_universe(const model::SpecPtr& spec, const Effort& effort, const Deadline& deadline) {
  Universe universe;
  add_instances(spec, {}, effort, deadline, universe);
  return universe;
}

std::optional<evidence::Trace> random_play(const Universe& universe, Random& random) {
  if (universe.worlds.empty()) return std::nullopt;
  const World& world = universe.worlds[random.below(universe.worlds.size())];
  if (world.faults || world.starts == 0) return std::nullopt;
  const World::Position* here = &world.positions[random.below(world.starts)];
  evidence::Trace trace{world.parameters, {{std::nullopt, here->state}}};
  for (size_t left = random.below(3); left > 0 && !here->edges.empty(); --left) {
    const World::Edge& edge = here->edges[random.below(here->edges.size())];
    here = &world.positions[edge.target];
    trace.steps.push_back({edge.action, here->state});
  }
  return trace;
}

}  // namespace pagoda::differential
