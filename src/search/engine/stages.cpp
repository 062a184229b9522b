#include "search/engine/stages.hpp"

#include <numeric>

namespace pagoda::search {
namespace {

constexpr uint64_t kManyInterpretedStates = 100'000;
constexpr Work kLongInterpreting = 1e6;
constexpr uint64_t kGrowth = 8;
constexpr uint64_t kLastLimitedStates = uint64_t{1} << 21;
// The short budget of a search that no window bounds. Compiled code may then try for far more, but its
// result counts only if it settles something.
constexpr uint64_t kBoundlessStates = uint64_t{1} << 18;
constexpr uint64_t kBoundlessCompiledStates = uint64_t{1} << 25;
// With this many states, taking only the first starts is no longer a cheap first look.
constexpr uint64_t kLastStatesForFirstStarts = uint64_t{1} << 15;

}  // namespace

uint64_t Covered::states() const { return std::accumulate(by_depth.begin(), by_depth.end(), uint64_t{0}); }

std::string Covered::shortfall() const {
  if (fault) return "the rules fault";
  if (stop > Stop::budget) return stop_text(stop);
  if (stop == Stop::budget || first_starts) return "the states are too many to search them all";
  if (!obstacle.empty()) return obstacle;
  if (stop == Stop::depth) return "the search stops at depth " + std::to_string(depth);
  if (cut_off) return "play leaves the windows";
  if (!all_starts) return "there are starts outside the windows";
  if (!all_moves) return "there are moves outside the windows";
  return {};
}

Stop stop_at(const Deadline& deadline) {
  return deadline.cause() == Deadline::Cause::memory ? Stop::memory : Stop::time;
}

std::string stop_text(Stop stop) {
  if (stop == Stop::memory) return "the search reached the memory limit";
  return interrupted() ? "the search was interrupted" : "the search ran out of time";
}

std::string interpreter_note(const EngineHistory& history, uint64_t states, bool hit_limit) {
  const std::string& why = history.refusal.empty() ? history.why_interpreted : history.refusal;
  const bool matters = history.compiler_failed || hit_limit || history.fallen_back >= kLongInterpreting ||
                       (!history.refusal.empty() && states >= kManyInterpretedStates);
  return matters && !why.empty() ? "the search had to be interpreted, which is slow: " + why : "";
}

std::optional<Stage> next_stage(const Stage& done, const Covered& covered, const EngineHistory& history,
                                bool is_alone) {
  const bool cut_short =
      covered.stop == Stop::budget || (covered.first_starts && covered.stop <= Stop::depth);
  if (!cut_short || done.states == kNoLimit || done.compiled_only || done.last) return std::nullopt;
  Stage next = done;
  const bool strides = is_alone && history.compiled && !covered.first_starts;
  next.states = std::max(done.states * kGrowth, strides ? kBoundlessStates : 0);
  if (history.boundless && done.depth == kNoLimit) {
    next.compiled_only = done.states >= kBoundlessStates;
    if (next.compiled_only) next.states = kBoundlessCompiledStates;
  } else if (strides ||
             done.states >= (covered.first_starts ? kLastStatesForFirstStarts : kLastLimitedStates)) {
    next.states = kNoLimit;
  }
  return next;
}

}  // namespace pagoda::search
