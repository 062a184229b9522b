#include "search/stages.hpp"

#include <algorithm>

namespace pagoda::search {
namespace {

constexpr uint64_t kFirstStates = 64;
constexpr uint64_t kGrowth = 8;
constexpr uint64_t kLastLimitedStates = uint64_t{1} << 21;
// The short budget of a search that no window bounds. Compiled code may then try for far more, but its
// result counts only if it settles something.
constexpr uint64_t kBoundlessStates = uint64_t{1} << 18;
constexpr uint64_t kBoundlessCompiledStates = uint64_t{1} << 25;
// With this many states, taking only the first starts is no longer a cheap first look.
constexpr uint64_t kLastStatesForFirstStarts = uint64_t{1} << 15;

}  // namespace

Stage first_stage() { return {.states = kFirstStates}; }

std::optional<Stage> next_stage(const Stage& done, const Covered& covered, const Pace& pace, bool is_alone) {
  const bool cut_short =
      covered.stop == Stop::budget || (covered.first_starts && covered.stop <= Stop::depth);
  if (!cut_short || done.states == kNoLimit || done.compiled_only || done.last) return std::nullopt;
  Stage next = done;
  const bool strides = is_alone && pace.surveyed && !covered.first_starts;
  next.states = std::max(done.states * kGrowth, strides ? kBoundlessStates : 0);
  if (pace.boundless && done.depth == kNoLimit) {
    next.compiled_only = done.states >= kBoundlessStates;
    if (next.compiled_only) next.states = kBoundlessCompiledStates;
  } else if (strides ||
             done.states >= (covered.first_starts ? kLastStatesForFirstStarts : kLastLimitedStates)) {
    next.states = kNoLimit;
  }
  return next;
}

}  // namespace pagoda::search
