#pragma once

#include "report/html/game_graph.hpp"
#include "report/html/scene.hpp"
#include "report/storyboard.hpp"

namespace pagoda::report::html {

// The JSON for game.js, with as much of the graph as there is time to draw; empty if that is no game.
std::string game_figure(GameGraph& graph, const Focus& focus);

}  // namespace pagoda::report::html
