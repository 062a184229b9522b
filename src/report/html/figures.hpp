#pragma once

#include <string>

#include "report/html/walks.hpp"
#include "report/sign_table.hpp"
#include "report/storyboard.hpp"
#include "report/tiling.hpp"

// The JSON from which the page's script draws each kind of figure; drawing.js has the types.
namespace pagoda::report::html {

// Empty if there is nothing to draw.
std::string trace_figure(const Storyboard& story);
std::string weights_figure(const Grid& grid);
std::string signs_figure(const model::Spec& spec, const SignTable& table);
// `solution` may be null.
std::string graph_figure(const model::InstancePtr& instance, const Walk& walk,
                         const evidence::Solution* solution);
std::string tiling_figure(const Tiled& tiled);

}  // namespace pagoda::report::html
