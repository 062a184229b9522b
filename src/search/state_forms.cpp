#include <fmt/core.h>

#include "model/faults.hpp"
#include "replay/blame.hpp"
#include "search/scope.hpp"
#include "search/short_plays.hpp"
#include "search/survey.hpp"

namespace pagoda::search {
namespace {

// Searches this small are worth finishing, to tell the true figure along with a refutation.
constexpr uint64_t kStatesWorthFinishing = 200'000;
constexpr uint64_t kStatesWorthAShortestPlay = 4'000;

// Every play of at most `moves` moves is in the search, and the subject could be evaluated all along it.
bool windows_hold_all_plays(Inquiry& inquiry, const Sightings& seen, uint64_t moves) {
  const Covered& covered = seen.covered;
  if (!covered.all_starts || (seen.first_untold_level && *seen.first_untold_level <= moves)) return false;
  if (covered.stop != Stop::exhausted && covered.depth < moves) return false;
  if (moves == 0 || (covered.all_moves && !covered.cut_off && !covered.fault)) return true;
  const auto reaches = [](const Covered& part) { return part.stop <= Stop::depth && !part.fault; };
  const Covered expanded = survey(inquiry, moves).covered;
  const Covered inner = survey(inquiry, moves - 1).covered;
  return reaches(expanded) && expanded.all_moves && reaches(inner) && !inner.cut_off;
}

// The search met the subject on no play this short. This says that it missed none either.
bool saw_all_plays(Inquiry& inquiry, const Sightings& seen, uint64_t moves) {
  return windows_hold_all_plays(inquiry, seen, moves) ||
         (seen.covered.depth >= moves &&
          no_short_play_reaches(inquiry.site().interpreter(), *inquiry.claim().subject, moves));
}

Ruling rule_on_unreachable(Sightings seen) {
  if (seen.first) return Ruling::refuted_by(std::move(*seen.first));
  const bool all = seen.covered.complete() && !seen.first_untold_level;
  return Ruling::unrefuted(std::move(seen.covered), seen.decided > 0, all);
}

Ruling rule_on_witness(Inquiry& inquiry, Sightings seen, const std::optional<model::Value>& claimed) {
  evidence::Trace& trace = seen.first.value();
  const uint64_t moves = trace.steps.size() - 1;
  const model::Value length = static_cast<int64_t>(moves);
  if (claimed && length < *claimed) return Ruling::refuted_by(std::move(trace));
  if (claimed && length > *claimed) {
    const auto bound = as_count(*claimed);
    if (bound && !saw_all_plays(inquiry, seen, *bound)) return Ruling::unrefuted(seen.covered, false, false);
    const bool shortest = moves == 0 || saw_all_plays(inquiry, seen, moves - 1);
    return Ruling::refuted_by_search(
        seen.covered,
        fmt::format("the shortest way to {} {}takes {}, not {}", replay::quoted(*inquiry.claim().subject),
                    shortest ? "" : "within the windows ", replay::counted(length.number(), "move"),
                    claimed->number().text()),
        trace);
  }
  const bool settled = !claimed || moves == 0 || saw_all_plays(inquiry, seen, moves - 1);
  Ruling ruling{settled ? Ruling::Kind::holds : Ruling::Kind::holds_so_far, std::move(seen.covered)};
  if (!settled) ruling.reason = "a shorter way may lead outside the windows";
  ruling.trace = std::move(trace);
  return ruling;
}

// Every other state is at the end of some move, where the quantity is evaluated anyway.
bool quantity_is_known_at_starts(Inquiry& inquiry) {
  const model::Claim& claim = inquiry.claim();
  if (!is_about_moves(claim.form) || claim.form == model::Form::step ||
      !model::may_fault(inquiry.spec(), claim.subject))
    return true;
  Site& site = inquiry.site();
  bool known = !site.starts().truncated;
  for (const PositionId position : site.starts().positions) {
    const model::State start = site.table().state(position);
    try {
      known = inquiry.evaluate(*claim.subject, {.now = &start, .start = &start}) && known;
    } catch (const model::Fault&) {
      throw ClaimFault({site.parameters(), {{std::nullopt, start}}});
    }
  }
  return known;
}

// With a play of the claimed length at hand, only shorter ones are left to search for.
Ruling rule_on_given_witness(Inquiry& inquiry, evidence::Trace witness) {
  const uint64_t moves = witness.steps.size() - 1;
  const bool must_be_shortest = inquiry.claim().count && moves > 0;
  Sightings seen = survey(inquiry, must_be_shortest ? moves - 1 : 0);
  if (seen.faults || (must_be_shortest && seen.first))
    return Ruling::refuted_by(std::move(seen.first.value()));
  const bool settled = !must_be_shortest || saw_all_plays(inquiry, seen, moves - 1);
  Ruling ruling = Ruling::unrefuted(std::move(seen.covered), true, settled);
  if (!settled) ruling.reason = "a shorter way has not been ruled out: " + ruling.reason;
  ruling.trace = std::move(witness);
  return ruling;
}

bool has_no_start(const Covered& covered) { return covered.complete() && covered.states() == 0; }

}  // namespace

Ruling rule_on_well_formed(Inquiry& inquiry) {
  Covered covered = survey(inquiry).covered;
  if (covered.fault) return Ruling::refuted_by(inquiry.site().with_faulty_move(*covered.fault));
  const bool expanded_some = covered.states() > 0 && (covered.stop == Stop::exhausted || covered.depth > 0);
  const bool complete = covered.complete();
  return Ruling::unrefuted(std::move(covered), expanded_some, complete);
}

Ruling rule_on_safety(Inquiry& inquiry) {
  const bool starts_only = inquiry.claim().form == model::Form::initially;
  const bool told_at_starts = quantity_is_known_at_starts(inquiry);
  Sightings seen = survey(inquiry, starts_only ? 0 : kNoLimit);
  if (seen.first) return Ruling::refuted_by(std::move(*seen.first));
  const bool whole =
      starts_only ? seen.covered.all_starts && seen.covered.stop <= Stop::depth : seen.covered.complete();
  Ruling ruling = Ruling::unrefuted(std::move(seen.covered), seen.decided > 0,
                                    whole && told_at_starts && !seen.first_untold_level);
  if (starts_only && !ruling.covered.all_starts && !ruling.covered.first_starts) {
    ruling.reason = "there are starts outside the windows";
  }
  return ruling;
}

Ruling rule_on_reachable(Inquiry& inquiry) {
  const model::Claim& claim = inquiry.claim();
  const auto expected = claim.exactly_when ? inquiry.of_parameters(*claim.exactly_when) : model::Value(1);
  const auto moves = claim.count ? inquiry.of_parameters(*claim.count) : std::nullopt;
  if (!expected || (claim.count && !moves)) return {};
  const bool reachable = expected->truth();
  const bool is_large = inquiry.site().stage().states > kStatesWorthAShortestPlay;
  const uint64_t bound = reachable && moves ? as_count(*moves).value_or(0) : kNoLimit;

  if (bound != kNoLimit) inquiry.site().reach_depth(bound);
  if (auto witness = witness_from_lemmas(inquiry)) return rule_on_given_witness(inquiry, std::move(*witness));
  // Past the claimed length, a search only serves to tell the true one.
  const Stage& stage = inquiry.site().stage();
  Sightings seen = survey(inquiry, stage.states > kStatesWorthFinishing && !stage.last ? bound : kNoLimit);
  if (seen.faults) return Ruling::refuted_by(std::move(seen.first.value()));
  if (!reachable) return rule_on_unreachable(std::move(seen));
  if (seen.first) return rule_on_witness(inquiry, std::move(seen), moves);
  if (has_no_start(seen.covered)) return Ruling::refuted_by({inquiry.site().parameters(), {}});

  const std::string goal = replay::quoted(*claim.subject);
  if (seen.only_dead_ends) {
    return Ruling::refuted_by_search(
        seen.covered,
        fmt::format("{} faults at the end of this play, and no play reaches it without a fault", goal),
        std::move(seen.dead_end));
  }
  if (seen.covered.complete() && !seen.first_untold_level) {
    const std::string states = count_text(seen.covered.states(), "state");
    return Ruling::refuted_by_search(seen.covered,
                                     fmt::format("play reaches {} in all, and {} never holds", states, goal));
  }
  if (moves && !seen.covered.fault && saw_all_plays(inquiry, seen, bound)) {
    Ruling ruling = Ruling::refuted_by_search(
        seen.covered,
        fmt::format("no play of at most {} leads to {}", replay::counted(moves->number(), "move"), goal));
    ruling.provisional = seen.covered.stop == Stop::budget && !is_large;
    return ruling;
  }
  Ruling ruling = Ruling::unrefuted(std::move(seen.covered), false, false);
  if (ruling.kind == Ruling::Kind::vacuous) ruling.kind = Ruling::Kind::undecided;
  ruling.reason = fmt::format("no play to {} was found, but {}", goal, ruling.reason);
  return ruling;
}

Ruling rule_on_exactly(Inquiry& inquiry) {
  const model::Claim& claim = inquiry.claim();
  const auto claimed = inquiry.of_parameters(*claim.count);
  if (!claimed) return {};
  Sightings seen = survey(inquiry);
  if (seen.faults) return Ruling::refuted_by(std::move(seen.first.value()));
  if (has_no_start(seen.covered)) return Ruling::refuted_by({inquiry.site().parameters(), {}});

  const bool whole = seen.covered.complete() && !seen.first_untold_level;
  const model::Value count = static_cast<int64_t>(seen.count);
  if (count > *claimed || (whole && count != *claimed)) {
    const std::string where = claim.subject ? " where " + replay::quoted(*claim.subject) : "";
    Ruling ruling = Ruling::refuted_by_search(
        seen.covered,
        fmt::format("there {} {}{}{}, not {}", seen.count == 1 ? "is" : "are", whole ? "" : "at least ",
                    count_text(seen.count, "state"), where, claimed->number().text()));
    ruling.provisional =
        seen.covered.stop == Stop::budget && inquiry.site().stage().states < kStatesWorthFinishing;
    return ruling;
  }
  const bool fills_windows = seen.covered.stop <= Stop::depth && !seen.covered.first_starts;
  return Ruling::unrefuted(std::move(seen.covered), count == *claimed && fills_windows && seen.decided > 0,
                           whole);
}

}  // namespace pagoda::search
