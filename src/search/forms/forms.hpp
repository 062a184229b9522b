#pragma once

#include "search/claims/claim_check.hpp"

namespace pagoda::search {

// A play that bears out a `reachable` claim, from a `line` claim that it is `using`.
std::optional<evidence::Trace> witness_from_lemmas(ClaimCheck& check);
// Likewise by the plan after `with`. Where that or its contracts fail, a note is added.
std::optional<evidence::Trace> witness_from_plan(ClaimCheck& check, std::vector<evidence::Note>& notes);

// Each family of claims. All may throw ClaimFault and OutOfTime.
InstanceResult decide_well_formed(ClaimCheck& check);
InstanceResult decide_safety(ClaimCheck& check);  // of every start, state or move
InstanceResult decide_lemma(ClaimCheck& check);
InstanceResult decide_reachable(ClaimCheck& check);
InstanceResult decide_exactly(ClaimCheck& check);
InstanceResult decide_line(ClaimCheck& check);
InstanceResult decide_ending(ClaimCheck& check);  // terminates, finally
InstanceResult decide_figure(ClaimCheck& check);  // greatest, least, longest, plays, cheapest
InstanceResult decide_eventually(ClaimCheck& check);
InstanceResult decide_terminates_iff(ClaimCheck& check);
InstanceResult decide_unbounded(ClaimCheck& check);
InstanceResult decide_losing_iff(ClaimCheck& check);
InstanceResult decide_grundy(ClaimCheck& check);
InstanceResult decide_result(ClaimCheck& check);  // wins, never loses and drawn, with no strategy
InstanceResult decide_value(ClaimCheck& check);
InstanceResult decide_strategy(ClaimCheck& check);
InstanceResult decide_isomorphic(ClaimCheck& check);

// What a breadth-first search saw of a claim's subject. It looks out for a state or move that goes against
// a safety claim, or for the states that `reachable` and `exactly` are about.
struct Sightings {
  Covered covered;
  // The first of the shortest plays to such a state or move, or to a fault in the subject.
  std::optional<evidence::Trace> first;
  bool faults = false;
  uint64_t count = 0;    // for `exactly` alone; all else ends with the level of the first sighting
  uint64_t decided = 0;  // states whose case the search could tell
  std::optional<size_t> first_untold_level;
  // For a goal that is said to be reachable, a fault is no sighting but the end of that play. This is the
  // first such, if every play has been followed as far as it meets no fault.
  std::optional<evidence::Trace> dead_end;
};

Sightings survey(ClaimCheck& check, uint64_t depth = kNoLimit);

// These try a claim's `by` and `keeping` on real plays. A hint that fails gives a note, never a verdict.
using Notes = std::vector<evidence::Note>;

// For `terminates` and `finally`: the measure falls on every move.
Notes test_falling_measure(ClaimCheck& check, const StateGraph& graph);
// For `losing iff`, given where its condition holds: the measure falls on every move or, failing that,
// over each move from a lost position and some winning reply.
Notes test_losing_measure(ClaimCheck& check, const StateGraph& graph, const std::vector<bool>& lost);
// For `wins` and `never loses`, on the graph of a strategy or, if there is none, on the graph of all moves.
Notes test_strategy_hints(ClaimCheck& check, const StateGraph& graph);

// As some engine knows them, for a state that it has reached.
using BoundsOf = std::function<native::ValueBounds(const model::State&)>;
InstanceResult judge_values(ClaimCheck& check, const BoundsOf& bounds_of, const Covered& covered);

// compiled_game.cpp

std::optional<model::Outcome> outcome_of(native::Worth worth);

using CompiledJudge = InstanceResult (*)(ClaimCheck&, native::Solved&, const Covered&);

// Decides a claim about a game's values with the engine that suits its size. Generated code solves a game
// whole or not at all. `prepare` completes its request, or returns false if it could tell less than the
// interpreter might.
InstanceResult decide_game(ClaimCheck& check, InstanceResult (*interpreted)(ClaimCheck&),
                           const std::function<bool(native::Request&)>& prepare, CompiledJudge judge);

}  // namespace pagoda::search
