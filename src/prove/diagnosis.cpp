#include "prove/diagnosis.hpp"

#include "encode/encoder.hpp"
#include "logic/traverse.hpp"
#include "model/describe.hpp"
#include "model/follower.hpp"
#include "prove/memory.hpp"
#include "prove/opposite.hpp"
#include "prove/thefts.hpp"
#include "prove/traces.hpp"
#include "replay/replay.hpp"
#include "rules/context.hpp"
#include "support/errors.hpp"
#include "support/lists.hpp"
#include "support/tuning.hpp"

namespace pagoda::prove {

namespace {

using Kind = evidence::Note::Kind;
using Status = planner::Outcome::Status;

constexpr size_t max_moves_to_failed_hint = 4;

std::optional<evidence::Trace> failing_trace(Attempts& attempts, const Attempt& attempt,
                                             const Deadline& deadline) {
  if (!attempt.failed || !attempt.outcome.model) return std::nullopt;
  return trace_of(attempts.question().spec, attempt.failed->scene, *attempt.outcome.model, deadline);
}

// The unknowns of the start have the same names in every goal.
std::optional<evidence::Trace> start_in(Attempts& attempts, const Attempt& attempt) try {
  const logic::Terms& parameters = attempt.failed->scene.parameters;
  rules::Context context(attempts.question(), {}, parameters, attempts.deadline());
  return trace_of(attempts.question().spec, {parameters, context.start(), true, {}}, *attempt.outcome.model,
                  attempts.deadline());
} catch (const Unsupported&) {
  return std::nullopt;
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
          settle(one.goal, {.work = tuning::kFirstPass, .fewest_labels = false}, attempts.deadline());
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

// Whether the open goal is that the measure is not negative, where any fixed bound would do.
bool is_about_floor(const Attempt& attempt) {
  const std::vector<std::string>& arguments = attempt.use.arguments;
  return attempt.failed && attempt.failed->name.ends_with("floor") && !is_in("bounded", arguments) &&
         !is_in("stalling", arguments);
}

std::optional<std::string> recursive_def_in(const model::Spec& spec, const logic::Goal& goal) {
  std::optional<std::string> found;
  logic::visit(goal.formulas(), [&](const logic::Term& term) {
    for (const model::Definition& definition : spec.definitions) {
      if (term.is(logic::Op::application) && encode::is_recursive_call(logic::function_of(term), definition))
        found = definition.name;
    }
    return !found && term.has(logic::Op::application);
  });
  return found;
}

// A trace has no place for the strategy's variables, so the plain ones are told in words.
std::string memory_in(const evidence::Question& question, const Attempt& attempt) try {
  const model::Spec& spec = *question.spec;
  const encode::Values& values = attempt.failed->scene.first->variables;
  std::string text;
  for (size_t i = spec.variables.size(); i < values.size(); ++i) {
    const model::Variable& variable =
        spec.strategies[*question.claim.strategy].memory[i - spec.variables.size()];
    if (!variable.indices.empty()) continue;
    const model::Type& type = variable.domain->type;
    text += (text.empty() ? "; the strategy remembers " : ", ") + variable.name + " = " +
            model::describe(spec, type, encode::concrete(values[i], type, *attempt.outcome.model));
  }
  return text;
} catch (const Unsupported&) {
  return "";
}

}  // namespace

void ask_for_hints(const model::Claim& claim, evidence::Finding& finding) {
  std::string goal = "play ends";
  std::string advice = "give a measure with `by`";
  if (claim.form != model::Form::terminates) advice += ", or first prove a `terminates` claim";
  if (claim.form == model::Form::reachable) {
    goal = "in every instance some play reaches " + rules::quoted(claim.subject);
    advice =
        "give a plan or a strategy (`with`) or a distance to the goal (`by`), or narrow the claim with `for` "
        "to instances that a search can finish";
    if (claim.count) {
      goal += ", and none in fewer than " + rules::quoted(claim.count) + " moves";
      advice += "; for the lower bound, name with `by` a quantity that each move changes by little";
    }
  } else if (claim.form == model::Form::wins && !claim.strategy && !claim.hints.keeping && !claim.stealing) {
    goal = "there is a way to win";
    advice = "give a strategy (`with`) or what the winner keeps true (`keeping`), and a measure (`by`)";
  }
  finding.obstacle = {evidence::Obstacle::Kind::stuck, goal};
  finding.reason = "could not show that " + goal;
  if (claim.expected != model::Verdict::refuted) finding.notes.push_back({Kind::advice, advice});
}

std::optional<evidence::Finding> refutation_in(Attempts& attempts, const Attempt& attempt,
                                               const Deadline& deadline) try {
  const auto trace = failing_trace(attempts, attempt, deadline);
  if (!trace) return std::nullopt;
  if (auto finding = replayed_refutation(attempts.question(), *trace, deadline)) return finding;
  return deadline.expired() ? std::nullopt : prove_counterexample(attempts, *trace);
} catch (const OutOfTime&) {
  attempts.deadline().enforce();
  return std::nullopt;
}

evidence::Finding diagnose(Attempts& attempts, const Attempt& attempt, bool thorough) {
  using Obstacle = evidence::Obstacle;
  evidence::Finding finding;
  finding.reason = attempt.outcome.reason;
  if (!attempt.failed) return finding;

  const rules::Obligation& failed = *attempt.failed;
  const model::Hints& hints = attempts.question().claim.hints;
  finding.obstacle = {attempt.outcome.wants_work ? Obstacle::Kind::out_of_budget : Obstacle::Kind::stuck,
                      failed.meaning};
  finding.reason = "could not show that " + failed.meaning;
  if (attempt.use.rule == "stealing") finding.notes.push_back({Kind::advice, advice_on_theft(failed.name)});
  if (const auto def = recursive_def_in(*attempts.question().spec, failed.goal);
      def && attempt.outcome.status != Status::countermodel && !attempts.question().claim.lemma) {
    finding.reason += " (unfolding the recursive def `" + *def + "` and induction on it were not enough)";
    finding.notes.push_back(
        {Kind::advice, "state what the argument needs of `" + *def +
                           "` for all its arguments, as `lemma NAME(n in 0.., ...): P by n`, and "
                           "name the case that is needed here with `using NAME(...)`"});
    return finding;
  }
  finding.obstacle.goal_fails = attempt.outcome.status == Status::countermodel;
  if (const auto& lemma = attempts.question().claim.lemma;
      lemma && attempts.question().claim.form == model::Form::initially) {
    finding.notes.push_back(
        {Kind::advice,
         lemma->measure.empty()
             ? "give a measure for induction with `by`, or split it into smaller lemmas"
             : "name the smaller cases and the lemmas that the step needs, with `using NAME(...)`"});
    return finding;
  }
  if (!finding.obstacle.goal_fails) {
    if (!attempt.outcome.reason.empty()) finding.reason += " (" + attempt.outcome.reason + ")";
    return finding;
  }
  const auto trace = failing_trace(attempts, attempt, attempts.deadline());
  if (!trace || trace->steps.empty()) return finding;

  const std::string message = "this step fails: " + failed.meaning + memory_in(attempts.question(), attempt);
  // No play bears out what the solver has put in a strategy's memory.
  const bool is_replayable = !model::remembers(*attempts.question().spec, attempts.question().claim);
  if (is_replayable && failed.role == rules::Role::hint &&
      (hints.keeping || hints.strategy || !hints.measure.empty())) {
    if (auto play = play_where_hint_fails(attempts, attempt, *trace, thorough)) {
      if (is_about_floor(attempt)) {
        finding.reason += ", or has some other lower bound";
        finding.notes.push_back(
            {Kind::advice,
             "a measure may go below 0, as this one does, if it is bounded: prove a bound "
             "for it in an earlier `always` claim",
             std::move(play)});
      } else {
        finding.notes.push_back({Kind::hint_failed, message, std::move(play)});
      }
      return finding;
    }
  }
  finding.notes.push_back({Kind::not_inductive, message, trace});
  if (attempts.options().shows_start)
    finding.notes.push_back({Kind::not_inductive, "its play has this start", start_in(attempts, attempt)});
  if (!hints.plan.empty() || !attempts.question().claim.line.empty()) {
    finding.notes.push_back({Kind::advice,
                             "after a plan or a loop, a proof knows only `gives` or `keeping`, and within a "
                             "plan only `needs`; if the plan never meets that state, make them rule it out"});
    return finding;
  }
  finding.notes.push_back(
      {Kind::advice, attempts.question().claim.strategy
                         ? "if no play by the strategy reaches that state, rule it out with `keeping`"
                         : "if no play reaches that state, prove an `always` claim that rules it out"});
  return finding;
}

}  // namespace pagoda::prove
