#include "differential/oracle.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "differential/games.hpp"
#include "model/inspect.hpp"

namespace pagoda::differential {
namespace {

using model::Form;

Truth truth(bool holds) { return holds ? Truth::yes : Truth::no; }

// Each position by its name: whether it is a start, its outcome, and the names of the next positions.
using Outline = std::map<model::Values, std::tuple<bool, model::Outcome, std::set<model::Values>>>;

template <typename NameOf>
Outline outline(const World& world, const NameOf& name_of) {
  Outline result;
  for (size_t here = 0; here < world.positions.size(); ++here) {
    auto& [is_start, outcome, next] = result[name_of(here)];
    is_start = is_start || here < world.starts;
    outcome = world.positions[here].outcome;
    for (const World::Edge& edge : world.positions[here].edges) next.insert(name_of(edge.target));
  }
  return result;
}

class Judge {
 public:
  Judge(const model::SpecPtr& spec, const model::Claim& claim, const World& world, const Deadline& deadline)
      : claim_(claim),
        world_(world),
        deadline_(deadline),
        reads_(model::reads_of(*spec, claim)),
        interpreter_(model::instantiate(spec, world.parameters), deadline) {}

  Truth run() {
    switch (claim_.form) {
      case Form::reachable: return reachable();
      case Form::exactly: return exactly();
      case Form::isomorphic: return isomorphic();
      default: break;
    }
    Truth result = world_.all_starts ? Truth::yes : Truth::unknown;
    bool any = false;
    for (size_t start = 0; start < world_.starts && result != Truth::no; ++start) {
      if (!interpreter_.holds(claim_.from, at(start, start))) continue;
      any = true;
      result = std::min(result, from(start));
    }
    return any || claim_.form != Form::line ? result : Truth::unknown;
  }

 private:
  const model::State& state(size_t position) const { return world_.positions[position].state; }
  model::Moment at(size_t position, size_t start) const { return {&state(position), nullptr, &state(start)}; }
  bool holds(size_t position, size_t start) {
    return interpreter_.holds(claim_.subject, at(position, start));
  }
  model::Number count(size_t start) {
    return interpreter_.evaluate(*claim_.count, at(start, start)).number();
  }

  // Tests each position that the start leads to, unless an earlier start has settled it.
  template <typename Test>
  Truth everywhere(size_t start, const Test& test) {
    if (reads_.start) tested_.clear();
    for (const size_t position : world_.reachable_from({start})) {
      if (tested_.insert(position).second && !test(position)) return Truth::no;
    }
    return world_.positions[start].leads_to_open ? Truth::unknown : Truth::yes;
  }

  Truth from(size_t start) {
    switch (claim_.form) {
      case Form::initially: return truth(holds(start, start));
      case Form::always:
      case Form::never:
        return everywhere(start,
                          [&](size_t here) { return holds(here, start) == (claim_.form == Form::always); });
      case Form::terminates:
      case Form::finally: return ends(start);
      case Form::line: return line(start);
      case Form::losing_iff:
      case Form::grundy:
        return everywhere(start, [&](size_t here) {
          return world_.positions[here].leads_to_open || has_claimed_value(here, start);
        });
      case Form::wins:
      case Form::never_loses:
      case Form::drawn:
        return world_.positions[start].leads_to_open ? Truth::unknown : truth(has_claimed_result(start));
      default:
        return everywhere(start, [&](size_t here) {
          // A quantity must have a value even where there is no move.
          if (claim_.form != Form::step) interpreter_.evaluate(*claim_.subject, at(here, start));
          const auto& edges = world_.positions[here].edges;
          return std::all_of(edges.begin(), edges.end(),
                             [&](const World::Edge& edge) { return holds_over(here, edge, start); });
        });
    }
  }

  bool holds_over(size_t here, const World::Edge& edge, size_t start) {
    if (claim_.form == Form::step) {
      if (claim_.after && claim_.after->move != edge.action.move) return true;
      if (claim_.after && !claim_.after->arguments.empty())
        interpreter_.bind(claim_.after->arguments, edge.action.arguments);
      return interpreter_.holds(claim_.subject, {&state(here), &state(edge.target), &state(start)});
    }
    const model::Value before = interpreter_.evaluate(*claim_.subject, at(here, start));
    const model::Value after = interpreter_.evaluate(*claim_.subject, at(edge.target, start));
    switch (claim_.form) {
      case Form::decreases: return after < before;
      case Form::increases: return after > before;
      case Form::nonincreasing: return after <= before;
      case Form::nondecreasing: return after >= before;
      default: return after == before;
    }
  }

  Truth ends(size_t start) {
    const std::optional<PlayLengths> lengths = play_lengths(world_, start);
    if (!lengths) return Truth::no;
    if (claim_.count) {
      if (count(start) < lengths->longest) return Truth::no;
      if (claim_.count_is_exact && lengths->shortest && count(start) != *lengths->shortest) return Truth::no;
    }
    return everywhere(start, [&](size_t here) {
      const World::Position& position = world_.positions[here];
      return position.open || !position.edges.empty() || holds(here, start);
    });
  }

  Truth line(size_t start) {
    model::State now = state(start);
    for (const model::MoveCall& call : claim_.line) {
      const auto next = interpreter_.play(now, interpreter_.action_of(call, {&now, nullptr, &state(start)}));
      if (!next) return Truth::no;
      now = *next;
    }
    return truth(interpreter_.holds(claim_.subject, {&now, nullptr, &state(start)}));
  }

  const Winners& winners() {
    if (winners_.empty()) winners_ = solve(world_);
    return winners_;
  }

  bool has_claimed_value(size_t here, size_t start) {
    if (claim_.form == Form::losing_iff)
      return winners()[here] && (winners()[here] != state(here).turn) == holds(here, start);
    // The claimed values are the Grundy values just when there is no cycle and each is the mex of the next.
    const auto value = [&](size_t position) {
      return interpreter_.evaluate(*claim_.subject, at(position, start));
    };
    std::set<model::Value> next;
    for (const World::Edge& edge : world_.positions[here].edges) next.insert(value(edge.target));
    int64_t least = 0;
    while (next.contains(least)) ++least;
    return value(here) == least && play_lengths(world_, here);
  }

  bool has_claimed_result(size_t start) {
    if (claim_.form == Form::drawn) return !winners()[start];
    bool achieved =
        claim_.form == Form::wins ? winners()[start] == claim_.player : winners()[start] != 1 - claim_.player;
    if (claim_.strategy || claim_.count) {
      const std::optional<int64_t> moves = moves_needed(world_, interpreter_, claim_, start);
      achieved = moves && (!claim_.count || count(start) >= *moves);
    }
    return achieved == interpreter_.holds(claim_.exactly_when, at(start, start));
  }

  Truth reachable() {
    std::optional<int64_t> nearest;
    for (size_t start = 0; start < world_.starts; ++start) {
      const std::vector<int64_t> distances = distances_from(world_, start);
      for (size_t here = 0; here < distances.size(); ++here) {
        if (distances[here] >= 0 && (!nearest || distances[here] < *nearest) && holds(here, start))
          nearest = distances[here];
      }
    }
    const bool wanted = interpreter_.holds(claim_.exactly_when);
    if (!nearest) return world_.complete() ? truth(!wanted) : Truth::unknown;
    if (!claim_.count) return truth(wanted);
    if (count(0) > *nearest) return Truth::no;
    return world_.complete() ? truth(count(0) == *nearest) : Truth::unknown;
  }

  Truth exactly() {
    if (reads_.start || reads_.turn) return Truth::unknown;
    std::set<model::State> counted;
    for (size_t here = 0; here < world_.positions.size(); ++here) {
      model::State identity = state(here);
      if (interpreter_.spec().impartial) identity.turn = 0;
      if (holds(here, 0)) counted.insert(std::move(identity));
    }
    const model::Number claimed = interpreter_.evaluate(*claim_.count).number();
    const auto found = static_cast<int64_t>(counted.size());
    if (claimed < found) return Truth::no;
    return world_.complete() && world_.starts > 0 ? truth(claimed == found) : Truth::unknown;
  }

  // Only maps to scalars, in impartial games.
  Truth isomorphic() {
    model::Values parameters(claim_.other->parameters.size());
    for (const model::Mapping& each : claim_.mappings) {
      if (!each.indices.empty()) return Truth::unknown;
      if (each.to_parameter) parameters[each.target] = interpreter_.evaluate(*each.value);
    }
    const std::optional<World> other = explore_world(claim_.other, parameters, {0, 2000, 1}, deadline_);
    if (!other) return Truth::no;
    if (!world_.complete() || !other->complete() || !claim_.other->impartial ||
        !interpreter_.spec().impartial)
      return Truth::unknown;
    const auto image = [&](size_t position) {
      model::State mapped = other->interpreter->blank_state();
      for (const model::Mapping& each : claim_.mappings) {
        if (!each.to_parameter)
          other->interpreter->write(mapped, each.target, {},
                                    interpreter_.evaluate(*each.value, at(position, 0)));
      }
      return mapped.cells;
    };
    const auto own = [](const World& world) {
      return [&world](size_t position) { return world.positions[position].state.cells; };
    };
    const Outline mapped = outline(world_, image);
    return truth(mapped == outline(*other, own(*other)) &&
                 mapped.size() == outline(world_, own(world_)).size());
  }

  const model::Claim& claim_;
  const World& world_;
  const Deadline& deadline_;
  model::Reads reads_;
  model::Interpreter interpreter_;
  std::set<size_t> tested_;
  Winners winners_;
};

}  // namespace

bool in_scope(const model::SpecPtr& spec, const model::Claim& claim, const World& world) {
  try {
    return model::Evaluator(model::partial_instance(spec, world.parameters)).holds(claim.restriction);
  } catch (const model::Fault&) {
    return true;
  }
}

Truth judge(const model::SpecPtr& spec, const model::Claim& claim, const World& world,
            const Deadline& deadline) {
  if (claim.form == Form::well_formed)
    return world.faults ? Truth::no : (world.complete() ? Truth::yes : Truth::unknown);
  if (!in_scope(spec, claim, world)) return Truth::yes;
  if (world.faults || !world.interpreter) return Truth::unknown;
  try {
    return Judge(spec, claim, world, deadline).run();
  } catch (const model::Fault&) {
    // A search for a witness may stop before it meets the fault, and an opponent may have no need to steer
    // there.
    const bool all_states_count = claim.form != Form::reachable && !claim.strategy;
    return all_states_count ? Truth::no : Truth::unknown;
  } catch (const Unsupported&) {
    return Truth::unknown;
  }
}

Truth judge(const model::SpecPtr& spec, const model::Claim& claim, const Universe& universe,
            const Deadline& deadline) {
  Truth result = universe.all_instances ? Truth::yes : Truth::unknown;
  for (auto world = universe.worlds.begin(); world != universe.worlds.end() && result != Truth::no; ++world) {
    result = std::min(result, judge(spec, claim, *world, deadline));
  }
  return result;
}

}  // namespace pagoda::differential
