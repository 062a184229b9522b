#include "replay/replay.hpp"
#include "search/inquiry.hpp"

namespace pagoda::search {
namespace {

enum class LineResult { holds, fails, rules_fault, untold };

LineResult follow_line(Inquiry& inquiry, const model::Claim& claim, evidence::Trace& trace) {
  model::Interpreter& interpreter = inquiry.site().interpreter();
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
    inquiry.note_obstacle(error);
    return LineResult::untold;
  }
}

}  // namespace

std::optional<evidence::Trace> witness_from_lemmas(Inquiry& inquiry) {
  Site& site = inquiry.site();
  for (const size_t lemma : inquiry.claim().hints.lemmas) {
    const model::Claim& line = inquiry.spec().claims[lemma];
    if (line.form != model::Form::line) continue;
    const Starts& starts = site.table().starts(line.from, site.stage().widening, 1);
    if (starts.positions.empty()) continue;
    evidence::Trace trace{site.parameters(), {{std::nullopt, site.table().state(starts.positions.front())}}};
    follow_line(inquiry, line, trace);
    if (!trace.attempted && replay::check_witness(inquiry.question(), trace, site.deadline()).accepted)
      return trace;
  }
  return std::nullopt;
}

Ruling rule_on_line(Inquiry& inquiry) {
  const StateGraph starts = inquiry.site().graph({}, 0);
  Covered covered = inquiry.site().covered(starts);
  std::optional<evidence::Trace> example;
  for (Node start = 0; start < starts.start_count() && !covered.fault; ++start) {
    inquiry.site().deadline().enforce();
    evidence::Trace trace = starts.trace_to(start);
    const LineResult result = follow_line(inquiry, inquiry.claim(), trace);
    if (result == LineResult::fails) return Ruling::refuted_by(std::move(trace));
    if (result == LineResult::rules_fault) covered.fault = trace;
    if (result == LineResult::holds && !example) example = std::move(trace);
  }
  const bool whole = covered.all_starts && inquiry.could_always_tell();
  Ruling ruling = Ruling::unrefuted(std::move(covered), example.has_value(), whole);
  if (ruling.kind == Ruling::Kind::faulted) return ruling;
  if (!whole && !ruling.covered.first_starts) ruling.reason = "there are starts outside the windows";
  ruling.trace = std::move(example);
  return ruling;
}

}  // namespace pagoda::search
