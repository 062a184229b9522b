#include "discover/games/trial.hpp"

#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

using model::State;

constexpr Work kFurtherPlays = 3e3;  // from one opening
constexpr Work kLongPlay = 30e3;
constexpr size_t most_plays = 8;
constexpr size_t most_tried_openings = 8;
constexpr size_t most_rounds = 60;

}  // namespace

MirrorTrial::MirrorTrial(Samples& samples, const model::Claim& claim) : samples_(samples), claim_(claim) {
  const bool has_collection = std::ranges::any_of(
      samples.spec()->variables, [](const model::Variable& one) { return one.domain->type.is_collection(); });
  for (Position& start : starts_of(samples, claim)) {
    // It takes a few sizes to tell a parameter from a constant.
    const auto cells = std::max(start.rules->instance().cell_count,
                                has_collection ? static_cast<size_t>(magnitude(start.state)) : 0);
    const size_t largest = starts_.size() < 5 ? 130 : samples.spec()->parameters.size() > 1 ? 42 : 16;
    if (starts_.empty() || cells <= largest) starts_.push_back(std::move(start));
  }
  // Evenly spaced sizes might all be odd.
  const auto smallest = std::min<ptrdiff_t>(std::ssize(starts_), 6);
  const std::vector<Position> larger(starts_.begin() + smallest, starts_.end());
  starts_.erase(starts_.begin() + smallest, starts_.end());
  append(starts_, spread(larger, claim.player == 0 ? 10 : 4));
}

std::optional<std::vector<Occasion>> MirrorTrial::run(const Term& condition,
                                                      const std::optional<model::Strategy>& opener) {
  parts_ = model::conjuncts(condition.expr());
  occasions_.clear();
  kept_.clear();
  bool is_kept = false;
  survives([&] {
    is_kept = std::ranges::all_of(starts_, [&](const Position& start) {
      rules_ = start.rules;
      return claim_.player == 0 ? can_open(start.state, opener)
                                : holds(start.state) && holds_out(start.state);
    });
  });
  kept_ = spread(kept_, 80);
  return is_kept && !occasions_.empty() ? std::optional(std::move(occasions_)) : std::nullopt;
}

std::optional<std::vector<Occasion>> MirrorTrial::run_from(const Position& position, const Term& condition) {
  parts_ = model::conjuncts(condition.expr());
  occasions_.clear();
  kept_.clear();
  rules_ = position.rules;
  return holds(position.state) && holds_out(position.state) ? std::optional(std::move(occasions_))
                                                            : std::nullopt;
}

bool MirrorTrial::has_kept(const Term& condition) const {
  bool is_kept = false;
  survives([&] {
    is_kept = std::ranges::all_of(
        kept_, [&](const Position& one) { return one.rules->holds(condition.expr(), {&one.state}); });
  });
  return is_kept;
}

// Unlike the interpreter's `forall`, this stops at the first cell that differs.
bool MirrorTrial::holds(const State& state) const {
  return std::ranges::all_of(parts_, [&](const model::ExprPtr& board) {
    if (board->op != Op::fold) return rules_->holds(board, {&state});
    if (!model::is_finite(*board->binders[0].domain)) return has_twins(board, state);
    return rules_->for_each_binding(board->binders, {&state}, [&] {
      return !rules_->holds(board->operands[0], {&state}) || rules_->holds(board->operands[1], {&state});
    });
  });
}

// A `forall` over all that a bag might hold, tried at what it does hold.
bool MirrorTrial::has_twins(const model::ExprPtr& condition, const State& state) const {
  const size_t bag = *model::reads_of(*samples_.spec(), condition).variables.begin();
  const model::Value items = rules_->read(state, bag, {});
  return std::ranges::all_of(items.items(), [&](const model::Value& item) {
    rules_->bind(condition->binders[0], item);
    return rules_->holds(condition->operands[1], {&state});
  });
}

// Most conditions fail in the first round, on the same few states.
std::shared_ptr<const MirrorTrial::Moves> MirrorTrial::moves_from(const Position& position) {
  rules_ = position.rules;
  const State& state = position.state;
  if (const auto known = known_.find({rules_, state}); known != known_.end()) return known->second;
  const size_t room = states_within(samples_.limits().bytes / 6, rules_->instance());
  auto moves = std::make_shared<Moves>();
  rules_->for_each_move(state, [&](const Action& action, State&& next) {
    moves->emplace_back(action, std::move(next));
    return moves->size() < std::min<size_t>(1000, room);
  });
  if (known_moves_ + moves->size() < room) {
    known_moves_ += moves->size() + 1;
    known_.emplace(std::pair(rules_, state), moves);
  }
  return moves;
}

bool MirrorTrial::can_lose_at_once(const State& state) const {
  const auto is_harmless = [&](const Action&, State&& next) {
    return !is_over(next) || ends_well(*rules_, next, claim_);
  };
  return rules_->for_each_move(state, is_harmless) == model::Coverage::stopped;
}

// The states to which the player may go on; none if the game is lost here.
std::optional<std::vector<State>> MirrorTrial::answer(const std::optional<Action>& last, const State& state) {
  const auto moves = moves_from({rules_, state});
  if (moves->empty())
    return ends_well(*rules_, state, claim_) ? std::optional(std::vector<State>()) : std::nullopt;
  Occasion occasion{{rules_, state}, last};
  std::vector<State> kept;
  const auto wins = [&](const auto& move) {
    return is_over(move.second) && ends_well(*rules_, move.second, claim_);
  };
  const bool can_win = takes_wins_ && std::ranges::any_of(*moves, wins);
  for (const auto& [action, next] : *moves) {
    const bool is_good =
        !can_win && holds(next) &&
        (is_over(next) ? ends_well(*rules_, next, claim_) : !takes_wins_ || !can_lose_at_once(next));
    (is_good ? occasion.good : occasion.bad).push_back(action);
    if (is_good) kept.push_back(next);
  }
  // Failing that, a move that ends the game will do.
  for (size_t i = 0; i < moves->size() && kept.empty(); ++i) {
    const auto& [action, next] = (*moves)[i];
    if ((!is_over(next) && (moves->size() > 12 || !rules_->is_stuck(next))) ||
        !ends_well(*rules_, next, claim_))
      continue;
    std::erase(occasion.bad, action);
    occasion.good.push_back(action);
  }
  if (occasion.good.empty()) return std::nullopt;
  occasions_.push_back(std::move(occasion));
  return kept;
}

bool MirrorTrial::survives_a_play(State state, size_t breadth) {
  Random& random = samples_.random();
  const Work end = spent() + kLongPlay;
  for (size_t round = 0; round < most_rounds && (round < 3 || spent() < end); ++round) {
    if (is_over(state)) return ends_well(*rules_, state, claim_);
    kept_.push_back({rules_, state});
    Moves moves = round == 0 && breadth > 1 ? spread(*moves_from({rules_, state}), breadth) : Moves();
    if (auto move = moves.empty() ? random.move(*rules_, state, 6) : std::nullopt) moves = {std::move(*move)};
    if (moves.empty()) return !rules_->is_stuck(state) || ends_well(*rules_, state, claim_);
    std::vector<State> answered;
    for (const auto& [action, next] : moves) {
      const std::optional<std::vector<State>> kept = answer(action, next);
      if (!kept) return false;
      if (!kept->empty()) answered.push_back((*kept)[random.below(kept->size())]);
    }
    if (answered.empty()) break;
    state = answered[random.below(answered.size())];
  }
  return true;
}

bool MirrorTrial::holds_out(const State& state) {
  const Work end = spent() + kFurtherPlays;
  for (size_t play = 0; play < most_plays && (play == 0 || spent() < end); ++play) {
    if (!survives_a_play(state, play == 0 ? 8 : 1)) return false;
  }
  return true;
}

// Where many openings keep the condition, a few stand for all, unless one of them fails.
bool MirrorTrial::can_open(const State& start, const std::optional<model::Strategy>& opener) {
  const std::optional<std::vector<State>> kept = answer(std::nullopt, start);
  if (!kept || kept->empty()) return kept.has_value();
  if (const auto choice = opener ? rules_->choose(*opener, {&start}, nullptr) : model::StrategyChoice{};
      choice.kind == model::StrategyChoice::Kind::named) {
    const std::optional<State> next = rules_->play(start, choice.action);
    return next && holds_out(*next);
  }
  const size_t opening = occasions_.size() - 1;
  std::vector<Action> good;
  const std::vector<Action> tried = spread(occasions_[opening].good, most_tried_openings);
  for (const Action& action : tried) {
    const size_t before = occasions_.size();
    if (holds_out(*rules_->play(start, action))) {
      good.push_back(action);
    } else {
      occasions_.erase(occasions_.begin() + static_cast<ptrdiff_t>(before), occasions_.end());
    }
    if (good.size() == 3 && action == tried[2]) return true;
  }
  Occasion& own = occasions_[opening];
  std::ranges::copy_if(own.good, std::back_inserter(own.bad),
                       [&](const Action& one) { return !is_in(one, good); });
  own.good = good;
  return !good.empty();
}

}  // namespace pagoda::discover
