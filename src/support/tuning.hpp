#pragma once

#include <array>

#include "support/work.hpp"

// The constants that decide how effort is spent. None bears on soundness; changing one may change which
// proof is found. Include this from .cpp files only, so that tuning rebuilds little.
namespace pagoda::tuning {

// Prices. Each makes a unit of work about a microsecond on the specs in specs/. Loops that seldom take much
// of a run keep their prices beside them.
inline constexpr Work kEvaluationStep = 0.05;
inline constexpr Work kTerm = 1;
inline constexpr Work kLoweringStep = 0.5;
inline constexpr Work kCompilerRun = 100e3;  // spent even if the code is cached, as the cache varies
inline constexpr Work kCompiledByte = 3;
inline constexpr Work kCompiledState = 0.02;
inline constexpr Work kCompiledGate = 0.0002;     // for each state
inline constexpr double kMostPricedGates = 10e3;  // the count is of the worst case, which loops seldom meet
inline constexpr double kGatesWithHeap = 6;       // times the count, which stops early for lists within lists
inline constexpr Work kSolverTurn = 1000;         // for its new context
inline constexpr Work kScriptByte = 0.2;
inline constexpr Work kSolverStep = 0.2;  // of Z3's `rlimit`
inline constexpr Work kAllocation = 0.6;  // by Z3; a turn costs the more of its steps and its allocations
inline constexpr Work kAllocatedByte = 0.0015;
inline constexpr Work kOtherSolver = 50e3;  // for an answer from a `--solver` command

// Rounds, for a method whose share is 1. The first is enough for a search to cross-check a quick proof; they
// stop doubling so that no method waits long for its turn.
inline constexpr Work kFirstRound = 20e3;
inline constexpr Work kLongestRound = 160e3;
// What the two cheap methods spend before the others begin. Nine in ten claims need no more.
inline constexpr Work kHeadStartOfProof = 1.5e6;
inline constexpr Work kHeadStartOfSearch = 200e3;
inline constexpr Work kHeadStartOfShortcut = 500e3;  // before it is asked whether it can finish
inline constexpr Work kLeadOfShortcut = 12e6;        // for which one that looks able to has most of the work
inline constexpr Work kBettering = 400e3;            // for a proof in place of a search, or a shorter play
inline constexpr Work kGlance = 1e6;                 // at well_formed, before any lemma is there to help
inline constexpr Work kUnaskedLemma = 10e6;          // for a claim that `--claim` leaves out
inline constexpr Work kGuessing = 100e6;             // ends discovery and hunts even with no timeout
inline constexpr Work kDoubting = 8e6;       // for a counterexample to a claim that is expected to hold
inline constexpr Work kListingStarts = 2e6;  // before the solver is asked for one
// After its deadline, for a method to say what it found and for the audit. It must leave time for the report.
inline constexpr double kSecondsToFinish = 0.4;

// Proof, for each goal. Nearly all that can be proved falls in the first pass, so every way gets that first.
inline constexpr Work kFirstPass = 1e6;
inline constexpr std::array<Work, 3> kPasses = {kFirstPass, 10e6, 100e6};
inline constexpr Work kQuery = 500e3;       // that is likely to be the last step
inline constexpr Work kSideQuery = 200e3;   // whose answer would only help
inline constexpr Work kQuickQuery = 100e3;  // before tactics that usually do better
inline constexpr Work kLeastQuery = 50e3;   // less is not worth writing the script
inline constexpr Work kTidying = 1e6;       // to name fewer lemmas, which only makes a report shorter
// Z3's run times have a heavy tail, so it starts again with another engine or seed and more steps.
inline constexpr double kFirstTurnSteps = 150e3;
inline constexpr double kTurnGrowth = 4;
inline constexpr Work kMostForAStep = 1.5;  // a turn whose allocations cost more than this has lost its way

// Should a price be far too low, a turn of Z3 is given up, and a method no longer waited for, after this CPU
// time and so many times what its work should take. Nothing in specs/ comes near it.
inline constexpr double kGraceSeconds = 1;
inline constexpr double kMostSlowness = 10;

// Search.
inline constexpr Work kInterpreting = 150e3;     // for one instance, before compiling: about what that costs
inline constexpr Work kInterpretingOnce = 30e3;  // less where no later search will use the same graph
inline constexpr Work kHuntedState = 50;         // a widening whose states cost more waits for a later round
inline constexpr Work kSettingUp = 60e6;  // an instance's constants and start; ends it even with no timeout

// Discovery. Each step gives up in time for the next, since any of them may have no end.
inline constexpr Work kSolvedInstance = 20e6;  // for its table of losing positions
inline constexpr Work kPrunedHunt = 30e6;      // for a play, once a monovariant cuts the search down
inline constexpr Work kInsisting = 8e6;        // on a guess that the samples bear out and no step refutes

// Migrating a certificate.
inline constexpr Work kSearchBeforeProving =
    1e6;                                     // it may show the verdict false, and so save the prover's time
inline constexpr Work kRecordedRule = 20e6;  // before the prover may try other rules

// Reports.
inline constexpr Work kIllustration = 1e6;  // a picture or an example is left out if it costs more

}  // namespace pagoda::tuning
