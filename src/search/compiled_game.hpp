#pragma once

#include "search/inquiry.hpp"

// Claims about a game's values, decided with generated code. It solves a game whole or not at all.
namespace pagoda::search {

// These return none where they can tell less than the interpreter might.
std::optional<Ruling> compiled_losing_iff(Inquiry& inquiry);
std::optional<Ruling> compiled_result(Inquiry& inquiry);

// Rules with the engine that suits the size of the game.
Ruling rule_on_game(Inquiry& inquiry, Ruling (*interpreted)(Inquiry&),
                    std::optional<Ruling> (*compiled)(Inquiry&));

}  // namespace pagoda::search
