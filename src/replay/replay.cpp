#include "replay/replay.hpp"

#include "evidence/answered.hpp"
#include "replay/correspondence.hpp"
#include "replay/forms.hpp"

namespace pagoda::replay {
namespace {

using model::Form;

// The play's own moves, as one side's answers. They are enough where the other side never has a choice.
evidence::Counterplay counterplay_in(const Playback& play, size_t player) {
  evidence::Counterplay counterplay{player, {}};
  for (size_t step = 0; step < play.moves(); ++step) {
    if (play.state(step).turn != player) continue;
    counterplay.replies.push_back({*play.action_into(step + 1), play.state(step)});
  }
  return counterplay;
}

std::string refute_by_forced_play(Playback& play) {
  try {
    return refute_by_counterplay(play, counterplay_in(play, 0));
  } catch (const Rejection&) {
    return refute_by_counterplay(play, counterplay_in(play, 1));
  }
}

std::string refute_isomorphic(Playback& play, const Deadline& deadline) {
  Correspondence correspondence(play.interpreter(), play.claim(), deadline);
  if (const auto mismatch = correspondence.compare(play.last()).mismatch) return *mismatch;
  throw Rejection("the two games agree in the last state");
}

std::string refute(Playback& play, const Deadline& deadline) {
  switch (play.claim().form) {
    case Form::initially:
    case Form::always:
    case Form::never: return refute_state_claim(play);
    case Form::terminates:
    case Form::finally: return refute_ending_claim(play);
    case Form::reachable:
    case Form::exactly: return refute_reachable(play);
    case Form::line: return refute_line(play);
    case Form::losing_iff: return refute_losing_iff(play);
    case Form::grundy: return refute_grundy(play);
    case Form::wins:
    case Form::never_loses:
    case Form::drawn: return play.claim().strategy ? refute_strategy(play) : refute_by_forced_play(play);
    case Form::isomorphic: return refute_isomorphic(play, deadline);
    case Form::invariant:
    case Form::decreases:
    case Form::increases:
    case Form::nonincreasing:
    case Form::nondecreasing:
    case Form::step: return refute_move_claim(play);
    case Form::greatest:
    case Form::least:
    case Form::longest:
    case Form::unbounded:
    case Form::plays:
    case Form::cheapest:
    case Form::value: return refute_by_fault(play);
    case Form::eventually: return refute_eventually(play);
    case Form::terminates_iff: return refute_terminates_iff(play);
    case Form::well_formed: break;
  }
  throw InternalError("`well_formed` is judged before there is a play");
}

// A trace with no steps names an instance that is said to have no start.
std::string refute_without_start(const evidence::Question& question, const evidence::Trace& trace,
                                 const Deadline& deadline) {
  const model::Claim& claim = question.claim;
  if (claim.form != Form::reachable && claim.form != Form::exactly) throw Rejection("the play has no start");
  model::Interpreter interpreter(allowed_instance(question, trace.parameters), deadline);
  if (!interpreter.holds(claim.restriction) || !interpreter.holds(claim.exactly_when)) {
    throw Rejection("the claim asks nothing of this instance");
  }
  const auto stop = [](const model::State&) { return false; };
  if (interpreter.for_each_start(stop, {.ignore_finite_windows = true}) != model::Coverage::all) {
    throw Rejection("the instance may have a start");
  }
  return "this instance has no start";
}

// Every fault of the rules has become a Rejection by now, so one that is left is the claim's own.
std::string refute_in_scope(Playback& play, const std::function<std::string()>& examine) {
  try {
    play.require_in_scope();
    return examine();
  } catch (const model::Fault& fault) {
    return "the claim faults: " + describe_fault(fault);
  }
}

}  // namespace

Judgement check_play(const evidence::Question& question, const evidence::Trace& trace,
                     const Deadline& deadline) {
  return judge([&] {
    Playback(question, trace, deadline).require_in_scope();
    return std::string("the play is legal");
  });
}

Judgement check_counterexample(const evidence::Question& question, const evidence::Trace& trace,
                               const Deadline& deadline) {
  return judge([&] {
    evidence::require_answered(question.claim);
    if (question.claim.form == Form::well_formed) return refute_well_formed(question, trace, deadline);
    if (trace.steps.empty()) return refute_without_start(question, trace, deadline);
    Playback play(question, trace, deadline);
    if (question.claim.lemma && !question.claim.lemma->binders.empty())
      return refute_in_scope(play, [&] { return refute_lemma(play, trace.lemma_values); });
    return refute_in_scope(play, [&] { return refute(play, deadline); });
  });
}

Judgement check_witness(const evidence::Question& question, const evidence::Trace& trace,
                        const Deadline& deadline) {
  return judge([&] {
    const model::Claim& claim = question.claim;
    evidence::require_answered(claim);
    Playback play(question, trace, deadline);
    play.require_in_scope();
    model::Interpreter& interpreter = play.interpreter();
    if (claim.form != Form::reachable || !interpreter.holds(claim.exactly_when) ||
        !interpreter.holds(claim.subject, play.at(play.moves()))) {
      throw Rejection("the play does not end in the claim's goal");
    }
    require_clean(play);
    if (claim.count &&
        interpreter.evaluate(*claim.count) != model::Value(static_cast<int64_t>(play.moves()))) {
      throw Rejection("the play is not of the claimed length");
    }
    return std::string("the play reaches the goal");
  });
}

Judgement check_counterplay(const evidence::Question& question, const evidence::Trace& trace,
                            const evidence::Counterplay& counterplay, const Deadline& deadline) {
  return judge([&] {
    evidence::require_answered(question.claim);
    Playback play(question, trace, deadline);
    return refute_in_scope(play, [&] { return refute_by_counterplay(play, counterplay); });
  });
}

Judgement check_strategy(const evidence::Question& question, const evidence::Trace& trace,
                         const evidence::Counterplay& strategy) {
  return judge([&] {
    evidence::require_answered(question.claim);
    Playback play(question, trace, {});
    play.require_in_scope();
    require_strategy(play, strategy);
    return std::string("the strategy meets every move");
  });
}

}  // namespace pagoda::replay
