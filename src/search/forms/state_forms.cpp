#include <fmt/core.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/faults.hpp"
#include "model/inspect.hpp"
#include "replay/blame.hpp"
#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

constexpr size_t kMostShortPlays = 3000;
constexpr model::Reach kWholeFiniteDomains{.widening = 0, .ignore_finite_windows = true};

// An argument with infinitely many values is tried only within its window. That misses nothing if the guard
// holds nowhere else, which the interpreter can often tell exactly.
bool guard_stays_in_windows(model::Interpreter& rules, const model::Move& move, const model::State& state) {
  return std::ranges::all_of(move.arguments, [&](const model::Binder& argument) {
    const model::Domain& domain = *argument.domain;
    if (model::is_finite(domain)) return true;
    if (!domain.window || !model::is_finite(*domain.window) || domain.type.is_collection()) return false;
    auto value = std::make_shared<model::Expr>();
    value->op = model::Op::local;
    value->type = domain.type;
    value->index = argument.slot;
    auto in_window = std::make_shared<model::Expr>();
    in_window->op = model::Op::member;
    in_window->operands = {value};
    in_window->domain = domain.window;
    model::Expr inside;
    inside.op = model::Op::fold;
    inside.fold = model::Fold::forall;
    inside.binders = move.arguments;
    inside.operands = {move.guard, in_window};
    return rules.evaluate(inside, {&state}).truth();
  });
}

bool plays_miss(model::Interpreter& rules, const model::Expr& goal, const model::State& start,
                const model::State& state, uint64_t moves, size_t& plays) {
  if (++plays > kMostShortPlays || rules.evaluate(goal, {&state, nullptr, &start}).truth()) return false;
  if (moves == 0) return true;
  const auto go_on = [&](const model::Action& /*action*/, model::State&& next) {
    return plays_miss(rules, goal, start, next, moves - 1, plays);
  };
  const model::Coverage coverage = rules.for_each_move(state, go_on, kWholeFiniteDomains);
  if (coverage != model::Coverage::partial) return coverage == model::Coverage::all;
  return std::ranges::all_of(rules.spec().moves, [&](const model::Move& move) {
    return guard_stays_in_windows(rules, move, state);
  });
}

// True only if no play of at most `moves` moves, inside the windows or outside them, passes through a state
// where `goal` holds. It tries a few thousand plays at most.
bool no_short_play_reaches(model::Interpreter& rules, const model::Expr& goal, uint64_t moves) {
  constexpr uint64_t kLongestShortPlay = 200;
  size_t plays = 0;
  const auto misses = [&](const model::State& start) {
    return plays_miss(rules, goal, start, start, moves, plays);
  };
  try {
    return moves <= kLongestShortPlay &&
           rules.for_each_start(misses, kWholeFiniteDomains) == model::Coverage::all;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    return false;
  } catch (const model::Fault&) {
    return false;
  }
}

// Searches this small are worth finishing, to tell the true figure along with a refutation.
constexpr uint64_t kStatesWorthFinishing = 200'000;
constexpr uint64_t kStatesWorthAShortestPlay = 4'000;

// Every play of at most `moves` moves is in the search, and the subject could be evaluated all along it.
bool windows_hold_all_plays(ClaimCheck& check, const Sightings& seen, uint64_t moves) {
  const Covered& covered = seen.covered;
  // A limit may have stopped generated code before it had even the starts.
  if (covered.by_depth.empty() || !covered.all_starts ||
      (seen.first_untold_level && *seen.first_untold_level <= moves))
    return false;
  if (covered.stop != Stop::exhausted && covered.depth < moves) return false;
  if (moves == 0 || (covered.all_moves && !covered.cut_off && !covered.fault)) return true;
  const auto reaches = [](const Covered& part) { return part.stop <= Stop::depth && !part.fault; };
  const Covered expanded = survey(check, moves).covered;
  const Covered inner = survey(check, moves - 1).covered;
  return reaches(expanded) && expanded.all_moves && reaches(inner) && !inner.cut_off;
}

// The search met the subject on no play this short. This says that it missed none either.
bool saw_all_plays(ClaimCheck& check, const Sightings& seen, uint64_t moves) {
  return windows_hold_all_plays(check, seen, moves) ||
         (seen.covered.depth >= moves &&
          no_short_play_reaches(check.search().interpreter(), *check.claim().subject, moves));
}

InstanceResult decide_witness(ClaimCheck& check, Sightings seen, const std::optional<model::Value>& claimed) {
  evidence::Trace& trace = seen.first.value();
  const uint64_t moves = trace.steps.size() - 1;
  const model::Value length = static_cast<int64_t>(moves);
  if (claimed && length < *claimed) return InstanceResult::refuted_by(std::move(trace));
  if (claimed && length > *claimed) {
    const auto bound = as_count(*claimed);
    if (bound && !saw_all_plays(check, seen, *bound))
      return InstanceResult::unrefuted(seen.covered, false, false);
    const bool shortest = moves == 0 || saw_all_plays(check, seen, moves - 1);
    return InstanceResult::refuted_by_search(
        seen.covered,
        fmt::format("the shortest way to {} {}takes {}, not {}", replay::quoted(*check.claim().subject),
                    shortest ? "" : "within the windows ", replay::counted(length.number(), "move"),
                    claimed->number().text()),
        trace);
  }
  const bool settled = !claimed || moves == 0 || saw_all_plays(check, seen, moves - 1);
  InstanceResult result{settled ? InstanceResult::Kind::holds : InstanceResult::Kind::holds_so_far,
                        std::move(seen.covered)};
  if (!settled) result.reason = "a shorter way may lead outside the windows";
  result.trace = std::move(trace);
  return result;
}

// Every other state is at the end of some move, where the quantity is evaluated anyway.
bool quantity_is_known_at_starts(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  if (!is_about_a_change(claim.form) || !model::may_fault(check.spec(), claim.subject)) return true;
  InstanceSearch& search = check.search();
  bool known = !search.starts().truncated;
  for (const PositionId position : search.starts().positions) {
    const model::State start = search.table().state(position);
    try {
      known = check.evaluate(*claim.subject, {.now = &start, .start = &start}) && known;
    } catch (const model::Fault&) {
      throw ClaimFault(search.trace_at(position));
    }
  }
  return known;
}

// With a play of the claimed length at hand, only shorter ones are left to search for.
InstanceResult decide_given_witness(ClaimCheck& check, evidence::Trace witness) {
  const uint64_t moves = witness.steps.size() - 1;
  const bool must_be_shortest = check.claim().count && moves > 0;
  Sightings seen = survey(check, must_be_shortest ? moves - 1 : 0);
  if (seen.faults || (must_be_shortest && seen.first))
    return InstanceResult::refuted_by(std::move(seen.first.value()));
  const bool settled = !must_be_shortest || saw_all_plays(check, seen, moves - 1);
  InstanceResult result = InstanceResult::unrefuted(std::move(seen.covered), true, settled);
  if (!settled) result.reason = "a shorter way has not been ruled out: " + result.reason;
  result.trace = std::move(witness);
  return result;
}

bool has_no_start(const Covered& covered) { return covered.complete() && covered.states() == 0; }

}  // namespace

InstanceResult decide_well_formed(ClaimCheck& check) {
  Covered covered = survey(check).covered;
  if (covered.fault) return InstanceResult::refuted_by(check.search().with_faulty_move(*covered.fault));
  const bool expanded_some = covered.states() > 0 && (covered.stop == Stop::exhausted || covered.depth > 0);
  const bool complete = covered.complete();
  return InstanceResult::unrefuted(std::move(covered), expanded_some, complete);
}

InstanceResult decide_safety(ClaimCheck& check) {
  const bool starts_only = check.claim().form == model::Form::initially;
  const bool told_at_starts = quantity_is_known_at_starts(check);
  Sightings seen = survey(check, starts_only ? 0 : kNoLimit);
  if (seen.first) return InstanceResult::refuted_by(std::move(*seen.first));
  const bool whole =
      starts_only ? seen.covered.all_starts && seen.covered.stop <= Stop::depth : seen.covered.complete();
  InstanceResult result = InstanceResult::unrefuted(std::move(seen.covered), seen.decided > 0,
                                                    whole && told_at_starts && !seen.first_untold_level);
  if (starts_only && !result.covered.all_starts && !result.covered.first_starts) {
    result.reason = "there are starts outside the windows";
  }
  return result;
}

InstanceResult decide_reachable(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  const auto expected = claim.exactly_when ? check.of_parameters(*claim.exactly_when) : model::Value(1);
  const auto moves = claim.count ? check.of_parameters(*claim.count) : std::nullopt;
  if (!expected || (claim.count && !moves)) return {};
  const bool reachable = expected->truth();
  const bool is_large = check.search().stage().states > kStatesWorthAShortestPlay;
  const uint64_t bound = reachable && moves ? as_count(*moves).value_or(0) : kNoLimit;

  if (bound != kNoLimit) check.search().reach_depth(bound);
  if (auto witness = witness_from_lemmas(check)) return decide_given_witness(check, std::move(*witness));
  std::vector<evidence::Note> notes;
  const auto noted = [&](InstanceResult result) {
    result.notes = std::move(notes);
    return result;
  };
  if (auto witness = reachable ? witness_from_plan(check, notes) : std::nullopt)
    return noted(decide_given_witness(check, std::move(*witness)));
  // Past the claimed length, a search only serves to tell the true one.
  const Stage& stage = check.search().stage();
  Sightings seen = survey(check, stage.states > kStatesWorthFinishing && !stage.last ? bound : kNoLimit);
  if (seen.faults) return InstanceResult::refuted_by(std::move(seen.first.value()));
  const bool saw_all = seen.covered.complete() && !seen.first_untold_level;
  if (!reachable && seen.first) return InstanceResult::refuted_by(std::move(*seen.first));
  if (!reachable) return InstanceResult::unrefuted(std::move(seen.covered), seen.decided > 0, saw_all);
  if (seen.first) return noted(decide_witness(check, std::move(seen), moves));
  if (has_no_start(seen.covered)) return InstanceResult::refuted_by({check.search().parameters(), {}});

  const std::string goal = replay::quoted(*claim.subject);
  if (seen.dead_end) {
    return InstanceResult::refuted_by_search(
        seen.covered,
        fmt::format("{} faults at the end of this play, and no play reaches it without a fault", goal),
        std::move(seen.dead_end));
  }
  if (saw_all) {
    const std::string states = model::counted(seen.covered.states(), "state");
    return InstanceResult::refuted_by_search(
        seen.covered, fmt::format("play reaches {} in all, and {} never holds", states, goal));
  }
  if (moves && !seen.covered.fault && saw_all_plays(check, seen, bound)) {
    InstanceResult result = InstanceResult::refuted_by_search(
        seen.covered,
        fmt::format("no play of at most {} leads to {}", replay::counted(moves->number(), "move"), goal));
    result.provisional = seen.covered.stop == Stop::budget && !is_large;
    return result;
  }
  InstanceResult result = InstanceResult::unrefuted(std::move(seen.covered), false, false);
  if (result.kind == InstanceResult::Kind::vacuous) result.kind = InstanceResult::Kind::undecided;
  result.reason = fmt::format("no play to {} was found, but {}", goal, result.reason);
  return noted(std::move(result));
}

InstanceResult decide_exactly(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  const auto claimed = check.of_parameters(*claim.count);
  if (!claimed) return {};
  Sightings seen = survey(check);
  if (seen.faults) return InstanceResult::refuted_by(std::move(seen.first.value()));
  if (has_no_start(seen.covered)) return InstanceResult::refuted_by({check.search().parameters(), {}});

  const bool whole = seen.covered.complete() && !seen.first_untold_level;
  const model::Value count = static_cast<int64_t>(seen.count);
  if (count > *claimed || (whole && count != *claimed)) {
    const std::string where = claim.subject ? " where " + replay::quoted(*claim.subject) : "";
    InstanceResult result = InstanceResult::refuted_by_search(
        seen.covered,
        fmt::format("there {} {}{}{}, not {}", seen.count == 1 ? "is" : "are", whole ? "" : "at least ",
                    model::counted(seen.count, "state"), where, claimed->number().text()));
    result.provisional =
        seen.covered.stop == Stop::budget && check.search().stage().states < kStatesWorthFinishing;
    return result;
  }
  const bool fills_windows = seen.covered.stop <= Stop::depth && !seen.covered.first_starts;
  return InstanceResult::unrefuted(std::move(seen.covered),
                                   count == *claimed && fills_windows && seen.decided > 0, whole);
}

}  // namespace pagoda::search
