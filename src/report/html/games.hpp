#pragma once

#include <optional>
#include <string>

#include "evidence/results.hpp"

// Small games and puzzles for the reader to play.
namespace pagoda::report::html {

struct Game {
  std::string title;
  std::string introduction;  // spec text stands in `backquotes`
  std::string figure;        // the JSON for game.js
};

// For a claim about who wins, or about a quantity in a puzzle. None if no instance can be played.
std::optional<Game> game_for(const evidence::SpecResult& spec, const evidence::ClaimResult& result);
// Against perfect play.
std::optional<Game> game_in(const model::InstancePtr& instance);

}  // namespace pagoda::report::html
