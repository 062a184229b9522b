#include "search/forms/win_claims.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "replay/blame.hpp"

namespace pagoda::search {
namespace {

std::string opposite_of(const model::Spec& spec, const WinClaim& part) {
  const std::string player = player_name(spec, part.player);
  const std::string within = part.within ? " within " + replay::counted(part.within->number(), "move") : "";
  if (!part.wins) return fmt::format("{} can force a win{}", player, within);
  return fmt::format("{} can keep {} from winning{}", player_name(spec, 1 - part.player), player, within);
}

}  // namespace

std::vector<WinClaim> claims_at(ClaimCheck& check, const model::State& start) {
  const model::Claim& claim = check.claim();
  if (claim.form == model::Form::drawn) return {{0, false}, {1, false}};
  if (claim.form == model::Form::never_loses) return {{1 - claim.player, false}};
  const model::Moment moment{.now = &start, .start = &start};
  const auto within = claim.count ? check.evaluate(*claim.count, moment) : std::nullopt;
  const auto wins = claim.exactly_when ? check.evaluate(*claim.exactly_when, moment) : model::Value(1);
  if (!wins || (claim.count && !within)) return {};
  return {{claim.player, wins->truth(), within}};
}

InstanceResult judge_starts(ClaimCheck& check, KnownGame& game, const Covered& covered) {
  InstanceSearch& search = check.search();
  const Starts& starts = search.starts();
  size_t decided = 0;
  for (const PositionId position : starts.positions) {
    const model::State start = search.table().state(position);
    std::vector<WinClaim> parts;
    try {
      parts = claims_at(check, start);
    } catch (const model::Fault&) {
      return InstanceResult::refuted_by(search.trace_at(position));
    }
    bool known = !parts.empty();
    for (const WinClaim& part : parts) {
      const std::optional<bool> wins = game.can_force(start, part);
      known = known && wins;
      if (!wins || *wins == part.wins) continue;
      InstanceResult result = InstanceResult::refuted_by_search(covered, opposite_of(search.spec(), part),
                                                                search.trace_at(position));
      game.refute(start, part, result);
      return result;
    }
    decided += known ? 1 : 0;
  }
  // A start's value may be certain though the graph goes on.
  return InstanceResult::unrefuted(covered, decided > 0, starts.whole && decided == starts.positions.size());
}

}  // namespace pagoda::search
