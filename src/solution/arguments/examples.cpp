// Plays and boards to look at.
#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "report/sample.hpp"
#include "report/storyboard.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_frames_shown = 80;
constexpr size_t most_boards_shown = 13;
constexpr size_t moves_of_an_example = 8;
constexpr size_t moves_on_boards = 2;  // and one more in a game, so that each player replies

Text readings_of(const std::vector<report::Reading>& readings) {
  return joined(
      mapped(readings, [](const report::Reading& each) { return Text(each.name + " = " + each.text); }),
      ", ");
}

// Labels as in "6 to 12, 25 and 27".
Text stretches_of(const std::vector<std::string>& labels) {
  const auto follows = [&](size_t i) {
    const auto earlier = Number::parse(labels[i - 1]);
    return earlier && Number::parse(labels[i]) == *earlier + 1;
  };
  Texts stretches;
  for (size_t first = 0, end = 1; first < labels.size(); first = end++) {
    while (end < labels.size() && follows(end)) ++end;
    stretches.emplace_back(labels[first] + (end - first > 1 ? " to " + labels[end - 1] : ""));
  }
  return listed(stretches);
}

// The states of a play do not hold what a strategy remembers, which follows the game's own variables.
model::SpecPtr without_memory(const model::SpecPtr& spec) {
  for (const model::Strategy& strategy : spec->strategies) {
    const size_t notes = strategy.memory.size();
    if (notes == 0 || notes > spec->variables.size() ||
        spec->variables.back().domain != strategy.memory.back().domain ||
        spec->variables.back().name != strategy.memory.back().name)
      continue;
    const auto game = std::make_shared<model::Spec>(*spec);
    game->variables.resize(game->variables.size() - notes);
    return game;
  }
  return spec;
}

}  // namespace

Blocks play_shown(const Pen& pen, const evidence::Trace& play, const Exprs& watched) {
  if (play.steps.empty()) return {};
  const model::SpecPtr game = without_memory(pen.algebra().shared_spec());
  Exprs shown = watched;
  std::erase_if(shown, [&](const ExprPtr& each) {
    const std::set<size_t> read = model::reads_of(pen.spec(), each).variables;
    return (each->op == Op::variable && each->operands.empty()) ||
           (!read.empty() && *read.rbegin() >= game->variables.size());
  });
  report::Quantities quantities;
  for (const ExprPtr& each : shown) quantities.push_back({std::to_string(quantities.size()), each});
  const report::Storyboard story = report::storyboard_of(game, play, quantities, most_frames_shown);
  if (story.frames.empty()) return {};
  const bool has_boards = std::ranges::any_of(story.frames[0].picture.grids,
                                              [](const report::Grid& grid) { return !grid.rows.empty(); });
  std::vector<Texts> rows{{"", "move", has_boards ? "" : "position"}};
  for (const ExprPtr& each : shown) rows[0].push_back(pen.text(each));
  Block boards{.kind = Block::Kind::boards};
  for (const report::Frame& frame : story.frames) {
    const report::Picture& picture = frame.picture;
    const std::string move = (frame.mover.empty() || frame.step == 0 ? "" : frame.mover + ": ") + frame.move;
    Texts& row =
        rows.emplace_back(Texts{std::to_string(frame.step), move,
                                has_boards ? readings_of(picture.variables) : report::one_line(picture)});
    for (size_t i = 0; i < shown.size() && i < picture.quantities.size(); ++i)
      row.emplace_back(picture.quantities[i].text);
    const bool is_drawn =
        story.frames.size() <= most_boards_shown || frame.step == 0 || &frame == &story.frames.back();
    for (const report::Grid& grid : has_boards&& is_drawn ? picture.grids : std::vector<report::Grid>())
      boards.boards.push_back({(frame.step == 0 ? "start" : "after move " + std::to_string(frame.step)) +
                                   (picture.grids.size() > 1 ? ": " + grid.name : ""),
                               grid});
  }
  if (std::ranges::all_of(rows, [](const Texts& row) { return row[2].empty(); })) {
    for (Texts& row : rows) row.erase(row.begin() + 2);
  }
  Blocks blocks{table(rows)};
  if (has_boards) blocks.push_back(boards);
  for (const report::Grid& grid : story.frames[0].picture.grids) {
    if (grid.partial)
      write(blocks, "Only a part of " + (grid.name.empty() ? "the board" : grid.name) + " is shown: " +
                        (grid.rows.empty() ? "from left to right, the cells " + stretches_of(grid.columns)
                                           : "the columns " + stretches_of(grid.columns) + ", in the rows " +
                                                 stretches_of({grid.rows.rbegin(), grid.rows.rend()})) +
                        ".");
  }
  if (story.frames.size() < play.steps.size())
    write(blocks, "The moves in the middle are left out here; --json lists them.");
  write(blocks, story.ending);
  return blocks;
}

Blocks weights_shown(const Desk& desk) {
  const auto weighting = report::weighting_of(desk.results(), desk.claim());
  if (!weighting) return {};
  const std::vector<model::InstancePtr> instances = report::sample_instances(desk.results(), desk.claim());
  const std::string sizes =
      instances.empty() ? "" : report::with_parameters(desk.spec(), instances[0]->parameters);
  const bool is_residue = desk.algebra().simplified(desk.claim().subject)->op == Op::modulo;
  return {{.kind = Block::Kind::boards,
           .boards = {
               {(is_residue ? "the weights as remainders" : "the weights") + sizes, weighting->grid, true}}}};
}

Blocks example_for(const Desk& desk, const Exprs& watched) {
  std::optional<evidence::Trace> play = report::sample_play(desk.results(), desk.claim());
  if (!play) return {};
  const bool has_boards = std::ranges::any_of(
      desk.spec().variables, [](const model::Variable& each) { return each.indices.size() > 1; });
  const size_t length = has_boards ? moves_on_boards + (desk.spec().players ? 1 : 0) : moves_of_an_example;
  const bool is_cut = play->steps.size() > length + 1;
  if (is_cut) play->steps.resize(length + 1);
  const bool follows = desk.claim().strategy || desk.claim().hints.strategy;
  Blocks blocks{paragraph((is_cut ? "Here is the beginning of one play" : "Here is one play") +
                              report::with_parameters(desk.spec(), play->parameters) +
                              (follows ? ", by the strategy." : "."),
                          "Example.")};
  append(blocks, play_shown(desk, *play, watched));
  return blocks;
}

}  // namespace pagoda::solution
