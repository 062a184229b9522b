#include <set>

#include "prove/candidates.hpp"
#include "prove/memory.hpp"
#include "prove/opposite.hpp"
#include "prove/prover.hpp"
#include "prove/traces.hpp"
#include "prove/violations.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"

namespace pagoda::prove {

namespace {

constexpr size_t max_unrolled_moves = 48;
constexpr size_t max_guessed_instances = 3;
// A line of search ends after this many lengths in a row that the solver cannot settle.
constexpr int max_fruitless_lengths = 3;

// Looks at ever longer plays: for all parameters at once, and in the instances that failed proofs suggest.
class Unroller {
 public:
  Unroller(const evidence::Question& question, const Options& options, const Deadline& deadline)
      : question_(question), deadline_(deadline), attempts_(question, options, deadline) {
    lines_.reserve(max_guessed_instances + 1);
    lines_.push_back({question});
  }

  std::optional<evidence::Finding> run() {
    for (size_t round = 0; round <= max_unrolled_moves; ++round) {
      if (round == 2) guess_from_failed_proof();
      for (size_t i = 0; i < lines_.size(); ++i) {
        if (lines_[i].fruitless >= max_fruitless_lengths) continue;
        if (auto finding = lengthen(lines_[i])) return finding;
      }
    }
    return std::nullopt;
  }

 private:
  struct Line {
    evidence::Question question;
    size_t moves = 0;
    int fruitless = 0;
  };

  void guess(const model::Values& parameters) {
    if (lines_.size() > max_guessed_instances || !guessed_.insert(parameters).second) return;
    if (auto narrowed = in_instance(question_, parameters)) lines_.push_back({std::move(*narrowed)});
  }

  void guess_from_failed_proof() {
    if (question_.spec->parameters.empty()) return;
    for (const Candidate& candidate : candidates(question_, true, deadline_)) {
      if (!candidate.explains) continue;
      const Attempt attempt = attempts_.make(candidate.use, tuning::kFirstPass);
      if (!attempt.failed || !attempt.outcome.model) return;
      if (const auto trace =
              trace_of(question_.spec, attempt.failed->scene, *attempt.outcome.model, deadline_))
        guess(trace->parameters);
      return;
    }
  }

  std::optional<evidence::Finding> lengthen(Line& line) {
    const auto goals = goals_of_plays(line.question, line.moves++, deadline_);
    bool settled = true;
    for (const rules::Obligation& one : goals) {
      if (one.role == rules::Role::method) continue;
      const planner::Outcome outcome = settle(one.goal, {.work = 2 * tuning::kFirstPass}, deadline_);
      deadline_.enforce();
      settled = settled && outcome.proved();
      const auto trace =
          outcome.model ? trace_of(question_.spec, one.scene, *outcome.model, deadline_) : std::nullopt;
      if (!trace) continue;
      if (auto finding = replayed_refutation(question_, *trace, deadline_)) return finding;
      if (auto finding = prove_counterexample(attempts_, *trace)) return finding;
      guess(trace->parameters);
    }
    line.fruitless = settled ? 0 : line.fruitless + 1;
    return std::nullopt;
  }

  const evidence::Question& question_;
  const Deadline& deadline_;
  Attempts attempts_;
  std::vector<Line> lines_;  // never reallocated
  std::set<model::Values> guessed_;
};

}  // namespace

evidence::Finding unroll(const evidence::Question& question, const Options& options,
                         const Deadline& deadline) {
  evidence::Finding finding;
  finding.reason = "unrolling the rules found no counterexample";
  try {
    return Unroller(question, options, deadline).run().value_or(finding);
  } catch (const Unsupported& obstacle) {
    finding.reason += std::string(": ") + obstacle.what();
    return finding;
  }
}

}  // namespace pagoda::prove
