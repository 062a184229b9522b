#include "report/html/figures.hpp"

#include <algorithm>

#include "model/describe.hpp"
#include "report/json.hpp"

namespace pagoda::report::html {
namespace {

std::string compact(const Json& json) {
  std::string text = document(json, -1);
  text.pop_back();
  return text;
}

Json number_json(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

Json grid_json(const Grid& grid, bool with_numbers) {
  Json texts = Json::array();
  Json changed = Json::array();
  Json numbers = Json::array();
  for (size_t i = 0; i < grid.squares.size(); ++i) {
    texts.push_back(grid.squares[i].text);
    if (grid.squares[i].changed) changed.push_back(i);
    if (with_numbers) numbers.push_back(number_json(grid.squares[i].number));
  }
  return {{"name", grid.name}, {"columns", grid.columns}, {"rows", grid.rows}, {"partial", grid.partial},
          {"squares", texts},  {"changed", changed},      {"numbers", numbers}};
}

Json readings_json(const std::vector<Reading>& readings) {
  Json list = Json::array();
  for (const Reading& reading : readings) {
    list.push_back({{"name", reading.name},
                    {"text", reading.text},
                    {"changed", reading.changed},
                    {"number", number_json(reading.number)}});
  }
  return list;
}

Json picture_json(const Picture& picture) {
  Json grids = Json::array();
  for (const Grid& grid : picture.grids) grids.push_back(grid_json(grid, false));
  return {{"grids", std::move(grids)},
          {"variables", readings_json(picture.variables)},
          {"quantities", readings_json(picture.quantities)}};
}

}  // namespace

std::string trace_figure(const Storyboard& story) {
  if (story.frames.empty()) return "";
  Json frames = Json::array();
  for (const Frame& frame : story.frames) {
    frames.push_back({{"step", frame.step},
                      {"move", frame.move},
                      {"mover", frame.mover},
                      {"picture", picture_json(frame.picture)}});
  }
  return compact({{"frames", std::move(frames)}, {"ending", story.ending}});
}

std::string weights_figure(const Grid& grid) { return compact(grid_json(grid, true)); }

std::string signs_figure(const model::Spec& spec, const SignTable& table) {
  std::string signs;
  Json notes = Json::array();
  for (const evidence::SolvedPosition* entry : table.entries) {
    signs += entry ? sign_of(*entry) : ' ';
    notes.push_back(entry ? solved_sentence(spec, *entry) : "");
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
  std::vector<const model::State*> states;
  states.reserve(walk.states.size());
  for (const model::State& state : walk.states) states.push_back(&state);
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
    nodes.push_back({{"picture", picture_json(picture)},
                     {"label", one_line(picture)},
                     {"turn", spec.impartial ? "" : player_name(spec, state.turn)},
                     {"sign", sign}});
  }
  Json arrows = Json::array();
  for (const Walk::Arrow& arrow : walk.arrows) {
    arrows.push_back({{"from", arrow.from}, {"to", arrow.to}, {"move", model::describe(spec, arrow.action)}});
  }
  return compact({{"nodes", std::move(nodes)}, {"starts", walk.starts}, {"arrows", std::move(arrows)}});
}

std::string tiling_figure(const Tiled& tiled) {
  if (tiled.answer.kind != tile::Answer::Kind::tiled) {
    return compact({{"tiles", Json::array()}, {"marks", marked_board(tiled)}});
  }
  return compact({{"tiles", tile_numbers(tiled)}, {"marks", Json::array()}});
}

}  // namespace pagoda::report::html
