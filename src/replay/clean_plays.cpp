#include "replay/clean_plays.hpp"

#include <set>
#include <utility>

#include "model/faults.hpp"

namespace pagoda::replay {
namespace {

constexpr size_t kMostCleanStates = 20'000;

class CleanPlays {
 public:
  explicit CleanPlays(Playback& play) : rules_(play.interpreter()), goal_(play.claim().subject) {}

  std::optional<size_t> shortest() {
    require_all(rules_.for_each_start([&](const model::State& start) { return meet(start, start); }, kWhole));
    for (size_t moves = 0; !level_.empty(); ++moves) {
      std::vector<const Position*> open;
      for (const Position* position : std::exchange(level_, {})) {
        try {
          if (rules_.holds(goal_, {.now = &position->second, .start = &position->first})) return moves;
          open.push_back(position);
        } catch (const model::Fault&) {
          continue;
        }
      }
      for (const Position* position : open) {
        const auto go_on = [&](const model::Action&, model::State&& next) {
          return meet(position->first, next);
        };
        require_all(rules_.for_each_move(position->second, go_on, kWhole));
      }
    }
    return std::nullopt;
  }

 private:
  using Position = std::pair<model::State, model::State>;  // the start, and the state now
  static constexpr model::Reach kWhole{.widening = 0, .ignore_finite_windows = true};

  static void require_all(model::Coverage coverage) {
    if (coverage != model::Coverage::all)
      throw Unsupported("another play may reach the goal without a fault");
  }

  bool meet(const model::State& start, const model::State& state) {
    const auto [position, is_new] = met_.emplace(start, state);
    if (is_new) level_.push_back(&*position);
    return met_.size() <= kMostCleanStates;
  }

  model::Interpreter& rules_;
  const model::ExprPtr& goal_;
  std::set<Position> met_;
  std::vector<const Position*> level_;
};

}  // namespace

void require_clean(Playback& play) {
  if (!model::may_fault(play.spec(), play.claim().subject)) return;
  for (size_t step = 0; step <= play.moves(); ++step)
    play.interpreter().holds(play.claim().subject, play.at(step));
}

std::optional<size_t> shortest_clean_play(Playback& play) {
  return by_the_rules([&] { return CleanPlays(play).shortest(); });
}

}  // namespace pagoda::replay
