
#include <set>
#include <utility>

#include "model/faults.hpp"
#include "replay/forms.hpp"

namespace pagoda::replay {
namespace {

constexpr size_t kMostCleanStates = 20'000;

void require_all(model::Coverage coverage) {
  if (coverage != model::Coverage::all) throw Unsupported("another play may reach the goal without a fault");
}

std::optional<size_t> shortest_clean(model::Interpreter& rules, const model::ExprPtr& goal) {
  using Position = std::pair<model::State, model::State>;  // the start, and the state now
  constexpr model::Reach kWhole{.widening = 0, .ignore_finite_windows = true};
  std::set<Position> met;
  std::vector<const Position*> level;
  const auto meet = [&](const model::State& start, const model::State& state) {
    const auto [position, is_new] = met.emplace(start, state);
    if (is_new) level.push_back(&*position);
    return met.size() <= kMostCleanStates;
  };
  require_all(rules.for_each_start([&](const model::State& start) { return meet(start, start); }, kWhole));
  for (size_t moves = 0; !level.empty(); ++moves) {
    std::vector<const Position*> open;
    for (const Position* position : std::exchange(level, {})) {
      try {
        if (rules.holds(goal, {.now = &position->second, .start = &position->first})) return moves;
        open.push_back(position);
      } catch (const model::Fault&) {
        continue;
      }
    }
    for (const Position* position : open) {
      const auto go_on = [&](const model::Action&, model::State&& next) {
        return meet(position->first, next);
      };
      require_all(rules.for_each_move(position->second, go_on, kWhole));
    }
  }
  return std::nullopt;
}

}  // namespace

void require_clean(Playback& play) {
  if (!model::may_fault(play.spec(), play.claim().subject)) return;
  for (size_t step = 0; step <= play.moves(); ++step)
    play.interpreter().holds(play.claim().subject, play.at(step));
}

std::optional<size_t> shortest_clean_play(Playback& play) {
  return by_the_rules([&] { return shortest_clean(play.interpreter(), play.claim().subject); });
}

}  // namespace pagoda::replay
