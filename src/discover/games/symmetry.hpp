#pragma once

#include <string>

#include "discover/sampling/samples.hpp"

// Ways to pair the cells of a board, and what may be true of each pair.
namespace pagoda::discover {

// An involution of a board's places.
struct PlaceMap {
  std::string answer;      // where the reply goes, in words
  bool is_mirror = false;  // rather than a tiling by pairs
  Terms place = {};        // the board's indices
  Terms partner = {};      // in terms of them
  Term has_partner = {};   // it is on the board
  // If any, these give each pair just once: where a condition holds, the partner is at these subscripts.
  // That is plainer to read, and far easier to prove.
  std::vector<std::pair<Term, Terms>> halves = {};
};

// That the partner is another place on the board.
Term is_paired(const PlaceMap& map);

struct Symmetry {
  PlaceMap map;
  size_t array = 0;  // the board of the map
  Term condition;    // a `forall` for each board
};

// The finite arrays of up to three axes.
std::vector<Cells> boards_of(const model::Spec& spec);
// Half turns, reflections, shifts and tilings by dominoes, the likeliest first. Boards with as many axes get
// the same list, in which a map that does not suit the board has no `has_partner`.
std::vector<PlaceMap> place_maps(const Cells& board);

// That each cell is like its partner: equal, or with two marks exchanged, or holding the image of a place.
std::vector<Symmetry> symmetries_of(const model::Spec& spec);
// That the cells with no partner all hold some value.
Terms unpaired_conditions(const model::Spec& spec, const Symmetry& symmetry);
// That the middle cell, a corner, or a middle or lowest line of a board holds some value: a list for each.
std::vector<Terms> centre_conditions(const model::Spec& spec);

// blocking.cpp

// That each mark of the opponent's has one of the player's as its partner, for those maps that put a pair
// into every set of cells that wins for the opponent. On a fixed board it looks for any such pairing.
std::vector<Symmetry> blockades(Samples& samples, const model::Claim& claim);

}  // namespace pagoda::discover
