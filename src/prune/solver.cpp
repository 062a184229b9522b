#include "prune/solver.hpp"

#include "prune/boards/clash_board.hpp"
#include "prune/boards/compiled_board.hpp"
#include "prune/boards/cross_check.hpp"
#include "prune/boards/line_board.hpp"
#include "prune/search/alpha_beta.hpp"
#include "prune/zones/zones.hpp"

namespace pagoda::prune {
namespace {

constexpr Work checking_work = 3e3;
constexpr Score longest_win = 900;  // in the winner's moves

// None where the game is not of the kind that `make` needs.
template <class Make>
auto if_it_suits(const Make& make) -> decltype(make()) {
  try {
    return make();
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    return {};
  }
}

// It has no rule for its end but the two that a payoff brings, by which its sign names the winner.
bool is_won_by_payoff(const model::Spec& spec) {
  return spec.payoff && spec.end_rules.empty() && spec.stuck_rules.size() == 2;
}

}  // namespace

class Solver::Engines {
 public:
  Engines(const model::InstancePtr& instance, std::vector<model::State> starts,
          const native::Options& options, const Deadline& deadline)
      : interpreter_(instance, deadline),
        starts_{std::move(starts), {}},
        options_(options),
        deadline_(deadline),
        budget_(options.memory_bytes, options.tuning.huge_pages) {}

  std::optional<bool> can_force(const Goal& goal, const model::State& state, Work most) {
    const bool is_mover = goal.player == state.turn;
    if (goal.payoff) {
      const auto payoff = static_cast<Score>(std::clamp<int64_t>(*goal.payoff, -infinite / 2, infinite / 2));
      return reaches({Aim::Kind::payoff}, is_mover, goal.player == 0 ? payoff : -payoff, state, most);
    }
    if (!goal.within && !is_deep_) {
      try {
        return wins_at_all(goal.player, state, most);
      } catch (const TooDeep&) {
        is_deep_ = true;
      }
    }
    const std::optional<Score> moves = moves_to_win(goal, state, most);
    return moves ? std::optional(*moves != infinite) : std::nullopt;
  }

  std::optional<int64_t> value(const model::State& state, Work most) {
    const Work last = spent() + most;
    Bounds bounds;
    for (Score wanted = 0; bounds.low < bounds.high;) {
      const std::optional<Score> found = test({Aim::Kind::payoff}, state, wanted, last - spent());
      if (!found) return std::nullopt;
      const bool is_reached = *found >= wanted;
      (is_reached ? bounds.low : bounds.high) = *found;
      // Strides grow until the value is hemmed in, and then halve the gap.
      const bool is_hemmed_in = bounds.low > -infinite && bounds.high < infinite;
      wanted = is_hemmed_in ? bounds.high - (bounds.high - bounds.low) / 2
               : is_reached ? *found + 1 + std::abs(*found) / 4
                            : *found - std::abs(*found) / 4;
    }
    return state.turn == 0 ? bounds.low : -bounds.low;
  }

  // Infinite if there is no win within the goal's moves. It allows ever more moves, and a search that no such
  // limit has cut short shows that there is no win at all. That is right with cycles too, as a win has an
  // end.
  std::optional<Score> moves_to_win(const Goal& goal, const model::State& state, Work most) {
    const bool is_mover = goal.player == state.turn;
    const Work last = spent() + most;
    Score moves = 0;
    while (moves != infinite && (!goal.within || static_cast<uint64_t>(moves) <= *goal.within)) {
      if (moves > longest_win) throw TooDeep();
      const Score wanted = is_mover ? -moves : 1 + moves;
      const std::optional<Score> found = test({Aim::Kind::speed, goal.player}, state, wanted, last - spent());
      if (!found) return std::nullopt;
      if ((*found >= wanted) == is_mover) return moves;
      moves = std::abs(*found);
    }
    return infinite;
  }

  evidence::SearchRate rate() const {
    evidence::SearchRate rate{"", past_positions_ + (search_ ? search_->positions() : 0)};
    if (search_) rate.engine = "alpha-beta, " + std::string(search_->board().name());
    for (const std::unique_ptr<Zones>& zones : zones_) {
      if (!zones) continue;
      rate.engine = "zones, generated code";
      rate.states += zones->positions();
    }
    return rate;
  }

 private:
  // Whether one of the players can get the score.
  std::optional<bool> reaches(Aim aim, bool is_mover, Score score, const model::State& state, Work most) {
    const Score wanted = is_mover ? score : 1 - score;
    const std::optional<Score> found = test(aim, state, wanted, most);
    return found ? std::optional((*found >= wanted) == is_mover) : std::nullopt;
  }

  std::optional<bool> wins_at_all(size_t player, const model::State& state, Work most) {
    const bool is_mover = player == state.turn;
    if (is_won_by_payoff(interpreter_.spec())) return reaches({Aim::Kind::payoff}, is_mover, 1, state, most);
    // The boards that go by patterns do not look for an end that came before the last move.
    if (const std::optional<model::Outcome> end = declared_outcome(state))
      return *end == (is_mover ? model::Outcome::win : model::Outcome::loss);
    if (Zones* zones = zones_for(player)) {
      if (const auto found = if_it_suits([&] { return std::make_optional(zones->wins(state, most)); }))
        return *found;
      zones_[player].reset();
    }
    return reaches({}, is_mover, 1, state, most);
  }

  std::optional<model::Outcome> declared_outcome(const model::State& state) try {
    return interpreter_.declared_outcome(state);
  } catch (const model::Fault&) {
    throw Unsupported("the rules fault");
  }

  std::optional<Score> test(Aim aim, const model::State& state, Score wanted, Work most) {
    for (;;) {
      try {
        if (!search_ || aim_ != aim) begin(aim);
        return search_->test(state, wanted, most);
      } catch (const Outgrown& outgrown) {
        guess_ = outgrown.guess;
        drop_search();
      }
    }
  }

  void drop_search() {
    if (search_) past_positions_ += search_->positions();
    search_.reset();
  }

  void begin(Aim aim) {
    drop_search();
    aim_ = aim;
    std::unique_ptr<Board> board = aim.kind == Aim::Kind::outcome ? pattern_board() : nullptr;
    if (!board) {
      const native::Game game{interpreter_.shared_instance(), {}, {}, aim.kind == Aim::Kind::speed};
      std::vector<model::ExprPtr> probes;
      if (aim.kind == Aim::Kind::payoff) probes = {interpreter_.spec().payoff};
      board = compiled_board(std::make_unique<Rules>(game, starts_, probes, guess_, options_), guess_, aim,
                             options_, budget_, deadline_);
    }
    const auto end_score = [&](const model::State& state, model::Outcome outcome) {
      if (aim.kind != Aim::Kind::payoff) return aim.score(score_of(outcome), state.turn);
      return aim.score(native::machine_integer(interpreter_.evaluate(*interpreter_.spec().payoff, {&state})),
                       state.turn);
    };
    try {
      cross_check(*board, interpreter_, starts_.listed.front(), end_score, checking_work);
    } catch (const model::Fault&) {
      throw Unsupported("the rules fault");
    }
    search_.emplace(std::move(board), options_, budget_);
  }

  void find_patterns() {
    if (std::exchange(has_looked_, true) || !options_.tuning.patterns || interpreter_.spec().payoff) return;
    ground_ = if_it_suits([&] {
      rules_ = std::make_unique<Rules>(native::Game{interpreter_.shared_instance()}, starts_,
                                       mapped(interpreter_.spec().end_rules, &model::EndRule::condition),
                                       guess_, options_);
      return std::make_unique<Ground>(rules_->program);
    });
    if (ground_) spots_ = if_it_suits([&] { return std::make_unique<Spots>(*ground_); });
  }

  std::unique_ptr<Board> pattern_board() {
    find_patterns();
    const bool uses_symmetry = options_.tuning.symmetry && options_.symmetry != native::Symmetry::off;
    if (spots_) return if_it_suits([&] { return line_board(*spots_, uses_symmetry); });
    return ground_ ? if_it_suits([&] { return clash_board(*ground_, uses_symmetry); }) : nullptr;
  }

  Zones* zones_for(size_t player) {
    find_patterns();
    if (spots_ && options_.tuning.zones && !std::exchange(has_tried_zones_[player], true))
      zones_[player] =
          if_it_suits([&] { return std::make_unique<Zones>(*rules_, *spots_, player, budget_, deadline_); });
    return zones_[player].get();
  }

  model::Interpreter interpreter_;
  native::Starts starts_;
  native::Options options_;
  Deadline deadline_;
  native::Budget budget_;
  native::Guess guess_;

  bool has_looked_ = false;  // for these three
  std::unique_ptr<Rules> rules_;
  std::unique_ptr<Ground> ground_;
  std::unique_ptr<Spots> spots_;
  std::array<bool, 2> has_tried_zones_ = {};
  std::array<std::unique_ptr<Zones>, 2> zones_;

  Aim aim_;
  std::optional<AlphaBeta> search_;  // one at a time, so that its table may have all the memory
  bool is_deep_ = false;
  uint64_t past_positions_ = 0;
};

Solver::Solver(const model::InstancePtr& instance, std::vector<model::State> starts,
               const native::Options& options, const Deadline& deadline)
    : engines_(std::make_unique<Engines>(instance, std::move(starts), options, deadline)) {}

Solver::~Solver() = default;

std::optional<bool> Solver::can_force(const Goal& goal, const model::State& state, Work most) {
  return engines_->can_force(goal, state, most);
}

std::optional<model::Outcome> Solver::outcome(const model::State& state, Work most) {
  const std::optional<bool> wins = can_force({state.turn}, state, most);
  if (wins == true) return model::Outcome::win;
  const std::optional<bool> loses = wins ? can_force({1 - state.turn}, state, most) : std::nullopt;
  return loses ? std::optional(*loses ? model::Outcome::loss : model::Outcome::draw) : std::nullopt;
}

std::optional<int64_t> Solver::value(const model::State& state, Work most) {
  return engines_->value(state, most);
}

std::optional<uint64_t> Solver::fastest_win(size_t player, const model::State& state, Work most) {
  const std::optional<Score> moves = engines_->moves_to_win({player}, state, most);
  return moves && *moves != infinite ? std::optional(static_cast<uint64_t>(*moves)) : std::nullopt;
}

evidence::SearchRate Solver::rate() const { return engines_->rate(); }

}  // namespace pagoda::prune
