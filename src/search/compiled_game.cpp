#include "search/compiled_game.hpp"

#include <map>
#include <utility>

#include "replay/blame.hpp"
#include "search/result_claim.hpp"

namespace pagoda::search {
namespace {

using native::Worth;

// Up to here the interpreter finds the refutation, so that it is the same with and without a compiler.
constexpr uint64_t kInterpretedRefutationStates = 40'000;

constexpr uint64_t kProbedStates = uint64_t{1} << 21;

bool is_small(const Site& site) {
  return !site.options().forced_code && site.stage().states < kInterpretedRefutationStates;
}

native::Request game_request(Site& site, const Product& product) {
  native::Request request = site.compiled_request(product);
  if (is_small(site)) request.most_states = kProbedStates;
  return request;
}

// Nothing is hidden and nothing refuted, so the interpreter would come to just the same.
bool is_clear_cut(const Ruling& ruling) {
  const Covered& covered = ruling.covered;
  return ruling.kind != Ruling::Kind::refuted && covered.stop == Stop::exhausted && !covered.cut_off &&
         covered.all_moves;
}

std::optional<Ruling> unfinished(const native::Solved& solved) {
  const Covered covered = Site::covered(solved.survey());
  if (covered.stop == Stop::exhausted && !covered.fault) return std::nullopt;
  return Ruling::unrefuted(covered, false, false);
}

// Higher is better for the mover: a fast win, then no loss, then a slow loss.
int64_t merit_of(native::Solved& solved, const model::State& next, const Deadline& deadline) {
  constexpr int64_t kSafe = int64_t{1} << 40;
  const Worth worth = solved.worth(next);
  if (worth == Worth::drawn) return kSafe;
  if (worth == Worth::hidden) return -1;
  const auto plies = static_cast<int64_t>(solved.detail(next, deadline).distance.value_or(0));
  return worth == Worth::lost ? 2 * kSafe - plies : plies;
}

evidence::Trace best_line(Site& site, native::Solved& solved, const model::State& start) {
  evidence::Trace trace{site.parameters(), {{std::nullopt, start}}};
  std::map<model::State, size_t> seen;
  while (solved.worth(trace.steps.back().state) != Worth::hidden) {
    const auto [entry, added] = seen.emplace(trace.steps.back().state, trace.steps.size() - 1);
    if (!added) {
      trace.loops_to = entry->second;
      break;
    }
    std::optional<evidence::Step> best;
    int64_t best_merit = 0;
    const auto weigh = [&](const model::Action& action, model::State&& next) {
      const int64_t merit = merit_of(solved, next, site.deadline());
      if (!best || merit > best_merit) best = {action, std::move(next)};
      best_merit = std::max(best_merit, merit);
      return true;
    };
    site.interpreter().for_each_move(entry->first, weigh, site.table().reach());
    if (!best) break;
    trace.steps.push_back(std::move(*best));
  }
  return trace;
}

// None where a window hides it.
std::optional<bool> forces_win(Site& site, native::Solved& solved, const model::State& start,
                               const ResultClaim::Part& part) {
  const Worth worth = solved.worth(start);
  if (worth == Worth::hidden) return std::nullopt;
  if (worth != (part.player == 0 ? Worth::won : Worth::lost)) return false;
  if (!part.within) return true;
  const auto plies = solved.detail(start, site.deadline()).distance;
  if (!plies) return std::nullopt;
  if (model::Value(static_cast<int64_t>((*plies + 1 - part.player) / 2)) <= *part.within) return true;
  // A faster win may lead outside the windows.
  const native::Survey& survey = solved.survey();
  return survey.cut_off == 0 && survey.all_moves ? std::optional(false) : std::nullopt;
}

}  // namespace

std::optional<Ruling> compiled_losing_iff(Inquiry& inquiry) {
  Site& site = inquiry.site();
  native::Request request = game_request(site, inquiry.product());
  if (request.depth || inquiry.product().start) return std::nullopt;
  const model::ExprPtr& losing = inquiry.claim().subject;
  request.watches = {{.condition = losing, .worths = {Worth::won, Worth::drawn}},
                     {.condition = losing, .negated = true, .worths = {Worth::lost, Worth::drawn}}};
  const native::Solved solved(request, site.compiled_options(), site.deadline());
  if (auto ruling = unfinished(solved)) return ruling;
  const evidence::Trace* first = nullptr;
  bool faults = false;
  for (const native::Sighting& sighting : solved.survey().sightings) {
    const std::optional<evidence::Trace>& play = sighting.fault ? sighting.fault : sighting.trace;
    if (!play || (first && first->steps.size() <= play->steps.size())) continue;
    first = &*play;
    faults = sighting.fault.has_value();
  }
  const Covered covered = Site::covered(solved.survey());
  const native::Solved::Tally& tally = solved.tally();
  if (first == nullptr) return Ruling::unrefuted(covered, tally.won + tally.lost > 0, covered.complete());
  const evidence::Trace& trace = *first;
  if (faults) return Ruling::refuted_by(trace);
  const model::State& state = trace.steps.back().state;
  const Worth worth = solved.worth(state);
  const std::string value = worth == Worth::drawn ? "the position is drawn"
                            : worth == Worth::won ? "the player to move wins"
                                                  : "the player to move loses";
  return Ruling::refuted_by_search(
      covered, value + ", yet " + replay::blame(site.interpreter(), *losing, {&state}), trace);
}

std::optional<Ruling> compiled_result(Inquiry& inquiry) {
  Site& site = inquiry.site();
  const Starts& starts = site.starts();
  const native::Request request = game_request(site, {});
  if (request.depth || starts.truncated) return std::nullopt;
  native::Solved solved(request, site.compiled_options(), site.deadline());
  if (auto ruling = unfinished(solved)) return ruling;
  const Covered covered = Site::covered(solved.survey());
  size_t decided = 0;
  for (const PositionId position : starts.positions) {
    const model::State start = site.table().state(position);
    std::optional<ResultClaim> claimed;
    try {
      claimed = ResultClaim::at(inquiry, start);
    } catch (const model::Fault&) {
      return Ruling::refuted_by({site.parameters(), {{std::nullopt, start}}});
    }
    if (!claimed) continue;
    bool known = true;
    for (const ResultClaim::Part& part : claimed->parts) {
      const auto wins = forces_win(site, solved, start, part);
      known = known && wins;
      if (!wins || *wins == part.wins) continue;
      return Ruling::refuted_by_search(covered, opposite_of(site.spec(), part),
                                       best_line(site, solved, start));
    }
    decided += known ? 1 : 0;
  }
  return Ruling::unrefuted(covered, decided > 0, starts.whole && decided == starts.positions.size());
}

Ruling rule_on_game(Inquiry& inquiry, Ruling (*interpreted)(Inquiry&),
                    std::optional<Ruling> (*compiled)(Inquiry&)) {
  std::optional<Ruling> ruling;
  Site& site = inquiry.site();
  site.run([&] { ruling = interpreted(inquiry); },
           [&] {
             if (is_small(site) && std::exchange(site.pace().probed, true)) return false;
             ruling = compiled(inquiry);
             return ruling && (!is_small(site) || is_clear_cut(*ruling));
           });
  return std::move(ruling.value());
}

}  // namespace pagoda::search
