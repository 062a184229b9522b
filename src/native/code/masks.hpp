#pragma once

#include "native/code/writer.hpp"

namespace pagoda::native {

// What a rule does to one word, where it only tests and sets fixed cells.
struct WordMasks {
  uint64_t care = 0;  // it applies where these bits are as in `want`
  uint64_t want = 0;
  uint64_t cleared = 0;  // and clears these, then flips `flipped`
  uint64_t flipped = 0;
  friend auto operator<=>(const WordMasks&, const WordMasks&) = default;
};
using Masks = std::vector<WordMasks>;

std::optional<Masks> masks_of(const Rule& rule, const Program& program, const Packing& packing);

// Code that appends each rule's next state at `o`, where it applies to `s0`. Rules that are shifts of one
// another are tested all at once.
void write_masked(std::vector<Masks> rules, const Program& program, const Packing& packing, Writer& writer);

}  // namespace pagoda::native
