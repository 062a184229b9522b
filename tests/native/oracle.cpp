#include "native/oracle.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "native/digest.hpp"

namespace pagoda::native::oracle {
namespace {

model::State identity(const Game& game, model::State state) {
  if (game.instance->spec->impartial && !game.track_turn) state.turn = 0;
  return state;
}

class PlainSearch {
 public:
  explicit PlainSearch(const Request& request)
      : request_(request), game_(request.game), interpreter_(game_.instance) {}

  Survey run() {
    survey_.sightings.resize(request_.watches.size());
    survey_.moves_played.resize(interpreter_.spec().moves.size());
    const auto start = [&](const model::State& state) { return add({std::nullopt, state}, std::nullopt); };
    survey_.all_starts = interpreter_.for_each_start(start, game_.reach, game_.from) == model::Coverage::all;
    for (size_t first = 0, depth = 0; survey_.end == Survey::End::exhausted; ++depth) {
      const size_t last = nodes_.size();
      if (!admit(first, last)) break;
      if (request_.depth == depth) survey_.end = Survey::End::depth;
      const Survey before = survey_;
      for (; first < last && survey_.end == Survey::End::exhausted; ++first) expand(first, before);
    }
    if (request_.digest) survey_.digest = digest_.text();
    return survey_;
  }

 private:
  struct Visit {
    evidence::Step step;
    std::optional<size_t> parent;
    bool inside = true;
  };

  bool add(const evidence::Step& step, std::optional<size_t> parent) {
    if (seen_.insert(identity(game_, step.state)).second)
      nodes_.push_back({step, parent, interpreter_.within_windows(step.state, game_.reach)});
    return true;
  }

  evidence::Trace trace_to(size_t node) const {
    evidence::Trace trace = {game_.instance->parameters, {}};
    for (std::optional<size_t> at = node; at; at = nodes_[*at].parent)
      trace.steps.insert(trace.steps.begin(), nodes_[*at].step);
    return trace;
  }

  bool matches(size_t index, size_t node, const evidence::Step* move) {
    const Watch& watch = request_.watches[index];
    if (watch.on_moves != (move != nullptr) || (watch.after && watch.after->move != move->action->move))
      return false;
    if (watch.after) interpreter_.bind(watch.after->arguments, move->action->arguments);
    std::optional<bool> result;
    try {
      result = interpreter_.holds(watch.condition, {&nodes_[node].step.state, move ? &move->state : nullptr,
                                                    &nodes_[0].step.state}) != watch.negated;
    } catch (const model::Fault&) {
      result.reset();
    }
    Sighting& sighting = survey_.sightings[index];
    if (auto& play = result ? sighting.trace : sighting.fault; result != false && !play) {
      play = trace_to(node);
      if (move) play->steps.push_back(*move);
    }
    return result == true;
  }

  bool admit(size_t first, size_t last) {
    uint64_t count = 0;
    for (size_t node = first; node < last; ++node) {
      ++(nodes_[node].inside ? count : survey_.cut_off);
      if (nodes_[node].inside) digest_.add(identity(game_, nodes_[node].step.state));
      for (size_t watch = 0; watch < request_.watches.size(); ++watch) {
        if (matches(watch, node, nullptr))
          ++(nodes_[node].inside ? survey_.sightings[watch].states : survey_.sightings[watch].cut_off);
      }
    }
    survey_.states += count;
    if (count > 0) survey_.by_depth.push_back(count);
    return count > 0;
  }

  void expand(size_t node, const Survey& before) {
    if (!nodes_[node].inside) return;
    const model::State state = nodes_[node].step.state;
    std::set<size_t> matched;
    bool moved = false;
    const auto visit = [&](const model::Action& action, const model::State& next) {
      const evidence::Step step = {action, next};
      survey_.moves_played[action.move] = moved = true;
      for (size_t watch = 0; watch < request_.watches.size(); ++watch) {
        if (matches(watch, node, &step)) matched.insert(watch);
      }
      return add(step, node);
    };
    try {
      const bool whole = interpreter_.for_each_move(state, visit, game_.reach) == model::Coverage::all;
      if (whole && !moved && !interpreter_.declared_outcome(state)) interpreter_.stuck_outcome(state);
      survey_.all_moves = survey_.all_moves && whole;
      for (const size_t watch : matched) ++survey_.sightings[watch].states;
    } catch (const model::Fault&) {
      survey_ = before;
      survey_.end = Survey::End::fault;
      survey_.fault = trace_to(node);
    }
  }

  const Request& request_;
  const Game& game_;
  model::Interpreter interpreter_;
  std::set<model::State> seen_;
  std::vector<Visit> nodes_;
  StateDigest digest_;
  Survey survey_;
};

struct Vertex {
  std::vector<size_t> next;
  bool unsure = false;  // it is cut off, or has moves outside the windows
  std::optional<Worth> worth;
  Solved::Detail detail;
};

// Round k labels the positions that are k plies from the end.
void label_by_rounds(std::vector<Vertex>& graph) {
  for (uint64_t round = 1, changes = 1; std::exchange(changes, 0) > 0; ++round) {
    for (Vertex& vertex : graph) {
      const auto is = [&](Worth worth) {
        return [&graph, worth, round](size_t next) {
          return graph[next].worth == worth && graph[next].detail.distance < round;
        };
      };
      if (vertex.worth) continue;
      if (!vertex.unsure && std::all_of(vertex.next.begin(), vertex.next.end(), is(Worth::won)))
        vertex.worth = Worth::lost;
      if (std::any_of(vertex.next.begin(), vertex.next.end(), is(Worth::lost))) vertex.worth = Worth::won;
      if (!vertex.worth) continue;
      vertex.detail.distance = round;
      ++changes;
    }
  }
}

void find_hidden_and_grundy(std::vector<Vertex>& graph) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (Vertex& vertex : graph) {
      std::set<std::optional<uint64_t>> values;
      bool unsure = vertex.unsure;
      for (const size_t next : vertex.next) {
        values.insert(graph[next].detail.grundy);
        unsure = unsure || graph[next].worth == Worth::hidden;
      }
      if (!vertex.worth && unsure) {
        vertex.worth = Worth::hidden;
        changed = true;
      }
      if (vertex.detail.grundy || vertex.unsure || values.contains(std::nullopt)) continue;
      for (vertex.detail.grundy = 0; values.contains(vertex.detail.grundy);) ++*vertex.detail.grundy;
      changed = true;
    }
  }
}

std::string describe(const model::Value& value) {
  if (!value.is_collection()) return value.number().text();
  std::string text = "[";
  for (const model::Value& item : value.items()) text += " " + describe(item);
  return text + "]";
}

std::string describe(const std::optional<evidence::Trace>& trace) {
  if (!trace) return "none";
  std::string text;
  for (const evidence::Step& step : trace->steps) {
    if (step.action) text += fmt::format(" m{}", step.action->move);
    for (const model::Value& value : step.action ? step.action->arguments : step.state.cells)
      text += "," + describe(value);
  }
  return text;
}

}  // namespace

Game game_of(const model::SpecPtr& spec) {
  model::Values values;
  for (const model::Parameter& parameter : spec->parameters) {
    const model::Extent extent =
        model::Interpreter(model::partial_instance(spec, values)).sample(*parameter.domain, {}).extent;
    values.push_back(extent.at(extent.size() - 1));
  }
  return {model::instantiate(spec, values)};
}

std::vector<Watch> watches_of(const model::Spec& spec) {
  using model::Form;
  std::vector<Watch> watches;
  for (const model::Claim& claim : spec.claims) {
    if (!std::set{Form::always, Form::never, Form::reachable, Form::step}.contains(claim.form)) continue;
    watches.push_back({claim.subject, claim.form == Form::always || claim.form == Form::step,
                       claim.form == Form::step, claim.after, false, false});
  }
  return watches;
}

Survey explore(const Request& request) { return PlainSearch(request).run(); }

std::map<model::State, Position> solve(const Game& game) {
  model::Interpreter interpreter(game.instance);
  std::map<model::State, size_t> numbers;
  std::vector<model::State> states;
  const auto number = [&](const model::State& state) {
    const auto [at, added] = numbers.emplace(identity(game, state), states.size());
    if (added) states.push_back(at->first);
    return at->second;
  };
  interpreter.for_each_start([&](const model::State& state) { return number(state) < states.size(); });
  std::vector<Vertex> graph;
  while (graph.size() < states.size()) {
    const model::State state = states[graph.size()];
    Vertex& vertex = graph.emplace_back();
    const auto link = [&](const model::Action&, const model::State& next) {
      vertex.next.push_back(number(next));
      return true;
    };
    vertex.unsure =
        !interpreter.within_windows(state) || interpreter.for_each_move(state, link) != model::Coverage::all;
    if (vertex.unsure || !vertex.next.empty()) continue;
    const std::optional<model::Outcome> declared = interpreter.declared_outcome(state);
    vertex.worth = static_cast<Worth>(declared ? *declared : interpreter.stuck_outcome(state));
    if (vertex.worth != Worth::drawn) vertex.detail.distance = 0;
  }
  label_by_rounds(graph);
  find_hidden_and_grundy(graph);
  std::map<model::State, Position> positions;
  for (const auto& [state, at] : numbers) {
    if (interpreter.within_windows(state))
      positions[state] = {graph[at].worth.value_or(Worth::drawn), graph[at].detail};
  }
  return positions;
}

std::string describe(const Survey& survey) {
  std::string text =
      fmt::format("end {}, {} states, {} cut off, all starts {}, all moves {}, digest {}, fault{}\nby depth",
                  static_cast<int>(survey.end), survey.states, survey.cut_off, survey.all_starts,
                  survey.all_moves, survey.digest, describe(survey.fault));
  for (const uint64_t count : survey.by_depth) text += fmt::format(" {}", count);
  text += "\nplayed ";
  for (const bool played : survey.moves_played) text += survey.fault ? '?' : played ? '1' : '0';
  for (const Sighting& sighting : survey.sightings) {
    text += fmt::format("\nsighted {} + {}, match{}, fault{}", sighting.states, sighting.cut_off,
                        describe(sighting.trace), describe(sighting.fault));
  }
  return text;
}

}  // namespace pagoda::native::oracle
