#pragma once

#include "replay/playback.hpp"

// For each family of claims: what a legal play shows to be false. Each throws Rejection if it shows nothing.
// A Fault that passes on is in the claim's own expressions, and so refutes it.
namespace pagoda::replay {

std::string refute_well_formed(const evidence::Question& question, const evidence::Trace& trace,
                               const Deadline& deadline);

std::string refute_state_claim(Playback& play);  // initially, always, never
std::string refute_lemma(Playback& play, const std::vector<std::string>& values);
std::string refute_move_claim(Playback& play);    // invariant, the monovariants, step
std::string refute_ending_claim(Playback& play);  // terminates, finally
std::string refute_reachable(Playback& play);
std::string refute_line(Playback& play);

std::string refute_losing_iff(Playback& play);
std::string refute_grundy(Playback& play);
std::string refute_strategy(Playback& play);  // wins and never loses, with a strategy
std::string refute_by_counterplay(Playback& play, const evidence::Counterplay& counterplay);
void require_strategy(Playback& play, const evidence::Counterplay& strategy);

// Whether a move from `before` to `after` is as an invariant or a monovariant says.
bool change_fits(model::Form form, const model::Value& before, const model::Value& after);

// `reachable` speaks of clean plays: those along which its goal has a value in every state.
// Throws Fault if the goal faults somewhere along the play.
void require_clean(Playback& play);

// The length of the shortest clean play to the goal in the play's instance; none if there is no such play.
// It searches a small instance only, and otherwise throws Unsupported.
std::optional<size_t> shortest_clean_play(Playback& play);

// compound_forms.cpp
std::string refute_by_fault(Playback& play);  // all else that refutes a figure rests on a search
std::string refute_eventually(Playback& play);
std::string refute_terminates_iff(Playback& play);

}  // namespace pagoda::replay
