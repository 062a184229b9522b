#pragma once

#include <optional>
#include <string>

#include "evidence/results.hpp"
#include "report/html/scene.hpp"
#include "report/sign_table.hpp"
#include "report/storyboard.hpp"
#include "report/tiling.hpp"

// The JSON from which the page's script draws each kind of figure; drawing.js has the types.
namespace pagoda::report::html {

// The parts of an instance's state graph that a page draws.

// From the first start, the winner hurrying and the loser delaying. None unless that start is won or lost and
// the solution lists the positions on the way.
std::optional<evidence::Trace> best_play(const model::InstancePtr& instance,
                                         const evidence::Solution& solution);

// The state without what is no part of its identity.
model::State identity_of(const model::Spec& spec, model::State state);

// The first states that a breadth-first walk within the windows meets, with the moves between them.
struct Walk {
  struct Arrow {
    size_t from = 0;
    size_t to = 0;
    model::Action action;
  };
  std::vector<model::State> states;  // the starts first
  size_t starts = 0;
  std::vector<Arrow> arrows;
  bool complete = false;  // there is no other state within the windows
};
Walk walk_from_starts(const model::InstancePtr& instance, size_t most_states);

// Gives positions that a `losing iff` has judged their winning moves and, where they can be solved,
// distances.
void add_details(const model::InstancePtr& instance, const model::Claim& claim,
                 const std::vector<evidence::SolvedPosition*>& positions);

// Empty if there is nothing to draw.
std::string trace_figure(const model::SpecPtr& spec, const evidence::Trace& trace, const Focus& focus);
std::string weights_figure(const Grid& grid);
std::string signs_figure(const model::Spec& spec, const SignTable& table);
// `solution` may be null.
std::string graph_figure(const model::InstancePtr& instance, const Walk& walk,
                         const evidence::Solution* solution);
std::string tiling_figure(const Tiled& tiled);

}  // namespace pagoda::report::html
