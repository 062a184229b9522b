#pragma once

#include "evidence/question.hpp"

namespace pagoda::prove {

// The arguments worth giving to the rule `stealing`: guesses at whatever the claim's hint leaves open.
std::vector<std::vector<std::string>> thefts(const evidence::Question& question, bool quick);

// What to try where the rule's goal of this name stays open.
std::string advice_on_theft(const std::string& goal);

}  // namespace pagoda::prove
