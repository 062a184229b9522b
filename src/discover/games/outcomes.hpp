#pragma once

#include <optional>

#include "discover/games/table.hpp"
#include "discover/lemma_search.hpp"
#include "discover/sampling/samples.hpp"

// Who wins a two-player game, and how.
namespace pagoda::discover {

// Fits a formula to the solved positions and proves `losing iff` for it. `on_guess` is told of each formula
// that could not be proved for the whole game, and may end the search.
bool show_losing_positions(LemmaSearch& search, const std::function<bool(const Term&)>& on_guess = {});

// Finds the measure, and the lemmas, that a `losing iff` or `grundy` claim needs.
evidence::Finding pursue_positions(LemmaSearch& search, const Conjecture& target);
// Finds a mirror strategy for a `wins` or `never loses` claim, with its invariant.
evidence::Finding pursue_mirror(LemmaSearch& search, Conjecture target);
// Finds what the strategy that the claim names keeps true, and a measure that falls in each round.
evidence::Finding pursue_strategy(LemmaSearch& search, const Conjecture& target);

// positions.cpp

inline constexpr size_t table_sizes = 3;

// Solved positions of a two-player game, true where the player to move loses; none if some are drawn. The
// positions need not lie within the windows. `size` is below `table_sizes`.
std::optional<Table> losing_positions(const Samples& samples, const Terms& spoken_of, size_t size);

// The instances in which search settles whether some play reaches a state where `goal` holds.
Table reaching_instances(const Samples& samples, const Term& goal);
// The instances in which search settles whether the player wins from every start.
Table winning_instances(const Samples& samples, size_t player);

// symmetry.cpp and mirror.cpp

// A way to pair the cells of a game's boards.
struct Symmetry {
  std::string name;
  Term condition;  // that each cell is like its partner: a `forall` for each board
};

// The half turn first, then the reflections.
std::vector<Symmetry> symmetries_of(const model::Spec& spec);
// That the middle cell, or a middle line, of a board holds some value.
Terms centre_conditions(const model::Spec& spec);
// The place half-way round a circle of `size` places, which are numbered from `low`.
Term opposite_place(const Term& place, const Term& low, const Term& size);

// A strategy that answers each move with its mirror image, after an opening that makes the board
// symmetric if the player goes first. None unless it wins the sampled plays of small instances.
std::optional<model::Strategy> mirror_strategy(Samples& samples, const Term& symmetry,
                                               const model::Claim& claim);

}  // namespace pagoda::discover
