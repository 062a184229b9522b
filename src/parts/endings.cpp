// The parts of `eventually` and `terminates iff`.
#include "elaborate/sets.hpp"
#include "model/inspect.hpp"
#include "parts/variant.hpp"

namespace pagoda::parts {
namespace {

using model::Form;

constexpr size_t kMostMovesRepeated = 4;

// With fewer moves there are fewer plays, so a play that never stops here is one of the game itself.
Part never_stuck(const Variant& variant, const std::string& starts, const std::string& how,
                 const std::string& way) {
  const ExprPtr stuck = elaborate::make(Op::stuck, elaborate::bool_type, {}, span_of("stuck"));
  return variant.part(variant.claim(Form::never, stuck), starts + "play can go on for ever" + how, "endless",
                      way);
}

void add_endless_ways(Parts& parts, const Variant& rest, const ExprPtr& fails) {
  const std::string starts = "from a start with " + quoted(fails) + ", ";
  const auto keeping = [&](const ExprPtr& condition, const std::string& way) {
    Variant kept = rest;
    const ExprPtr rule = kept.for_rules(condition);
    if (!rule) return;
    kept.allow_moves_into(rule);
    parts.push_back(never_stuck(kept, starts, ", keeping " + quoted(condition), way));
  };
  if (rest.whole().hints.keeping) keeping(rest.whole().hints.keeping, "by the hint");
  parts.push_back(never_stuck(rest, starts, ", whatever is played", "by any moves"));
  if (model::reads_of(rest.game, fails).state()) keeping(fails, "by its condition");
  const size_t moves = rest.game.moves.size();
  for (size_t only = 0; moves > 1 && only < std::min(moves, kMostMovesRepeated); ++only) {
    Variant repeating = rest;
    for (size_t other = 0; other < moves; ++other) {
      if (other != only) repeating.game.moves[other].guard = elaborate::make_truth(false, span_of("false"));
    }
    const std::string way = "by " + rest.game.moves[only].name + " alone";
    parts.push_back(never_stuck(repeating, starts, ", " + way, way));
  }
}

}  // namespace

// Where play stops at P, it ends in P just if it passes through P in the game itself.
Parts eventually_parts(const Variant& plain) {
  const model::Claim& whole = plain.whole();
  Variant stopping = plain;
  const ExprPtr goal = stopping.for_rules(whole.subject);
  model::Claim ending = plain.claim(Form::finally, goal ? goal : whole.subject);
  ending.hints.measure = whole.hints.measure;
  const std::string meaning = "every play ends, and ends with " + quoted(whole.subject);
  if (goal) {
    stopping.allow_moves_if(negated(goal));
    return {following(stopping.part(ending, "if play stops at " + quoted(goal) + ", " + meaning, "arrival"))};
  }
  // The claim reads P on the way too.
  return {plain.part(ending, meaning, "arrival"),
          plain.part(plain.claim(Form::always, infix(whole.subject, Op::iff, whole.subject)),
                     quoted(whole.subject) + " always has a value", "value")};
}

Parts terminates_iff_parts(const Variant& plain) {
  const model::Claim& whole = plain.whole();
  const ExprPtr holds = plain.for_init(whole.exactly_when);
  if (!holds) return {};
  const ExprPtr fails = negated(holds);
  const auto none_with = [&](const ExprPtr& condition, const std::string& need) {
    return plain.part(plain.claim(Form::initially, negated(condition)), "no start has " + quoted(condition),
                      need, "vacuously");
  };
  Variant finite = plain;
  finite.allow_starts_if(holds);
  model::Claim ending = finite.claim(Form::terminates, nullptr);
  ending.hints.measure = whole.hints.measure;
  Parts parts{
      none_with(holds, "ending"),
      following(finite.part(ending, "every play from a start with " + quoted(holds) + " ends", "ending")),
      none_with(fails, "endless")};
  Variant rest = plain;
  rest.allow_starts_if(fails);
  add_endless_ways(parts, rest, fails);
  return parts;
}

}  // namespace pagoda::parts
