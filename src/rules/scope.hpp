#pragma once

#include <string>

#include "evidence/question.hpp"

namespace pagoda::rules {

// What a proof of the claim covers, as in "for all N >= 1 with N % 2 == 0".
std::string scope_of_proof(const evidence::Question& question);

}  // namespace pagoda::rules
