#pragma once

#include <string>

#include "search/inquiry.hpp"

namespace pagoda::search {

// What `wins`, `never loses` or `drawn` says of one start: whether each player can force a win.
struct ResultClaim {
  struct Part {
    size_t player = 0;
    bool wins = true;
    std::optional<model::Value> within = {};  // of that player's own moves
  };
  std::vector<Part> parts;

  // None where the interpreter cannot tell. A Fault passes on.
  static std::optional<ResultClaim> at(Inquiry& inquiry, const model::State& start);
};

// What it comes to, for people, that a part is false.
std::string opposite_of(const model::Spec& spec, const ResultClaim::Part& part);

}  // namespace pagoda::search
