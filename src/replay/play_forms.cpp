#include <fmt/core.h>

#include <set>
#include <utility>

#include "model/describe.hpp"
#include "model/faults.hpp"
#include "model/performance.hpp"
#include "replay/blame.hpp"
#include "replay/forms.hpp"

namespace pagoda::replay {
namespace {

using model::Form;

std::string moves_text(size_t moves) { return counted(static_cast<int64_t>(moves), "move"); }

std::string when_text(size_t moves) { return moves == 0 ? "at the start" : "after " + moves_text(moves); }

std::string refute_step(Playback& play, const model::Moment& moment, const std::string& move) {
  const model::Claim& claim = play.claim();
  if (claim.after) {
    const model::Action& action = *play.action_into(play.moves());
    if (action.move != claim.after->move) throw Rejection("the last move is not of the kind claimed about");
    if (!claim.after->arguments.empty()) play.interpreter().bind(claim.after->arguments, action.arguments);
  }
  if (play.interpreter().holds(claim.subject, moment)) throw Rejection("the claim holds on the last move");
  return fmt::format("on the move {}, {}", move, blame(play.interpreter(), *claim.subject, moment));
}

// A fault of the goal spoils one play, and there may be another.
std::string refute_by_dead_end(Playback& play, const model::Fault& fault, const model::Number& claimed) {
  const std::optional<size_t> moves = shortest_clean_play(play);
  if (moves && (!play.claim().count || claimed == static_cast<int64_t>(*moves)))
    throw Rejection("another play reaches the goal without a fault");
  return fmt::format("the claim faults: {}; {}", describe_fault(fault),
                     moves ? "the shortest play without a fault takes " + moves_text(*moves)
                           : "no play reaches the goal without a fault");
}

constexpr size_t kMostCleanStates = 20'000;

void require_all(model::Coverage coverage) {
  if (coverage != model::Coverage::all) throw Unsupported("another play may reach the goal without a fault");
}

std::optional<size_t> shortest_clean(model::Interpreter& rules, const model::ExprPtr& goal) {
  using Position = std::pair<model::State, model::State>;  // the start, and the state now
  constexpr model::Reach kWhole{.widening = 0, .ignore_finite_windows = true};
  std::set<Position> met;
  std::vector<const Position*> level;
  const auto meet = [&](const model::State& start, const model::State& state) {
    const auto [position, is_new] = met.emplace(start, state);
    if (is_new) level.push_back(&*position);
    return met.size() <= kMostCleanStates;
  };
  require_all(rules.for_each_start([&](const model::State& start) { return meet(start, start); }, kWhole));
  for (size_t moves = 0; !level.empty(); ++moves) {
    std::vector<const Position*> open;
    for (const Position* position : std::exchange(level, {})) {
      try {
        if (rules.holds(goal, {.now = &position->second, .start = &position->first})) return moves;
        open.push_back(position);
      } catch (const model::Fault&) {
        continue;
      }
    }
    for (const Position* position : open) {
      const auto go_on = [&](const model::Action&, model::State&& next) {
        return meet(position->first, next);
      };
      require_all(rules.for_each_move(position->second, go_on, kWhole));
    }
  }
  return std::nullopt;
}

}  // namespace

bool change_fits(Form form, const model::Value& before, const model::Value& after) {
  const auto [direction, is_strict] = row_of(form).trend;
  return after == before ? !is_strict : direction == (after < before ? -1 : 1);
}

std::string refute_state_claim(Playback& play) {
  const model::Claim& claim = play.claim();
  const size_t step = claim.form == Form::initially ? 0 : play.moves();
  if (play.interpreter().holds(claim.subject, play.at(step)) != (claim.form == Form::never)) {
    throw Rejection("the claim holds " + when_text(step));
  }
  return when_text(step) + ", " + blame(play.interpreter(), *claim.subject, play.at(step));
}

std::string refute_move_claim(Playback& play) {
  // A quantity must have a value even in a start that has no move.
  if (play.claim().form != Form::step) play.interpreter().evaluate(*play.claim().subject, play.at(0));
  const model::Moment moment = play.last_move();
  const std::string move = model::describe(play.spec(), *play.action_into(play.moves()));
  if (play.claim().form == Form::step) return refute_step(play, moment, move);

  const model::Expr& quantity = *play.claim().subject;
  const model::Value before = play.interpreter().evaluate(quantity, play.at(play.moves() - 1));
  const model::Value after = play.interpreter().evaluate(quantity, play.at(play.moves()));
  if (change_fits(play.claim().form, before, after)) throw Rejection("the claim holds on the last move");
  const std::string old_value = model::describe(play.spec(), quantity.type, before);
  if (before == after) return fmt::format("{} leaves {} at {}", move, quoted(quantity), old_value);
  return fmt::format("{} takes {} from {} to {}", move, quoted(quantity), old_value,
                     model::describe(play.spec(), quantity.type, after));
}

std::string refute_ending_claim(Playback& play) {
  const model::Claim& claim = play.claim();
  if (const auto knot = play.trace().loops_to) {
    return fmt::format("play can go on for ever: the state {} comes back {} later", when_text(*knot),
                       moves_text(play.moves() - *knot));
  }
  if (claim.count) {
    const model::Number bound = play.interpreter().evaluate(*claim.count, play.at(0)).number();
    const model::Number length = static_cast<int64_t>(play.moves());
    if (length > bound)
      return fmt::format("this play has {}, more than {}", counted(length, "move"), bound.text());
    if (claim.count_is_exact && length < bound && play.ending(play.last())) {
      return fmt::format("this play ends after {}, not {}", counted(length, "move"), bound.text());
    }
  }
  if (claim.form == Form::finally && play.ending(play.last()) &&
      !play.interpreter().holds(claim.subject, play.at(play.moves()))) {
    return "play ends here, and " + blame(play.interpreter(), *claim.subject, play.at(play.moves()));
  }
  throw Rejection("the play neither loops nor ends against the claim");
}

std::string refute_reachable(Playback& play) {
  const model::Claim& claim = play.claim();
  model::Interpreter& interpreter = play.interpreter();
  const bool claimed = interpreter.holds(claim.exactly_when);
  const model::Number shortest = claim.count ? interpreter.evaluate(*claim.count).number() : 0;
  try {
    if (claim.form == Form::reachable && claimed) require_clean(play);
  } catch (const model::Fault& fault) {
    return refute_by_dead_end(play, fault, shortest);
  }
  const bool reached = interpreter.holds(claim.subject, play.at(play.moves()));
  if (claim.form == Form::reachable && reached && !claimed) {
    return fmt::format("{} holds {}, though {}", quoted(*claim.subject), when_text(play.moves()),
                       blame(interpreter, *claim.exactly_when, {}));
  }
  if (claim.form == Form::reachable && reached &&
      model::Number(static_cast<int64_t>(play.moves())) < shortest) {
    return fmt::format("{} already holds {}, sooner than the {} claimed", quoted(*claim.subject),
                       when_text(play.moves()), shortest.text());
  }
  throw Rejection("one play cannot show that");
}

std::string refute_line(Playback& play) {
  const model::Claim& claim = play.claim();
  model::Interpreter& interpreter = play.interpreter();
  const model::Number most = claim.count ? interpreter.evaluate(*claim.count, play.at(0)).number() : 0;
  model::Performance line(interpreter, claim.line, play.state(0), model::Performance::Hints::ignored);
  for (size_t step = 0; step < play.moves(); ++step) {
    if (line.next(play.state(step)) != *play.action_into(step + 1))
      throw Rejection("the play leaves the line");
  }
  if (claim.count && most < static_cast<int64_t>(play.moves()))
    return "the line takes more than " + counted(most, "move");
  const std::optional<model::Action> next = line.next(play.last());
  if (!next) {
    const model::Moment end = play.at(play.moves());
    if (interpreter.holds(claim.subject, end)) throw Rejection("the line ends as claimed");
    return "at the end of the line, " + blame(interpreter, *claim.subject, end);
  }
  if (by_the_rules([&] { return interpreter.play(play.last(), *next); })) throw Rejection("the line goes on");
  return fmt::format("move {} of the line, {}, is illegal{}", play.moves() + 1,
                     model::describe(play.spec(), *next), why_illegal(interpreter, play.last(), *next));
}

void require_clean(Playback& play) {
  if (!model::may_fault(play.spec(), play.claim().subject)) return;
  for (size_t step = 0; step <= play.moves(); ++step)
    play.interpreter().holds(play.claim().subject, play.at(step));
}

std::optional<size_t> shortest_clean_play(Playback& play) {
  return by_the_rules([&] { return shortest_clean(play.interpreter(), play.claim().subject); });
}

}  // namespace pagoda::replay
