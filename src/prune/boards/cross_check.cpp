#include "prune/boards/cross_check.hpp"

#include <fmt/core.h>

#include <random>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "support/errors.hpp"
#include "support/lists.hpp"

namespace pagoda::prune {
namespace {

constexpr int most_checked_plays = 16;
constexpr int longest_checked_play = 200;

}  // namespace

void disagree(const model::Instance& instance, const model::State& state, std::string_view about) {
  throw InternalError(
      fmt::format("pruned search and the interpreter disagree about {}, in the state with {}, {} to move",
                  about, replay::state_text(instance, state), player_name(*instance.spec, state.turn)));
}

void cross_check(Board& board, model::Interpreter& interpreter, const model::State& state,
                 const std::function<Score(const model::State&, model::Outcome)>& end_score, Work work) {
  const Work last = spent() + work;
  std::mt19937_64 random;
  // The first play may take longer, so as to come to an end.
  for (int play = 0; play < most_checked_plays && spent() < last; ++play) {
    model::State now = state;
    for (int ply = 0; ply < longest_checked_play && spent() < last + 4 * work; ++ply) {
      Board::Outlook seen = board.outlook(board.position_of(now));
      std::vector<model::State> next;
      interpreter.for_each_move(now, [&](const model::Action&, model::State&& after) {
        next.push_back(std::move(after));
        return true;
      });
      std::vector<Words> expected =
          mapped(next, [&](const model::State& after) { return board.position_of(after); });
      sort_unique(expected);
      sort_unique(seen.next);
      if (seen.next != expected) disagree(interpreter.instance(), now, "the moves");
      if (next.empty()) {
        const std::optional<model::Outcome> declared = interpreter.declared_outcome(now);
        if (seen.end != end_score(now, declared ? *declared : interpreter.stuck_outcome(now)))
          disagree(interpreter.instance(), now, "how the game ends");
        break;
      }
      now = std::move(next[random() % next.size()]);
    }
  }
}

}  // namespace pagoda::prune
