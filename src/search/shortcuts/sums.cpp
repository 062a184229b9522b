#include "search/shortcuts/sums.hpp"

#include <fmt/ranges.h>

#include "model/describe.hpp"
#include "search/claims/claim_search.hpp"
#include "search/scope/scope_text.hpp"
#include "search/shortcuts/pruned.hpp"
#include "search/whole_scope.hpp"
#include "sums/sizes.hpp"

namespace pagoda::search {
namespace {

constexpr std::string_view kPeriods = "periods";

InstanceResult decide_by_sums(ClaimCheck& check) try {
  InstanceSearch& search = check.search();
  const Starts& starts = search.starts();
  if (!starts.whole || starts.faulted) throw Unsupported("the starts cannot all be listed");
  if (starts.positions.empty()) return {InstanceResult::Kind::vacuous, {}};
  const size_t memory = search.options().memory_bytes;
  sums::Sum sum(search.interpreter().shared_instance(),
                memory - std::min(memory, search.table().memory_bytes()));
  const auto start = [&](size_t place) { return search.table().state(starts.positions[place]); };
  std::optional<sums::Objection> objection = sums::judge(check.claim(), sum, starts.positions.size(), start);
  if (!objection) return {InstanceResult::Kind::holds, {}};
  return InstanceResult::refuted_by_search({}, objection->reason, std::move(objection->play));
} catch (const model::Fault&) {
  throw Unsupported("the rules or the claim may fault");
}

std::string scope_of_all_sizes(const evidence::Question& question, const sums::AllSizes& found) {
  const model::Spec& spec = *question.spec;
  std::vector<std::string> names = mapped(spec.parameters, &model::Parameter::name);
  for (const model::Variable& variable : spec.variables) {
    if (!variable.initial) names.push_back(variable.name);
  }
  std::vector<std::string> limits;
  for (const model::Setting& setting : question.settings) {
    limits.push_back(fmt::format("{} in {}..{}", spec.parameters[setting.parameter].name, setting.low.text(),
                                 setting.high.text()));
  }
  for (const model::ExprPtr& limit : {question.claim.restriction, question.claim.from}) {
    if (limit) limits.push_back(model::quote(limit->span));
  }
  const auto periods = mapped(found.periods, [](const sums::Period& one) {
    return fmt::format("period {} from {}", one.length, one.start);
  });
  return fmt::format("{}{}{}{}, by Grundy values{}{}", names.empty() ? "for every play" : "for all ",
                     fmt::join(names, ", "), limits.empty() ? "" : " with ", fmt::join(limits, " and "),
                     periods.empty() ? "" : " with ", fmt::join(periods, " and "));
}

Finding decide_by_periods(const evidence::Question& question, const Options& options) try {
  evidence::Question bare = question;
  bare.spec = without_windows(question.spec);
  sums::AllSizes found = sums::judge_all_sizes(bare, options.memory_bytes);
  Finding finding;
  if (found.objection) {
    finding =
        refuted_at(bare, found.parameters, 0, found.objection->reason, std::move(found.objection->play));
  } else {
    finding.verdict = Verdict::proved;
    finding.method = "search";
    finding.scope = scope_of_all_sizes(question, found);
  }
  finding.searched = {
      {.parameters = found.parameters, .widening = kWithoutWindows, .reduction = std::string(kPeriods)}};
  return finding;
} catch (const OutOfTime& stop) {
  Finding nothing = unknown_for(stop.what());
  nothing.obstacle.kind = evidence::Obstacle::Kind::out_of_budget;
  return nothing;
} catch (const Unsupported& obstacle) {
  return unknown_for(obstacle.what());
} catch (const model::Fault&) {
  return unknown_for("the rules or the claim may fault");
} catch (const std::bad_alloc&) {
  return unknown_for(stop_text(Stop::memory));
}

// One instance with a fixed start is left to sums.
bool suits_periods(const model::Spec& spec, const model::Claim& claim) {
  const bool has_sizes =
      !spec.parameters.empty() || !std::ranges::all_of(spec.variables, [](const auto& variable) {
        return variable.initial || is_finite(*variable.domain);
      });
  return has_sizes && sums::suits(spec, claim) && sums::has_heaps(spec);
}

}  // namespace

Shortcut by_sums() { return {"sums", &native::Tuning::sums, sums::suits, decide_by_sums, is_worth_pruning}; }

Shortcut by_periods() {
  return {.name = kPeriods,
          .is_on = &native::Tuning::periods,
          .suits = suits_periods,
          .decide = nullptr,
          .decide_all = decide_by_periods};
}

}  // namespace pagoda::search
