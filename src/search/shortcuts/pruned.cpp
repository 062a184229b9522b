#include "search/shortcuts/pruned.hpp"

#include <cmath>
#include <random>

#include "search/forms/forms.hpp"
#include "search/forms/win_claims.hpp"
#include "search/games/pruned_game.hpp"
#include "search/scope/instances.hpp"

namespace pagoda::search {
namespace {

constexpr uint64_t kMostPrunedStarts = 100'000;
// After a larger search than this, a strategy is not worth trying for.
constexpr uint64_t kPositionsForAStrategy = 4 * kMostReplies;
constexpr Work kSpellingOut = 100e3;
constexpr Work kSizingUp = 60e3;
constexpr uint32_t kMostMovesToSizeUp = 4096;
constexpr double kMostDigitsOfPlays = 34;

class PrunedStarts final : public KnownGame {
 public:
  PrunedStarts(InstanceSearch& search, const std::vector<model::State>& starts)
      : search_(search),
        game_(search.interpreter().shared_instance(), starts, search.compiled_options(), search.deadline()) {}
  PrunedStarts(const PrunedStarts&) = delete;
  PrunedStarts& operator=(const PrunedStarts&) = delete;
  ~PrunedStarts() override {
    evidence::SearchRate rate = solver().rate();
    rate.seconds = clock_.seconds();
    search_.note_rate(rate);
  }

  prune::Solver& solver() { return game_.solver(); }

  std::optional<bool> can_force(const model::State& start, const WinClaim& part) override {
    return part.allows(0) && solver().can_force(goal_of(part), start).value();
  }

  void refute(const model::State& start, const WinClaim& part, InstanceResult& result) override {
    if (!part.allows(0)) return;
    const size_t side = part.wins ? 1 - part.player : part.player;
    // A plain win does not show that it comes within K moves.
    if (part.wins || !part.within) result.counterplay = small_strategy(part, side, start);
    result.rests_on_search = !result.counterplay;
    game_.play_out(goal_of(part), side, result.trace.value(), search_.options().memory_bytes);
  }

  // Where it is small, the interpreter alone can then confirm the claim.
  void add_strategy(const WinClaim& part, InstanceResult& result) {
    const size_t side = part.wins ? part.player : 1 - part.player;
    const PositionId start = search_.starts().positions.front();
    result.counterplay = small_strategy(part, side, search_.table().state(start));
    if (!result.counterplay) return;
    result.trace = search_.trace_at(start);
    game_.play_out(goal_of(part), side, *result.trace, search_.options().memory_bytes);
  }

 private:
  static PrunedGame::Goal goal_of(const WinClaim& part) {
    return {part.player, part.within ? as_count(*part.within) : std::nullopt};
  }

  std::optional<evidence::Counterplay> small_strategy(const WinClaim& part, size_t side,
                                                      const model::State& start) {
    if (solver().rate().states > kPositionsForAStrategy) return std::nullopt;
    return game_.strategy(goal_of(part), side, start, kMostReplies, kSpellingOut);
  }

  InstanceSearch& search_;
  Stopwatch clock_;
  PrunedGame game_;
};

}  // namespace

bool suits_pruning(const model::Spec& /*spec*/, const model::Claim& claim) {
  return !claim.strategy &&
         is_in(claim.form, std::array{Form::wins, Form::never_loses, Form::drawn, Form::value});
}

// The product of the numbers of moves along a random play estimates how many plays there are.
bool is_worth_pruning(const evidence::Question& question) try {
  if (question.claim.form == Form::wins && question.claim.count) return true;
  const Enforced enforced(Deadline().limited_to(kSizingUp));
  const Instances instances = instances_of(question);
  if (instances.list.empty()) return false;
  model::Interpreter interpreter(instances.list.back());
  std::optional<model::State> next;
  interpreter.for_each_start([&](const model::State& start) { return !(next = start); }, {},
                             question.claim.from);
  std::minstd_rand random;
  double digits = 0;
  while (next && digits <= kMostDigitsOfPlays) {
    uint32_t moves = 0;
    const auto pick = [&](const model::Action& /*action*/, model::State&& state) {
      if (random() % ++moves == 0) next = std::move(state);
      return moves <= kMostMovesToSizeUp;
    };
    interpreter.for_each_move(*std::exchange(next, std::nullopt), pick, {0, true});
    if (moves > kMostMovesToSizeUp) return false;
    digits += std::log10(std::max(moves, 2U));
  }
  return !next;
} catch (const Unsupported&) {
  return true;  // rules that are so dear to interpret are seldom proved in any other way
} catch (const model::Fault&) {
  return false;
}

InstanceResult decide_by_pruning(ClaimCheck& check) {
  InstanceSearch& search = check.search();
  const Starts& starts = search.starts();
  if (!starts.whole || starts.faulted || starts.positions.size() > kMostPrunedStarts)
    throw Unsupported("the starts cannot all be listed");
  if (starts.positions.empty()) return {InstanceResult::Kind::vacuous, {}};
  const std::vector<model::State> states =
      mapped(starts.positions, [&](PositionId start) { return search.table().state(start); });
  PrunedStarts game(search, states);
  Covered covered;
  covered.by_depth = {states.size()};
  const model::Claim& claim = check.claim();
  if (claim.form == Form::value) {
    const auto bounds_of = [&](const model::State& state) {
      const model::Number value = game.solver().value(state).value();
      return native::ValueBounds{value, value};
    };
    return judge_values(check, bounds_of, covered);
  }
  InstanceResult result = judge_starts(check, game, covered);
  if (result.kind == InstanceResult::Kind::holds && states.size() == 1 && claim.form != Form::drawn &&
      !claim.exactly_when)
    game.add_strategy(claims_at(check, states.front()).front(), result);
  return result;
}

}  // namespace pagoda::search
