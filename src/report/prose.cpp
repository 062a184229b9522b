#include "report/prose.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "report/quantities.hpp"
#include "report/wording.hpp"

namespace pagoda::report {
namespace {

std::string in_backquotes(const model::ExprPtr& expr) { return "`" + spelling_of(*expr) + "`"; }

std::string result_prose(const model::Spec& spec, const model::Claim& claim) {
  std::string text = claim.form == Form::drawn ? "neither player can force a win"
                                               : player_name(spec, claim.player) +
                                                     (claim.form == Form::wins ? " wins" : " never loses");
  if (claim.strategy) text += " with the strategy `" + spec.strategies[*claim.strategy].name + "`";
  if (claim.count) text += " within " + in_backquotes(claim.count) + " moves";
  if (claim.from) text += " from every start where " + in_backquotes(claim.from);
  if (claim.exactly_when) text += " from just the starts where " + in_backquotes(claim.exactly_when);
  return text;
}

std::string unrestricted_prose(const model::Spec& spec, const model::Claim& claim) {
  const std::string subject = claim.subject ? in_backquotes(claim.subject) : "";
  if (claim.lemma) {
    return in_backquotes(claim.lemma->body) + (claim.form == Form::always ? " always holds" : " holds") +
           (claim.lemma->binders.empty() ? "" : ", at all values of the lemma's binders");
  }
  switch (claim.form) {
    case Form::well_formed: return statement_of(claim);
    case Form::initially: return subject + " holds at the start";
    case Form::always: return subject + " always holds";
    case Form::never: return subject + " never holds";
    case Form::invariant: return "no move changes " + subject;
    case Form::decreases: return "every move lowers " + subject;
    case Form::increases: return "every move raises " + subject;
    case Form::nonincreasing: return "no move raises " + subject;
    case Form::nondecreasing: return "no move lowers " + subject;
    case Form::step:
      return fmt::format("every {} satisfies {}",
                         claim.after ? "`" + spec.moves[claim.after->move].name + "`" : "move", subject);
    case Form::terminates:
      if (!claim.count) return "every play ends";
      return fmt::format("every play ends {} {} moves", claim.count_is_exact ? "after exactly" : "within",
                         in_backquotes(claim.count));
    case Form::finally: return "every play ends, and then " + subject + " holds";
    case Form::reachable:
      return fmt::format(
          "some play leads to {}{}{}", subject,
          claim.count ? ", and the shortest takes " + in_backquotes(claim.count) + " moves" : "",
          claim.exactly_when ? ", just when " + in_backquotes(claim.exactly_when) : "");
    case Form::exactly:
      return fmt::format("there are exactly {} positions{}", in_backquotes(claim.count),
                         claim.subject ? " where " + subject : "");
    case Form::losing_iff: return "the player to move loses exactly where " + subject + " holds";
    case Form::grundy: return "the Grundy value is " + subject;
    case Form::wins:
    case Form::never_loses:
    case Form::drawn: return result_prose(spec, claim);
    case Form::greatest:
    case Form::least:
      return fmt::format("the {} value of {} is {}", row_of(claim.form).word, subject,
                         in_backquotes(claim.count));
    case Form::longest: return "the longest play has " + in_backquotes(claim.count) + " moves";
    case Form::eventually: return "every play passes through " + subject;
    case Form::unbounded: return subject + " has no upper bound";
    case Form::terminates_iff:
      return "every play from a start ends just if " + in_backquotes(claim.exactly_when) + " holds there";
    case Form::plays:
      return fmt::format("there are exactly {} plays{}", in_backquotes(claim.count),
                         claim.subject ? " to " + subject : "");
    case Form::cheapest: return "the cheapest play to " + subject + " costs " + in_backquotes(claim.count);
    case Form::value: return "best play ends with the payoff " + in_backquotes(claim.count);
    case Form::line:
    case Form::isomorphic: break;
  }
  return "`" + statement_of(claim) + "`";
}

}  // namespace

std::string prose_of(const model::Spec& spec, const model::Claim& claim) {
  return unrestricted_prose(spec, claim) +
         (claim.restriction ? ", if " + in_backquotes(claim.restriction) : "");
}

}  // namespace pagoda::report
