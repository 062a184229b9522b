// The claims that state a figure: `greatest`, `least`, `longest play`, `at cost` and `exactly K plays`.
#include <fmt/core.h>

#include "model/faults.hpp"
#include "model/inspect.hpp"
#include "replay/blame.hpp"
#include "search/figures/figures.hpp"
#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

using model::Number;

std::string name_of_figure(const model::Claim& claim) {
  if (claim.form == Form::longest) return "the length of the longest play";
  const std::string subject = claim.subject ? replay::quoted(*claim.subject) : "";
  if (claim.form == Form::plays) return "the number of plays" + (claim.subject ? " to " + subject : "");
  if (claim.form == Form::cheapest) return "the least cost of a play to " + subject;
  return fmt::format("the {} value of {}", row_of(claim.form).word, subject);
}

std::string why_absent(const model::Claim& claim) {
  if (claim.form == Form::cheapest) return "no play leads to " + replay::quoted(*claim.subject);
  if (claim.form == Form::plays && claim.subject) {
    return fmt::format("from the end of this play, one can go round any number of times on the way to {}",
                       replay::quoted(*claim.subject));
  }
  return claim.form == Form::plays || claim.form == Form::longest ? "this play never ends"
                                                                  : "this instance has no start";
}

bool is_wrong(const Figure& figure, const Number& claimed) {
  return figure.is_absent || (figure.at_least && claimed < *figure.at_least) ||
         (figure.at_most && claimed > *figure.at_most);
}

std::string figure_text(const Figure& figure, const Number& claimed) {
  if (figure.known()) return figure.known().value().text();
  const bool is_higher = figure.at_least && claimed < *figure.at_least;
  return is_higher ? "at least " + figure.at_least.value().text()
                   : "at most " + figure.at_most.value().text();
}

InstanceResult refuted_by_figure(ClaimCheck& check, const Covered& covered, Figure figure,
                                 const Number& claimed) {
  // Searches this small are worth finishing, to tell the true figure.
  constexpr uint64_t kStatesWorthAFigure = 50'000;
  const std::string reason = figure.is_absent ? why_absent(check.claim())
                                              : fmt::format("{} is {}, not {}", name_of_figure(check.claim()),
                                                            figure_text(figure, claimed), claimed.text());
  InstanceResult result = InstanceResult::refuted_by_search(covered, reason, std::move(figure.play));
  result.provisional = !figure.is_absent && !figure.known() && covered.stop == Stop::budget &&
                       check.search().stage().states < kStatesWorthAFigure;
  return result;
}

// `is_whole` says that the claim's expressions cannot fault in what the search has left out.
InstanceResult judged(ClaimCheck& check, const Covered& covered, Figure figure, bool is_whole = true) {
  const model::Claim& claim = check.claim();
  const auto claimed = check.of_parameters(*claim.count);
  if (!claimed) return {};
  if (is_wrong(figure, claimed->number()))
    return refuted_by_figure(check, covered, std::move(figure), claimed->number());
  const bool is_least = claim.form == Form::least || claim.form == Form::cheapest;
  const bool is_exact = figure.known() && is_whole;
  const bool is_met = (is_least ? figure.at_most : figure.at_least) == claimed->number();
  InstanceResult result =
      InstanceResult::unrefuted(covered, is_exact || (is_met && covered.stop <= Stop::depth), is_exact);
  if (is_met) result.trace = std::move(figure.play);
  return result;
}

// K reads the state, so each start has a figure of its own.
InstanceResult judge_longest_by_start(ClaimCheck& check, const Plays& plays, const Covered& covered) {
  const LongestPlays longest(plays);
  Node known = 0;
  for (Node start = 0; start < plays.start_count(); ++start) {
    const Number claimed = value_at_start(check, *check.claim().count, plays, start).number();
    if (is_wrong(longest.from(start), claimed))
      return refuted_by_figure(check, covered, longest.with_play(start), claimed);
    known += longest.from(start).known() ? 1 : 0;
  }
  return InstanceResult::unrefuted(covered, known > 0, known == plays.start_count() && covered.all_starts);
}

InstanceResult judge_longest(ClaimCheck& check, const Plays& plays, const Covered& covered) {
  if (plays.start_count() == 0 || model::reads_of(check.spec(), check.claim().count).state())
    return judge_longest_by_start(check, plays, covered);
  const LongestPlays longest(plays);
  const auto rank = [&](Node start) {
    const Figure figure = longest.from(start);
    return std::pair(figure.is_absent, figure.at_least);
  };
  Node best = 0;
  for (Node start = 1; start < plays.start_count(); ++start) {
    if (rank(best) < rank(start)) best = start;
  }
  Figure figure = longest.with_play(best);
  if (!plays.hides_nothing()) figure.at_most.reset();
  return judged(check, covered, std::move(figure));
}

}  // namespace

InstanceResult decide_figure(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  if (claim.form == Form::longest || claim.form == Form::plays) {
    return judge_plays(check, claim.subject, [&](const Plays& plays, const Covered& covered) {
      return claim.form == Form::longest
                 ? judge_longest(check, plays, covered)
                 : judged(check, covered, number_of_plays(plays, claim.subject != nullptr));
    });
  }
  const StateGraph graph = check.search().graph(check.product());
  const Covered covered = check.search().covered(graph);
  if (covered.fault) return InstanceResult::unrefuted(covered, false, false);
  if (claim.form == Form::cheapest) {
    return judged(check, covered, least_cost(graph, claim.subject),
                  graph.complete() || !model::may_fault(check.spec(), claim.subject));
  }
  return judged(check, covered,
                (claim.form == Form::greatest ? greatest_value : least_value)(graph, *claim.subject));
}

}  // namespace pagoda::search
