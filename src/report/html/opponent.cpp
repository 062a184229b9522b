#include "report/html/opponent.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "report/html/perfect_play.hpp"
#include "report/html/scene.hpp"

namespace pagoda::report::html {

const model::Strategy* strategy_of(const model::Spec& spec, const model::Claim& claim) {
  const std::optional<size_t> named = claim.strategy ? claim.strategy : claim.hints.strategy;
  return named && row_of(claim.form).about == model::FormRow::About::player ? &spec.strategies[*named]
                                                                            : nullptr;
}

Opponent::Opponent(const model::InstancePtr& instance, const model::Claim* claim, const Deadline& deadline)
    : interpreter_(instance, deadline),
      claim_(claim),
      strategy_(claim ? strategy_of(*instance->spec, *claim) : nullptr) {
  if (strategy_) follower_.emplace(interpreter_, *strategy_);
}

Opponent::~Opponent() = default;

std::vector<size_t> Opponent::sides_at(const State& start) {
  if (strategy_) return {strategy_->player};
  if (!perfect_ || !perfect_->at(start)) {
    const bool for_payoff = interpreter_.spec().payoff && (!claim_ || claim_->form == Form::value);
    // Some work is kept for the replies.
    const Deadline& deadline = interpreter_.deadline();
    perfect_ = std::make_unique<PerfectPlay>(interpreter_.shared_instance(), std::vector{start},
                                             for_payoff ? PerfectPlay::Aim::payoff : PerfectPlay::Aim::win,
                                             deadline.limited_to(deadline.work_left() * 0.8));
  }
  if (claim_ && claim_->form == Form::losing_iff)
    return {interpreter_.holds(claim_->subject, {&start, nullptr, &start}) ? size_t{1} : size_t{0}};
  const std::optional<evidence::SolvedPosition> solved = perfect_->at(start);
  if (!solved) return {};
  if (claim_ && row_of(claim_->form).about == model::FormRow::About::player) return {claim_->player};
  const size_t stronger = solved->outcome == model::Outcome::win ? 0 : 1;
  return {stronger, 1 - stronger};
}

model::Memory Opponent::first_memory() const {
  return follower_ ? follower_->first_memory() : model::Memory();
}

model::InstancePtr Opponent::instance_with_memory() {
  return (follower_ ? follower_->reader() : interpreter_).shared_instance();
}

Opponent::Reply Opponent::reply(const model::Moment& moment, const model::Action* last,
                                model::Memory& memory) {
  if (interpreter_.declared_outcome(*moment.now)) return {};
  Reply reply{std::nullopt, "The page holds no reply here."};
  if (strategy_) {
    reply = by_strategy(moment, last, memory);
  } else if (const auto solved = perfect_->at(*moment.now)) {
    if (!solved->best_moves.empty()) reply.action = solved->best_moves[0];
  } else if (claim_ && claim_->form == Form::losing_iff) {
    reply.action = into_losing_set(moment);
  }
  if (reply.action || interpreter_.is_stuck(*moment.now)) reply.excuse.clear();
  return reply;
}

Opponent::Reply Opponent::by_strategy(const model::Moment& moment, const model::Action* last,
                                      model::Memory& memory) {
  model::StrategyChoice choice;
  try {
    choice = follower_->choose(moment, last, memory);
  } catch (const model::Fault& fault) {
    return {std::nullopt, fmt::format("The strategy faults, so it has lost: {}.", fault.what())};
  }
  switch (choice.kind) {
    case model::StrategyChoice::Kind::no_rule:
      return {std::nullopt, "The strategy has no rule for this position, so it has lost."};
    case model::StrategyChoice::Kind::named:
      if (interpreter_.play(*moment.now, choice.action)) return {choice.action};
      return {std::nullopt, fmt::format("The strategy names {}, which is not legal, so it has lost.",
                                        with_argument_names(interpreter_.spec(), choice.action))};
    case model::StrategyChoice::Kind::any: break;
  }
  Reply reply{std::nullopt, "The strategy may play any move, but the search windows hold none."};
  interpreter_.for_each_move(*moment.now, [&](const model::Action& action, State&&) {
    reply.action = action;
    return false;
  });
  return reply;
}

// Of the moves that the claim calls winning, one with the least measure, so that the game ends.
std::optional<model::Action> Opponent::into_losing_set(const model::Moment& moment) {
  std::optional<model::Action> best;
  Values least;
  interpreter_.for_each_move(*moment.now, [&](const model::Action& action, State&& next) {
    const model::Moment after{&next, nullptr, moment.start};
    if (interpreter_.holds(claim_->subject, after) != (next.turn != moment.now->turn)) return true;
    Values measure = mapped(claim_->hints.measure,
                            [&](const model::ExprPtr& part) { return interpreter_.evaluate(*part, after); });
    if (!best || measure < least) {
      best = action;
      least = std::move(measure);
    }
    return !least.empty();
  });
  return best;
}

std::string Opponent::outlook(const State& state) const {
  const std::optional<evidence::SolvedPosition> solved = perfect_ ? perfect_->at(state) : std::nullopt;
  if (!solved) return "";
  if (solved->value) return "a payoff of " + solved->value->number().display();
  if (solved->outcome == model::Outcome::draw) return "a draw";
  const size_t winner = solved->outcome == model::Outcome::win ? state.turn : 1 - state.turn;
  const std::string plies = solved->distance > 0 ? fmt::format(" in {} {}", *solved->distance,
                                                               solved->distance == 1 ? "ply" : "plies")
                                                 : "";
  return model::player_name(interpreter_.spec(), winner) + " wins" + plies;
}

}  // namespace pagoda::report::html
