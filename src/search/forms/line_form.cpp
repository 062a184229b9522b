#include "replay/replay.hpp"
#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

enum class LineResult { holds, fails, rules_fault, untold };

LineResult follow_line(ClaimCheck& check, const model::Claim& claim, evidence::Trace& trace) {
  model::Interpreter& interpreter = check.search().interpreter();
  const auto here = [&] {
    return model::Moment{.now = &trace.steps.back().state, .start = &trace.steps[0].state};
  };
  try {
    for (const model::MoveCall& call : claim.line) {
      const model::Action action = interpreter.action_of(call, here());
      std::optional<model::State> next;
      try {
        next = interpreter.play(trace.steps.back().state, action);
      } catch (const model::Fault&) {
        return LineResult::rules_fault;
      }
      if (!next) {
        trace.attempted = action;
        return LineResult::fails;
      }
      trace.steps.push_back({action, std::move(*next)});
    }
    return interpreter.holds(claim.subject, here()) ? LineResult::holds : LineResult::fails;
  } catch (const model::Fault&) {
    return LineResult::fails;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    check.note_obstacle(error);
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
    follow_line(check, line, trace);
    if (!trace.attempted && replay::check_witness(check.question(), trace).accepted) return trace;
  }
  return std::nullopt;
}

InstanceResult decide_line(ClaimCheck& check) {
  const StateGraph starts = check.search().graph({}, 0);
  Covered covered = check.search().covered(starts);
  std::optional<evidence::Trace> example;
  for (Node start = 0; start < starts.start_count() && !covered.fault; ++start) {
    evidence::Trace trace = starts.trace_to(start);
    const LineResult result = follow_line(check, check.claim(), trace);
    if (result == LineResult::fails) return InstanceResult::refuted_by(std::move(trace));
    if (result == LineResult::rules_fault) covered.fault = trace;
    if (result == LineResult::holds && !example) example = std::move(trace);
  }
  const bool whole = covered.all_starts && check.could_always_tell();
  InstanceResult result = InstanceResult::unrefuted(std::move(covered), example.has_value(), whole);
  if (result.kind == InstanceResult::Kind::faulted) return result;
  if (!whole && !result.covered.first_starts) result.reason = "there are starts outside the windows";
  result.trace = std::move(example);
  return result;
}

}  // namespace pagoda::search
