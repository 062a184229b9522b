#pragma once

#include <map>

#include "report/html/tokens.hpp"
#include "report/json.hpp"

namespace pagoda::report::html {

// What a figure is to bring out.
struct Focus {
  Quantities quantities;
  const model::Claim* claim = nullptr;
  std::vector<const model::Claim*> colourings = {};  // the first of these that weighs a board colours it
};
// The claim's own quantities or, if it has none, those of the lemmas that it rests on.
Focus focus_of(const evidence::SpecResult& spec, const evidence::ClaimResult& result);

// A move, with the states before and after it.
struct Passing {
  const State* before = nullptr;
  const model::Action* action = nullptr;
  const State* after = nullptr;
};

// Items of JSON, each kept once and known by its place.
class Dictionary {
 public:
  size_t place_of(const Json& item);
  const Json& items() const { return items_; }

 private:
  std::map<std::string, size_t> places_;
  Json items_ = Json::array();
};

// The pictures of one figure, packed: each has only what differs from the first. scene.js unpacks them.
class Scene {
 public:
  // `states` begins with the first to be drawn. `moves` are all that lead from one picture to another.
  Scene(model::InstancePtr instance, const std::vector<DrawnBoard>& boards,
        const std::vector<const State*>& states, const std::vector<Passing>& moves, const Focus& focus);

  void add(Picture picture, const State& state);
  Json json() const;

 private:
  struct Dressing {
    std::string_view covered;  // what a cell holds under a piece; empty unless the moves place pieces
    std::optional<Grid> weights;
  };

  model::InstancePtr instance_;
  std::vector<Dressing> dressings_;
  std::optional<TokenBoard> tokens_;
  std::vector<std::string> subjects_;  // the variables that the claim reads
  std::vector<Grid> first_;
  Dictionary marks_;
  Dictionary readings_;
  Json pictures_ = Json::array();
};

Json grid_json(const Grid& grid);
// jump(x = 0, y = 1)
std::string with_argument_names(const model::Spec& spec, const model::Action& action);
std::string compact(const Json& json);

}  // namespace pagoda::report::html
