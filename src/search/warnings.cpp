#include "search/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "replay/blame.hpp"

namespace pagoda::search {
namespace {

using model::Form;

constexpr uint64_t kMostStatesForAWarning = 40'000;

std::string where_searched(Docket& docket) {
  const bool complete = std::all_of(docket.cases().begin(), docket.cases().end(),
                                    [](const Case& item) { return item.ruling.covered.complete(); });
  return complete && docket.instances().whole ? "" : " in the states searched";
}

// The claim that the left side of the subject's `->` never holds.
std::optional<evidence::Question> premise_never_holds(const evidence::Question& question) {
  const model::Claim& claim = question.claim;
  const bool fits = claim.form == Form::initially || claim.form == Form::always || claim.form == Form::step ||
                    claim.form == Form::finally;
  if (!fits || claim.subject->op != model::Op::implies) return std::nullopt;
  auto negation = std::make_shared<model::Expr>();
  negation->op = model::Op::logical_not;
  negation->operands = {claim.subject->operands[0]};
  negation->span = negation->operands[0]->span;
  evidence::Question result = question;
  result.claim.subject = std::move(negation);
  result.claim.hints = {};
  return result;
}

}  // namespace

void WarningLog::learn_from(const Workshop& workshop, const evidence::Question& question, Docket& docket,
                            const Deadline& deadline) {
  const model::Spec& spec = *question.spec;
  if (question.claim.form == Form::well_formed && !question.claim.restriction) {
    for (size_t move = 0; move < spec.moves.size(); ++move) {
      const bool played = std::any_of(docket.cases().begin(), docket.cases().end(), [&](const Case& item) {
        const std::vector<bool>& moves = item.ruling.covered.moves_played;
        return move >= moves.size() || moves[move];
      });
      if (played) continue;
      add(spec, {spec.moves[move].span, fmt::format("the move `{}` is never legal{}", spec.moves[move].name,
                                                    where_searched(docket))});
    }
  }
  const auto unmet = premise_never_holds(question);
  if (!unmet) return;
  Docket premise(workshop, *unmet, docket.instances());
  premise.search(deadline, kMostStatesForAWarning);
  const model::Verdict verdict = premise.finding().verdict;
  if (!premise.filled_windows() || (verdict != model::Verdict::proved && verdict != model::Verdict::checked))
    return;
  const model::Expr& left = *unmet->claim.subject->operands[0];
  add(spec, {left.span, fmt::format("{} never holds{}, so {} says nothing there", replay::quoted(left),
                                    where_searched(docket), question.claim.name)});
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): try_emplace moves from it
void WarningLog::add(const model::Spec& spec, Diagnostic warning) {
  const std::lock_guard lock(mutex_);
  const size_t place = warning.span.begin;
  warnings_.try_emplace({spec.source->path, place}, std::move(warning));
}

std::vector<Diagnostic> WarningLog::of(const model::Spec& spec) {
  const std::lock_guard lock(mutex_);
  std::vector<Diagnostic> found;
  for (const auto& [key, warning] : warnings_) {
    if (key.first == spec.source->path) found.push_back(warning);
  }
  return found;
}

}  // namespace pagoda::search
