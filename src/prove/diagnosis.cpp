#include "prove/diagnosis.hpp"

#include "prove/memory.hpp"
#include "prove/opposite.hpp"
#include "prove/traces.hpp"
#include "replay/replay.hpp"
#include "support/errors.hpp"

namespace pagoda::prove {

namespace {

using Kind = evidence::Note::Kind;
using Status = planner::Outcome::Status;

constexpr size_t max_moves_to_failed_hint = 4;

std::optional<evidence::Trace> failing_trace(Attempts& attempts, const Attempt& attempt) {
  if (!attempt.failed || !attempt.outcome.model) return std::nullopt;
  return trace_of(attempts.question().spec, attempt.failed->scene, *attempt.outcome.model,
                  attempts.deadline());
}

bool is_real_play(Attempts& attempts, const evidence::Trace& trace) {
  return !trace.steps.empty() && replay::check_play(attempts.question(), trace, attempts.deadline()).accepted;
}

std::optional<evidence::Trace> real_failure(Attempts& attempts, const Attempt& attempt) {
  const evidence::Question& question = attempts.question();
  for (size_t moves = 0; moves <= max_moves_to_failed_hint; ++moves) {
    for (const rules::Obligation& one :
         rules::obligations_after(question, attempt.use, moves, attempts.deadline())) {
      if (one.meaning != attempt.failed->meaning && !attempt.failed->meaning.ends_with(", " + one.meaning))
        continue;
      const planner::Outcome outcome =
          settle(one.goal, {.cpu_seconds = glance_seconds, .fewest_labels = false}, attempts.deadline());
      if (outcome.status == Status::open) return std::nullopt;
      if (!outcome.model) continue;
      auto trace = trace_of(question.spec, one.scene, *outcome.model, attempts.deadline());
      if (trace && is_real_play(attempts, *trace)) return trace;
    }
  }
  return std::nullopt;
}

std::optional<evidence::Trace> play_where_hint_fails(Attempts& attempts, const Attempt& attempt,
                                                     const evidence::Trace& guess, bool thorough) {
  try {
    if (is_real_play(attempts, guess)) return guess;
    return thorough ? real_failure(attempts, attempt) : std::nullopt;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<evidence::Finding> refutation_in(Attempts& attempts, const Attempt& attempt) {
  const auto trace = failing_trace(attempts, attempt);
  if (!trace) return std::nullopt;
  if (auto finding = replayed_refutation(attempts.question(), *trace, attempts.deadline())) return finding;
  return prove_counterexample(attempts, *trace);
}

evidence::Finding diagnose(Attempts& attempts, const Attempt& attempt, bool thorough) {
  evidence::Finding finding;
  finding.reason = attempt.outcome.reason;
  if (!attempt.failed) return finding;

  const rules::Obligation& failed = *attempt.failed;
  const model::Hints& hints = attempts.question().claim.hints;
  const bool is_certain = attempt.outcome.status == Status::countermodel;
  finding.obstacle = {evidence::Obstacle::Kind::stuck, failed.meaning, is_certain};
  finding.reason = "could not show that " + failed.meaning;
  if (!is_certain && !attempt.outcome.reason.empty()) finding.reason += " (" + attempt.outcome.reason + ")";
  const auto trace = failing_trace(attempts, attempt);
  if (!trace || trace->steps.empty()) return finding;

  const bool blames_hint =
      failed.role == rules::Role::hint && (hints.keeping || hints.strategy || !hints.measure.empty());
  if (blames_hint && is_certain) {
    if (auto play = play_where_hint_fails(attempts, attempt, *trace, thorough)) {
      finding.notes.push_back({Kind::hint_failed, "this step fails: " + failed.meaning, std::move(play)});
      return finding;
    }
  }
  const std::string lead = is_certain ? "this step fails: " : "this step may fail: ";
  finding.notes.push_back({Kind::not_inductive, lead + failed.meaning, trace});
  if (is_certain) {
    finding.notes.push_back(
        {Kind::advice, "if no play reaches that state, prove an `always` claim that rules it out"});
  }
  return finding;
}

}  // namespace pagoda::prove
