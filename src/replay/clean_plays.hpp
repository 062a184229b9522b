#pragma once

#include "replay/playback.hpp"

// `reachable` speaks of clean plays: those along which its goal has a value in every state.
namespace pagoda::replay {

// Throws Fault if the goal faults somewhere along the play.
void require_clean(Playback& play);

// The length of the shortest clean play to the goal in the play's instance; none if there is no such play.
// It searches a small instance only, and otherwise throws Unsupported.
std::optional<size_t> shortest_clean_play(Playback& play);

}  // namespace pagoda::replay
