#pragma once

#include "answer/answer.hpp"

namespace pagoda::answer {

// For a game of heaps whose Grundy values repeat too late, or too slowly, for small cases to show it.
std::optional<Candidate> from_periods(const evidence::Question& question, const Effort& effort);

}  // namespace pagoda::answer
