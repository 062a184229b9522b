#include "report/html/figures.hpp"

#include <fmt/core.h>

#include "report/html/perfect_play.hpp"

namespace pagoda::report::html {
namespace {

constexpr size_t most_frames = 300;
constexpr size_t most_named_moves = 12;

// What a `step` claim compares on one move. Its `after` may leave the move out.
std::vector<Reading> readings_of_changes(model::Evaluator& evaluator, const model::Claim& claim,
                                         const evidence::Trace& trace, size_t step) {
  const std::optional<model::Action>& action = trace.steps[step].action;
  if (!action || (claim.after && claim.after->move != action->move)) return {};
  for (size_t i = 0; claim.after && i < claim.after->arguments.size(); ++i)
    evaluator.bind(claim.after->arguments[i], action->arguments[i]);
  const model::Moment moment{&trace.steps[step - 1].state, &trace.steps[step].state, &trace.steps[0].state};
  return mapped(changes_in(evaluator.spec(), claim),
                [&](const Quantity& change) { return measure(evaluator, change, moment); });
}

// "won in 3 plies. Winning moves: take(k = 1)".
std::string note_on(const model::Spec& spec, const evidence::SolvedPosition& position) {
  const std::vector<model::Action>& good = position.value ? position.best_moves : position.winning_moves;
  Lines moves;
  for (size_t i = 0; i < std::min(good.size(), most_named_moves); ++i)
    moves.push_back(with_argument_names(spec, good[i]));
  if (good.size() > moves.size()) moves.push_back(fmt::format("{} more", good.size() - moves.size()));
  const std::string worth = worth_of(position) + (position.distance == 0 ? ", and the game is over." : ".");
  if (moves.empty())
    return position.outcome && position.distance != 0 && position.outcome != model::Outcome::win
               ? worth + " No move wins."
               : worth;
  return fmt::format("{} {} move{}: {}.", worth, position.value ? "Best" : "Winning",
                     good.size() > 1 ? "s" : "", listed(moves));
}

// None if it does not end, or leaves the positions whose values are known.
std::optional<evidence::Trace> play_for_payoff(const model::InstancePtr& instance,
                                               std::map<State, const evidence::SolvedPosition*> unvisited,
                                               const evidence::SolvedPosition& start) {
  evidence::Trace play{instance->parameters, {{std::nullopt, start.state}}};
  model::Interpreter interpreter(instance);
  for (;;) {
    const auto here = unvisited.extract(play.steps.back().state);
    if (!here || !here.mapped()->value) return std::nullopt;
    const std::vector<model::Action>& best = here.mapped()->best_moves;
    if (best.empty()) return play;
    play.steps.push_back({best.front(), interpreter.play(here.key(), best.front()).value()});
  }
}

}  // namespace

State identity_of(const model::Spec& spec, State state) {
  if (spec.impartial || !spec.players) state.turn = 0;
  return state;
}

std::optional<evidence::Trace> best_play(const model::InstancePtr& instance,
                                         const evidence::Solution& solution) {
  std::map<State, const evidence::SolvedPosition*> solved;
  for (const auto& position : solution.positions)
    solved[identity_of(*instance->spec, position.state)] = &position;
  const evidence::SolvedPosition* here = &solution.positions[0];
  if (instance->spec->payoff) return play_for_payoff(instance, std::move(solved), *here);
  if (!here->distance || here->outcome == model::Outcome::draw) return std::nullopt;
  evidence::Trace play{instance->parameters, {{std::nullopt, here->state}}};
  model::Interpreter interpreter(instance);
  const auto follow_if_best = [&](const model::Action& action, State&& next) {
    const auto there = solved.find(identity_of(*instance->spec, next));
    const bool moves_again = next.turn == play.steps.back().state.turn;
    if (there == solved.end() || (there->second->outcome == here->outcome) != moves_again ||
        there->second->distance != *here->distance - 1)
      return true;
    here = there->second;
    play.steps.push_back({action, std::move(next)});
    return false;
  };
  try {
    while (*here->distance > 0) {
      if (interpreter.for_each_move(State(play.steps.back().state), follow_if_best) !=
          model::Coverage::stopped)
        return std::nullopt;
    }
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  return play;
}

Walk walk_from_starts(const model::InstancePtr& instance, size_t most_states) {
  Walk walk;
  model::Interpreter interpreter(instance, illustration_limit());
  std::map<State, size_t> numbers;
  const auto number_of = [&](State state) {
    state = identity_of(*instance->spec, std::move(state));
    const auto [place, is_new] = numbers.emplace(state, walk.states.size());
    if (is_new) walk.states.push_back(std::move(state));
    return place->second;
  };
  try {
    interpreter.for_each_start([&](const State& start) { return number_of(start) < most_states; });
    walk.starts = walk.states.size();
    for (size_t from = 0; from < walk.states.size() && walk.states.size() <= most_states; ++from) {
      interpreter.for_each_move(State(walk.states[from]), [&](const model::Action& action, State&& next) {
        if (interpreter.within_windows(next))
          walk.arrows.push_back({from, number_of(std::move(next)), action});
        return walk.states.size() <= most_states;
      });
    }
    walk.complete = walk.states.size() <= most_states;
  } catch (const std::runtime_error&) {
    // It stays incomplete.
  }
  return walk;
}

void add_details(const model::InstancePtr& instance, const model::Claim& claim,
                 const std::vector<evidence::SolvedPosition*>& positions) try {
  const std::vector<State> states = mapped(positions, &evidence::SolvedPosition::state);
  const PerfectPlay perfect(instance, states, PerfectPlay::Aim::win, illustration_limit());
  model::Interpreter interpreter(instance, illustration_limit());
  for (evidence::SolvedPosition* position : positions) {
    const State& state = position->state;
    const std::optional<evidence::SolvedPosition> solved = perfect.at(state);
    if (solved && solved->outcome == position->outcome) position->distance = solved->distance;
    std::vector<model::Action> winning;
    if (solved && position->distance) {
      winning = solved->winning_moves;
    } else if (position->outcome == model::Outcome::win) {
      interpreter.for_each_move(state, [&](const model::Action& action, State&& next) {
        if (interpreter.holds(claim.subject, {&next, nullptr, &state}) == (next.turn != state.turn))
          winning.push_back(action);
        return true;
      });
    }
    position->winning_moves = std::move(winning);
  }
} catch (const std::runtime_error&) {
  // The other positions have just their sign.
}

std::string trace_figure(const model::SpecPtr& spec, const evidence::Trace& trace, const Focus& focus) {
  Storyboard story = storyboard_of(spec, trace, focus.quantities, most_frames);
  const model::InstancePtr instance = instance_if_sound(spec, trace.parameters);
  if (story.frames.empty() || !instance) return "";
  const bool is_whole = story.frames.size() == trace.steps.size();
  std::vector<Passing> moves;
  for (size_t step = 1; is_whole && step < trace.steps.size(); ++step)
    moves.push_back({&trace.steps[step - 1].state, &*trace.steps[step].action, &trace.steps[step].state});
  Scene scene(instance, story.boards,
              mapped(story.frames, [&](const Frame& frame) { return &trace.steps[frame.step].state; }), moves,
              focus);
  model::Evaluator evaluator(instance, illustration_limit());
  Json frames = Json::array();
  for (Frame& frame : story.frames) {
    const evidence::Step& step = trace.steps[frame.step];
    if (focus.claim) {
      const std::vector<Reading> changes = readings_of_changes(evaluator, *focus.claim, trace, frame.step);
      frame.picture.quantities.insert(frame.picture.quantities.begin(), changes.begin(), changes.end());
    }
    scene.add(std::move(frame.picture), step.state);
    frames.push_back({{"step", frame.step},
                      {"move", step.action ? with_argument_names(*spec, *step.action) : frame.move},
                      {"mover", frame.mover}});
  }
  if (trace.attempted)
    story.ending = fmt::format("Then {} is tried.", with_argument_names(*spec, *trace.attempted));
  return compact({{"scene", scene.json()}, {"steps", std::move(frames)}, {"ending", story.ending}});
}

std::string weights_figure(const Grid& grid) { return compact(grid_json(grid)); }

std::string signs_figure(const model::Spec& spec, const SignTable& table) {
  std::string signs;
  Json notes = Json::array();
  for (const evidence::SolvedPosition* entry : table.entries) {
    signs += entry ? sign_of(*entry) : ' ';
    notes.push_back(entry ? note_on(spec, *entry) : "");
  }
  return compact({{"x", table.x_name},
                  {"y", table.y_name},
                  {"columns", table.columns},
                  {"rows", table.rows},
                  {"signs", signs},
                  {"notes", std::move(notes)}});
}

std::string graph_figure(const model::InstancePtr& instance, const Walk& walk,
                         const evidence::Solution* solution) {
  const model::Spec& spec = *instance->spec;
  const std::vector<const model::State*> states =
      mapped(walk.states, [](const model::State& state) { return &state; });
  Artist artist(instance, states, {});
  Json nodes = Json::array();
  for (const model::State& state : walk.states) {
    std::string sign;
    for (size_t i = 0; solution && i < solution->positions.size(); ++i) {
      if (identity_of(spec, solution->positions[i].state) == state) {
        sign = sign_of(solution->positions[i]);
      }
    }
    const Picture picture = artist.draw(state, nullptr);
    nodes.push_back({{"grids", mapped(picture.grids, grid_json)},
                     {"names", mapped(picture.variables, &Reading::name)},
                     {"values", mapped(picture.variables, &Reading::text)},
                     {"label", one_line(picture)},
                     {"turn", spec.impartial ? "" : player_name(spec, state.turn)},
                     {"sign", sign}});
  }
  Json arrows = Json::array();
  for (const Walk::Arrow& arrow : walk.arrows) {
    arrows.push_back(
        {{"from", arrow.from}, {"to", arrow.to}, {"move", with_argument_names(spec, arrow.action)}});
  }
  return compact({{"nodes", std::move(nodes)}, {"starts", walk.starts}, {"arrows", std::move(arrows)}});
}

std::string tiling_figure(const Tiled& tiled) {
  const bool is_tiled = tiled.answer.kind == tile::Answer::Kind::tiled;
  const bool has_marks = !is_tiled || !tiled.answer.open.empty() || !tiled.kept_open.empty();
  return compact({{"tiles", is_tiled ? Json(tile_numbers(tiled)) : Json::array()},
                  {"marks", has_marks ? Json(marked_board(tiled)) : Json::array()}});
}

}  // namespace pagoda::report::html
