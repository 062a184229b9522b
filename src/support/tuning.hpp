#pragma once

#include "support/work.hpp"

// The constants that decide how effort is spent. None bears on soundness; changing one may change which
// proof is found. Include this from .cpp files only, so that tuning rebuilds little.
namespace pagoda::tuning {

// Prices. Each makes a unit of work about a microsecond on the specs in specs/ and tests/specs.
inline constexpr Work kEvaluationStep = 0.05;
inline constexpr Work kTerm = 1;
inline constexpr Work kLoweringStep = 0.5;
inline constexpr Work kCompilerRun = 100e3;  // spent even if the code is cached, as the cache varies
inline constexpr Work kCompiledByte = 3;
inline constexpr Work kCompiledState = 0.02;
inline constexpr Work kCompiledGate = 0.0002;  // for each state

// Search.
inline constexpr Work kInterpreting = 150e3;     // for one instance, before compiling: about what that costs
inline constexpr Work kInterpretingOnce = 30e3;  // less where no later search will use the same graph
inline constexpr Work kHuntedState = 50;         // a widening whose states cost more waits for a later round
inline constexpr Work kSettingUp = 60e6;  // an instance's constants and start; ends it even with no timeout

// Discovery.
inline constexpr Work kSampledStarts = 2e6;  // listing them may have no end
inline constexpr Work kInsisting = 8e6;      // on a guess that the samples bear out and no step refutes

// Reports.
inline constexpr Work kIllustration = 1e6;  // a picture or an example is left out if it costs more

}  // namespace pagoda::tuning
