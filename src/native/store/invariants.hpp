#pragma once

#include "native/lower/program.hpp"

// Linear invariants modulo a prime, read off the rules' stores.
//
// Any two reachable states differ by a sum of whole multiples of a few vectors: the differences between
// starts, and what moves add to the cells. A move's addition is a linear form in parts that are not linear,
// and each such part gives a vector, as if it could be anything. If the vectors' span has no member but 0
// that vanishes on some cells, those cells fix all the others modulo the prime, and so fix them outright
// where the prime is no smaller than their ranges.
namespace pagoda::native {

inline constexpr uint64_t large_prime = (uint64_t{1} << 61) - 1;

// Those of `cells` that the ones before them do not fix. All that vary must be listed.
std::vector<size_t> independent_cells(const Program& program, const std::vector<size_t>& cells,
                                      uint64_t prime);
// Whether a state fixes the number of moves that lead to it, so that no move returns to an earlier level.
bool state_fixes_depth(const Program& program);

std::vector<size_t> varying_cells(const Program& program);  // within the windows

}  // namespace pagoda::native
