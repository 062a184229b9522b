#include "play/advisor.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "parts/formula.hpp"
#include "report/storyboard.hpp"
#include "search/figures/figures.hpp"
#include "search/games/pruned_game.hpp"

namespace pagoda::play {
namespace {

constexpr Work kFirstGraphs = 300e3;
constexpr Work kHurrying = 500e3;
constexpr const char* kDrawAdvice = "With best play it is a draw.";

std::string payoff_advice(const model::Number& value) {
  return fmt::format("With best play the payoff is {}.", value.display());
}

std::string win_advice(const model::Spec& spec, size_t winner, std::optional<uint64_t> plies) {
  return fmt::format("With best play {} wins{}.", player_name(spec, winner),
                     plies ? " within " + model::counted(*plies, "more move") : "");
}

}  // namespace

std::string Goal::text() const {
  return fmt::format("`{}`{}", model::quote(condition->span), wanted ? "" : " is false");
}

model::ExprPtr destination_of(const model::Claim& claim) {
  using enum model::Form;
  if (is_in(claim.form, std::array{reachable, never, cheapest, plays})) return claim.subject;
  if ((claim.form != greatest && claim.form != least) || claim.hole) return nullptr;
  return parts::infix(claim.subject, model::Op::equal, claim.count);
}

void Advisor::search_from(const model::State& state, const Deadline& deadline,
                          const std::function<bool()>& suffices) {
  search::GraphRequest request;
  request.roots = {state};
  request.memory_bytes = memory_bytes_;
  for (request.limits.states = 2000;; request.limits.states *= 16) {
    auto larger = std::make_unique<search::StateGraph>(search::build_graph(instance_, request, deadline));
    solved_.reset();
    valued_.reset();
    graph_ = std::move(larger);
    if (suffices() || graph_->stop() != search::Stop::budget || deadline.expired()) return;
  }
}

Advice Advisor::best_payoff_at(const model::State& state) const {
  const std::optional<search::Node> node = graph_->find(state);
  if (!node) return {};
  const std::vector<search::Edge> best = valued_->best_moves(*node);
  const std::optional<model::Number> value = valued_->bounds(*node).value();
  return {best.empty() ? std::nullopt : std::optional(graph_->action(best[0])),
          value ? payoff_advice(*value) : "The search could not settle this position.", value.has_value()};
}

Advice Advisor::advice_at(const model::State& state) const {
  if (valued_) return best_payoff_at(state);
  const std::optional<search::Node> node = solved_ ? graph_->find(state) : std::nullopt;
  if (!node) return {};
  const std::vector<search::Edge> best = solved_->best_moves(*node);
  const std::optional<model::Outcome> outcome = solved_->outcome(*node);
  Advice advice{best.empty() ? std::nullopt : std::optional(graph_->action(best[0])),
                "The search could not settle this position.", outcome.has_value()};
  if (!outcome) return advice;
  advice.reason = kDrawAdvice;
  if (outcome == model::Outcome::draw) return advice;
  const size_t winner = outcome == model::Outcome::win ? state.turn : 1 - state.turn;
  advice.reason = win_advice(*instance_->spec, winner, solved_->at_most(*node, *outcome));
  return advice;
}

Advice Advisor::best_by_graphs(const model::State& state, const Deadline& deadline) {
  search_from(state, deadline, [&] {
    if (instance_->spec->payoff) {
      valued_ = std::make_unique<search::ValuedGame>(*graph_);
    } else {
      solved_ = std::make_unique<search::SolvedGame>(*graph_);
    }
    return advice_at(state).certain;
  });
  return advice_at(state);
}

Advice Advisor::best_by_pruning(const model::State& state, const Deadline& deadline) const try {
  const Enforced enforced(deadline);
  native::Options options;
  options.threads = threads_;
  options.memory_bytes = memory_bytes_;
  if (!options.tuning.pruning) return {};
  search::PrunedGame game(instance_, {state}, options, deadline);
  const std::vector<evidence::Step> moves = game.moves_from(state);
  if (moves.empty()) return {};
  const auto move_for = [&](const search::PrunedGame::Goal& goal) {
    return game.good_move(goal, state.turn, state, moves).action;
  };
  if (instance_->spec->payoff) {
    const int64_t value = game.solver().value(state).value();
    return {move_for({state.turn, {}, value}), payoff_advice(value), true};
  }
  const model::Outcome outcome = game.solver().outcome(state).value();
  if (outcome == model::Outcome::draw) return {move_for({1 - state.turn}), kDrawAdvice, true};
  const size_t winner = outcome == model::Outcome::win ? state.turn : 1 - state.turn;
  Advice advice{winner == state.turn ? move_for({winner}) : moves[moves.size() / 2].action,
                win_advice(*instance_->spec, winner, {}), true};
  // Near the end the winner hurries, and the loser delays.
  const std::optional<uint64_t> fewest = game.solver().fastest_win(winner, state, kHurrying);
  if (fewest > 0) advice.action = move_for({winner, winner == state.turn ? *fewest : *fewest - 1});
  return advice;
} catch (const Unsupported&) {
  return {};
} catch (const std::bad_alloc&) {
  return {};
}

// A graph tells how long the game will last, so a small one comes first.
Advice Advisor::best_move(const model::State& state) {
  if (Advice known = advice_at(state); known.certain && known.action) return known;
  const Deadline deadline = Deadline::after(seconds_);
  const Advice first = best_by_graphs(state, deadline.limited_to(kFirstGraphs));
  if (first.certain) return first;
  if (Advice pruned = best_by_pruning(state, deadline); pruned.certain) return pruned;
  return deadline.expired() ? first : best_by_graphs(state, deadline);
}

Advice Advisor::no_way() const {
  return {std::nullopt, graph_->complete() ? "No play from here reaches the goal."
                                           : fmt::format("The goal is not among the nearest {}.",
                                                         model::counted(graph_->size(), "position"))};
}

Advice Advisor::cheapest_way_to(const model::ExprPtr& goal, const model::State& state) try {
  search::Figure cost;
  search_from(state, Deadline::after(seconds_), [&] {
    cost = search::least_cost(*graph_, goal);
    return cost.known().has_value();
  });
  if (!cost.play) return no_way();
  if (cost.play->steps.size() == 1) return {std::nullopt, "You are at the goal."};
  return {cost.play->steps[1].action,
          fmt::format("The way from here costs {}{}.", cost.known() ? "" : "at most ",
                      cost.at_most.value().display()),
          cost.known().has_value()};
} catch (const search::ClaimFault&) {
  return {std::nullopt, "The goal faults in a position that play can come to."};
}

Advice Advisor::way_to(const Goal& goal, const model::State& state, const model::State& start) {
  if (goal.by_cost) return cheapest_way_to(goal.condition, state);
  model::Interpreter interpreter(instance_);
  std::optional<search::Node> found;
  search_from(state, Deadline::after(seconds_), [&] {
    for (search::Node node = 0; node < graph_->size() && !found; ++node) {
      const model::State there = graph_->state(node);
      if (interpreter.holds(goal.condition, {&there, nullptr, &start}) == goal.wanted) found = node;
    }
    return found.has_value();
  });
  if (!found) return no_way();
  const evidence::Trace way = graph_->trace_to(*found);
  if (way.steps.size() == 1) return {std::nullopt, "You are at the goal."};
  return {way.steps[1].action,
          fmt::format("The goal is {} away.", model::counted(way.steps.size() - 1, "move")), true};
}

}  // namespace pagoda::play
