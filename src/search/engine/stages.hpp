#pragma once

#include "search/graph/state_graph.hpp"

namespace pagoda::search {

struct Shortcut;

// How far one attempt on an instance may go.
struct Stage {
  uint64_t states = kNoLimit;
  uint64_t depth = kNoLimit;
  int64_t widening = 0;
  std::optional<size_t> first_starts = {};  // take just these, whatever the limit on states
  bool compiled_only = false;               // asking for a graph throws Unsupported
  bool last = false;                        // no larger stage follows
  const Shortcut* shortcut = nullptr;       // taken in place of a search of the graph
};

// Which engine suits one instance, as learnt from attempt to attempt. Both give the same answers.
struct EngineHistory {
  Work interpreted = 0;          // spent by the interpreter so far; after enough, compiling pays
  Work fallen_back = 0;          // spent by it where generated code would not do
  std::string refusal;           // why it cannot be compiled, once that has been tried
  bool compiler_failed = false;  // that is the reason
  std::string why_interpreted;   // the last time, unless it was small or the user asked for that
  bool boundless = false;        // nothing says that its states are few enough to search them all
  bool compiled = false;         // compiled code has taken over, and any budget would suit it
  bool probed = false;           // compiled code has tried to solve the game ahead of the stages
};

// What a search covered, whichever engine made it.
struct Covered {
  std::vector<uint64_t> by_depth;
  Stop stop = Stop::exhausted;
  uint64_t depth = 0;  // of the last level, which is not expanded unless the search is exhausted
  bool cut_off = false;
  bool all_starts = true;
  bool all_moves = true;
  std::optional<size_t> first_starts;  // if the windows hold more starts than were taken
  std::string digest;
  std::string reduction;
  std::string obstacle;  // what the interpreter could not evaluate
  std::vector<bool> moves_played;
  std::optional<evidence::Trace> fault;  // a play to where the rules fault

  uint64_t states() const;
  bool complete() const { return stop == Stop::exhausted && !cut_off && all_starts && all_moves && !fault; }
  // Why it is not complete.
  std::string shortfall() const;
};

// `time` or `memory`, for a deadline that has passed.
Stop stop_at(const Deadline& deadline);
std::string stop_text(Stop stop);  // of those two

// Why the interpreter did a search that generated code would have sped up; empty if that made no matter.
std::string interpreter_note(const EngineHistory& history, uint64_t states, bool hit_limit);

// An instance is searched in stages, each with room for several times the states of the last. So many
// instances advance side by side, a near counterexample is found early, and where time runs out the last
// finished stage is the same from run to run.
inline constexpr Stage kFirstStage{.states = 64};
// None if the search has gone as far as it will. An instance that no other waits for takes longer strides.
std::optional<Stage> next_stage(const Stage& done, const Covered& covered, const EngineHistory& history,
                                bool is_alone);

}  // namespace pagoda::search
