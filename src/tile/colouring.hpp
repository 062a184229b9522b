#pragma once

#include "tile/cover.hpp"

namespace pagoda::tile {

using Weights = std::vector<int64_t>;

// The argument that these weights give, if they give one. Every colouring shown has passed through here,
// so nothing that guesses weights needs to be trusted.
std::optional<Colouring> argue(const Cover& cover, const Weights& weights);

// By the number of cells, or by a cell that no piece can cover.
std::optional<Colouring> plain_colouring(const Cover& cover);
// A pattern that repeats, with a short period.
std::optional<Colouring> periodic_colouring(const Cover& cover);
// Any weights at all, on a board that is small enough.
std::optional<Colouring> free_colouring(const Cover& cover);

}  // namespace pagoda::tile
