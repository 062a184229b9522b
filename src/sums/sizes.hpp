#pragma once

#include "sums/claims.hpp"

namespace pagoda::sums {

struct AllSizes {
  std::optional<Objection> objection;  // none if the claim holds
  model::Values parameters;            // of some instance that it speaks of
  std::set<Period> periods;            // those that it rests on
};

// Decides a claim of an impartial game in all its instances at once, where they differ in the sizes of
// heaps. The spec has no windows. Throws as Sum does.
AllSizes judge_all_sizes(const evidence::Question& question, size_t memory_bytes);

// A spec that this may suit, at a glance.
bool has_heaps(const model::Spec& spec);

inline constexpr int64_t kLongestPeriodSearch = int64_t{1} << 17;

}  // namespace pagoda::sums
