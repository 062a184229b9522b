#include "model/performance.hpp"
#include "replay/replay.hpp"
#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

enum class LineResult { holds, fails, rules_fault, untold };

// Plays `script`, which is the claim's line or its plan. The first hint to fail gets a note.
LineResult follow_line(ClaimCheck& check, const model::Claim& claim, const model::Script& script,
                       evidence::Trace& trace, std::vector<evidence::Note>& notes) {
  using model::Performance;
  model::Interpreter& interpreter = check.search().interpreter();
  const auto here = [&] {
    return model::Moment{.now = &trace.steps.back().state, .start = &trace.steps[0].state};
  };
  Performance line(interpreter, script, trace.steps[0].state,
                   notes.empty() ? Performance::Hints::tested : Performance::Hints::ignored);
  try {
    const model::Number most = claim.count ? interpreter.evaluate(*claim.count, here()).number() : 0;
    while (!claim.count || most >= static_cast<int64_t>(trace.steps.size() - 1)) {
      const std::optional<model::Action> action = line.next(trace.steps.back().state);
      if (line.breach() && notes.empty())
        notes.push_back({evidence::Note::Kind::hint_failed, *line.breach(), trace});
      if (!action) return interpreter.holds(claim.subject, here()) ? LineResult::holds : LineResult::fails;
      std::optional<model::State> next;
      try {
        next = interpreter.play(trace.steps.back().state, *action);
      } catch (const model::Fault&) {
        return LineResult::rules_fault;
      }
      if (!next) {
        trace.attempted = action;
        return LineResult::fails;
      }
      trace.steps.push_back({action, std::move(*next)});
    }
    return LineResult::fails;
  } catch (const model::Fault&) {
    return LineResult::fails;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    if (check.claim().form == model::Form::line) check.note_obstacle(error);
    return LineResult::untold;
  }
}

}  // namespace

std::optional<evidence::Trace> witness_from_lemmas(ClaimCheck& check) {
  InstanceSearch& search = check.search();
  for (const size_t lemma : check.claim().hints.lemmas) {
    const model::Claim& line = check.spec().claims[lemma];
    if (line.form != model::Form::line) continue;
    const Starts& starts = search.table().starts(line.from, search.stage().widening, 1);
    if (starts.positions.empty()) continue;
    evidence::Trace trace = search.trace_at(starts.positions.front());
    std::vector<evidence::Note> of_the_lemma;
    follow_line(check, line, line.line, trace, of_the_lemma);
    if (!trace.attempted && replay::check_witness(check.question(), trace).accepted) return trace;
  }
  return std::nullopt;
}

std::optional<evidence::Trace> witness_from_plan(ClaimCheck& check, std::vector<evidence::Note>& notes) {
  const model::Claim& claim = check.claim();
  InstanceSearch& search = check.search();
  if (claim.hints.plan.empty() || search.starts().positions.empty()) return std::nullopt;
  evidence::Trace trace = search.trace_at(search.starts().positions.front());
  const LineResult result = follow_line(check, claim, claim.hints.plan, trace, notes);
  if (result == LineResult::holds && replay::check_witness(check.question(), trace).accepted) return trace;
  // Of several starts, the plan may be meant for another.
  if (search.starts().positions.size() > 1) {
    notes.clear();
  } else if (result == LineResult::fails && notes.empty()) {
    notes.push_back(
        {evidence::Note::Kind::hint_failed,
         trace.attempted ? "the plan's next move is illegal" : "the plan does not arrive as claimed",
         std::move(trace)});
  }
  return std::nullopt;
}

InstanceResult decide_line(ClaimCheck& check) {
  std::vector<evidence::Note> notes;
  const StateGraph starts = check.search().graph({}, 0);
  Covered covered = check.search().covered(starts);
  std::optional<evidence::Trace> example;
  for (Node start = 0; start < starts.start_count() && !covered.fault; ++start) {
    evidence::Trace trace = starts.trace_to(start);
    const LineResult result = follow_line(check, check.claim(), check.claim().line, trace, notes);
    if (result == LineResult::fails) return InstanceResult::refuted_by(std::move(trace));
    if (result == LineResult::rules_fault) covered.fault = trace;
    if (result == LineResult::holds && !example) example = std::move(trace);
  }
  const bool whole = covered.all_starts && check.could_always_tell();
  InstanceResult result = InstanceResult::unrefuted(std::move(covered), example.has_value(), whole);
  if (result.kind == InstanceResult::Kind::faulted) return result;
  if (!whole && !result.covered.first_starts) result.reason = "there are starts outside the windows";
  result.trace = std::move(example);
  result.notes = std::move(notes);
  return result;
}

}  // namespace pagoda::search
