#pragma once

#include "evidence/question.hpp"

namespace pagoda::prove {

// The arguments worth giving to the rule `stealing`: guesses at whatever the claim's hint leaves open.
std::vector<std::vector<std::string>> thefts(const evidence::Question& question);

}  // namespace pagoda::prove
