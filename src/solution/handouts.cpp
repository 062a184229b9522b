#include "solution/handouts.hpp"

#include "solution/render/render.hpp"

namespace pagoda::solution {

using evidence::ClaimResult, evidence::SpecResult;

bool Handouts::is_asked(const SpecResult& results, const ClaimResult& result) const {
  return is_in(results.spec->claims[result.claim].name, asked_);
}

bool Handouts::is_wanted(const SpecResult& results, const ClaimResult& result) const {
  const model::Claim& claim = results.spec->claims[result.claim];
  const bool is_settled =
      result.finding.verdict == model::Verdict::proved || result.finding.verdict == model::Verdict::refuted;
  if (!is_settled || result.skipped) return false;
  return is_asked(results, result) || (asked_.empty() && claim.form != model::Form::well_formed &&
                                       !result.discovered && !claim.is_imported);
}

bool Handouts::stands_alone(const SpecResult& results, const ClaimResult& result) const {
  return is_wanted(results, result) && (is_asked(results, result) || !user_of(results, result));
}

Solution Handouts::solution_of(const SpecResult& results, const ClaimResult& result) {
  const auto problems = std::ranges::count_if(
      results.claims, [&](const ClaimResult& each) { return stands_alone(results, each); });
  return author_.solution_of(results, result, asked_.empty() && problems > 1).value();
}

report::Lines Handouts::text(const SpecResult& results, const ClaimResult& result,
                             const report::Style& style) {
  if (stands_alone(results, result)) {
    const auto first = std::ranges::find_if(
        results.claims, [&](const ClaimResult& each) { return stands_alone(results, each); });
    return terminal_lines(solution_of(results, result), &*first == &result, style);
  }
  const ClaimResult* user = user_of(results, result);
  if (!user || !is_wanted(results, *user)) return {};
  return report::wrapped(
      report::printable("This is a lemma in the solution of " + results.spec->claims[user->claim].name + "."),
      style.width);
}

void Handouts::html(const report::html::Element& parent, const SpecResult& results,
                    const ClaimResult& result) {
  if (is_wanted(results, result)) add_html(parent, solution_of(results, result));
}

std::string Handouts::latex(const report::Results& all) {
  std::vector<Sheet> sheets;
  for (const SpecResult& results : all) {
    if (!results.spec) continue;
    Sheet& sheet = sheets.emplace_back(Sheet{results.spec->name, {}});
    for (const ClaimResult& result : results.claims) {
      if (stands_alone(results, result)) sheet.solutions.push_back(solution_of(results, result));
    }
  }
  return latex_of(sheets);
}

}  // namespace pagoda::solution
