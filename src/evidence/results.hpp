#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/finding.hpp"

// What the commands come to. Every report is drawn from these.
namespace pagoda::evidence {

// How a run stands, from best to worst.
enum class Standing { met, weaker, opposite, bad_input, internal_fault };
int exit_code(Standing standing);

// What was done to decide a claim, for `--stats`.
struct Effort {
  struct Method {
    std::string name;
    double work = 0;
    double seconds = 0;
    std::string ending;
  };
  std::vector<Method> methods;
  std::vector<SearchRate> searches;
};

struct PartResult;

// What search found for a claim with a `?`.
struct Table {
  std::vector<std::string> columns;  // what the answer may read, and last the answer
  std::vector<std::vector<std::string>> rows;
  bool is_cut = false;  // there were more rows
};

struct ClaimResult {
  size_t claim = 0;  // into SpecResult::spec's claims
  Finding finding;
  double seconds = 0;
  bool skipped = false;     // `--set` leaves it no instance
  bool discovered = false;  // a lemma that discovery added; it has no expectation to meet
  std::string hints;        // Discovered::hints, if its proof needs them

  // What a certificate needs beside the finding.
  std::optional<Trace> start = {};          // shows that the claim is about some game
  std::optional<Finding> well_formed = {};  // under this claim's `for`, where it is not proved everywhere
  std::optional<Finding> fault_free = {};   // the proof over fault-free play, if the verdict had to be lower

  Effort effort = {};

  std::vector<PartResult> parts;  // those that the finding rests on or, if it is open, that were tried
  std::string answer = {};        // the spec text that takes the place of the claim's `?`
  Table table = {};
};

struct SpecResult {
  std::string file;
  model::SpecPtr spec;  // with `declarations` appended; null if it did not load
  model::Settings settings;
  std::string declarations;  // all that discovery added and some proof uses
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  std::vector<std::string> certificate_problems;  // from `verify`: missing, stale or wrong
  std::vector<std::string> internal_faults;
  std::vector<ClaimResult> claims;  // each after the lemmas that it uses
  std::string cut_short = {};       // the limit that stopped it, if no claim says so
};

// One part of a claim, checked as a spec of its own: see parts/parts.hpp.
struct PartResult {
  std::string name;
  std::string meaning;
  size_t claim = 0;  // into the claims of `result.spec`
  SpecResult result;

  const ClaimResult* find() const;  // null if the claim was not come to
};

Standing standing_of(const model::Claim& claim, const ClaimResult& result);
Standing standing_of(const SpecResult& result);

struct Exploration {
  model::Values parameters;
  uint64_t states = 0;
  std::vector<uint64_t> by_depth;
  bool complete = false;
  bool hit_limit = false;  // time, memory or an interrupt ended it, rather than a window or `--depth`
  std::string remark;      // why it is not complete, or that it had to be interpreted
  std::optional<Finding> fault;
  std::vector<SearchRate> rates = {};
  bool is_pruned = false;  // `states` counts those that a pruned search looked at, and none is tallied
};

struct SolvedPosition {
  model::State state;
  std::optional<model::Outcome> outcome;  // none where a window hides it
  std::optional<uint64_t> distance;       // plies to the end under optimal play
  std::optional<uint64_t> grundy;
  std::vector<model::Action> winning_moves;
  bool is_start = false;
  std::optional<model::Value> value = {};      // in a game with a payoff
  std::vector<model::Action> best_moves = {};  // those that keep it
};

struct Solution {
  Exploration exploration;
  uint64_t won = 0;
  uint64_t lost = 0;
  uint64_t drawn = 0;
  std::vector<SolvedPosition> positions;  // the starts first; only as many as were asked for
};

struct Progress {
  uint64_t states = 0;
  uint64_t depth = 0;
  size_t memory_bytes = 0;
  double seconds = 0;
};

}  // namespace pagoda::evidence
