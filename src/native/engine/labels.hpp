#pragma once

#include <array>

#include "native/explore.hpp"

// The byte that list_labelling.cpp keeps for each position.
namespace pagoda::native {

enum Label : uint8_t { unvisited, pending, lost_label, drawn_label, won_label, hidden_label };
static_assert(static_cast<int>(Worth::hidden) == hidden_label - lost_label &&
              static_cast<int>(model::Outcome::win) == won_label - lost_label);

constexpr uint64_t bit_of(Label label) { return uint64_t{1} << label; }
inline constexpr uint64_t undecided_labels = bit_of(unvisited) | bit_of(pending);

// A position's byte is its label or, from here on, says that it is lost or won in just so many plies.
inline constexpr unsigned first_timed = hidden_label + 1;
inline constexpr unsigned untimed = (256 - first_timed) / 2;

constexpr Label label_in(unsigned byte) {
  return byte < first_timed ? static_cast<Label>(byte) : byte % 2 == 0 ? lost_label : won_label;
}
constexpr unsigned plies_in(unsigned byte) { return byte < first_timed ? untimed : (byte - first_timed) / 2; }
constexpr uint8_t byte_for(Label label, unsigned plies) {
  if (plies >= untimed || (label != lost_label && label != won_label)) return label;
  return static_cast<uint8_t>(first_timed + 2 * plies + (label == won_label ? 1 : 0));
}

// What the positions ahead come to, as the mover's opponent sees them.
struct Ahead {
  uint8_t labels = 0;          // a bit for each
  uint8_t quickest = untimed;  // plies by way of a loss; 0 if some position might be a quicker one
  uint8_t slowest = 0;         // plies by way of any
};

// For each byte, and then for each again where the same player moves next.
inline constexpr std::array<Ahead, 512> ahead_of = [] {
  std::array<Ahead, 512> table;
  for (unsigned entry = 0; entry < table.size(); ++entry) {
    Label label = label_in(entry % 256);
    if (entry >= 256 && (label == won_label || label == lost_label))
      label = label == won_label ? lost_label : won_label;
    const unsigned plies = plies_in(entry % 256);
    const unsigned quickest = label <= pending      ? 0
                              : label != lost_label ? untimed
                              : plies == untimed    ? 0
                                                    : plies + 1;
    table[entry] = {static_cast<uint8_t>(bit_of(label)), static_cast<uint8_t>(quickest),
                    static_cast<uint8_t>(plies + 1)};
  }
  return table;
}();

}  // namespace pagoda::native
