#pragma once

#include "evidence/finding.hpp"
#include "model/describe.hpp"
#include "report/picture.hpp"
#include "report/text.hpp"

namespace pagoda::report {

struct Frame {
  size_t step = 0;    // 0 is the start
  std::string move;   // that led here; at step 0, whether that is a start
  std::string mover;  // empty in a puzzle
  Picture picture;
};

// A trace as a series of pictures.
struct Storyboard {
  std::string parameters;
  std::vector<Frame> frames;  // of a long trace, the first few and the last
  std::string ending;         // the loop, the move that fails, or how the game ended
  std::vector<DrawnBoard> boards;
};

Storyboard storyboard_of(const model::SpecPtr& spec, const evidence::Trace& trace, Quantities quantities,
                         size_t most_frames);

// What the play has cost by each of its steps; empty if no move states a cost.
std::vector<Reading> costs_so_far(const model::InstancePtr& instance,
                                  const std::vector<evidence::Step>& steps);

// Null where `instantiate` has none to give.
model::InstancePtr instance_if_sound(const model::SpecPtr& spec, const model::Values& parameters);
using model::player_name;
// How the game has ended, in a sentence; empty if it has not, or if that cannot be told.
std::string game_over(model::Interpreter& interpreter, const model::State& state);

// picture_text.cpp: pictures and traces for a terminal. What has just changed stands in [brackets].

Lines grid_lines(const Grid& grid, const Style& style);
// All that there is to see of one position.
Lines picture_lines(const Picture& picture, const Style& style);
Lines trace_lines(const model::SpecPtr& spec, const evidence::Trace& trace, const Quantities& quantities,
                  const Style& style);

}  // namespace pagoda::report
