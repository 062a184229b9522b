#include <map>

#include "discover/games/recipes.hpp"
#include "discover/games/replies.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

using model::Action;
using model::State;

constexpr Work kScreening = 2e6;     // of all the symmetries, for one claim
constexpr Work kFurtherPlays = 3e3;  // from one opening
constexpr Work kLongPlay = 30e3;
constexpr Work kSecondRecipe = 50e3;
constexpr size_t most_plays = 8;
constexpr size_t most_tried_openings = 8;
constexpr size_t most_rounds = 60;

// Plays against random moves, and keeps a condition.
class MirrorTrial {
 public:
  MirrorTrial(Samples& samples, const model::Claim& claim) : samples_(samples), claim_(claim) {
    const bool has_collection =
        std::ranges::any_of(samples.spec()->variables,
                            [](const model::Variable& one) { return one.domain->type.is_collection(); });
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

  // The choices that the player met; none if some play went wrong. An `opener` names the first move.
  std::optional<std::vector<Occasion>> run(const Term& condition,
                                           const std::optional<model::Strategy>& opener = {}) {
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

  // Whether the latest plays kept this too.
  bool has_kept(const Term& condition) const {
    bool is_kept = false;
    survives([&] {
      is_kept = std::ranges::all_of(
          kept_, [&](const Position& one) { return one.rules->holds(condition.expr(), {&one.state}); });
    });
    return is_kept;
  }

 private:
  using Moves = std::vector<std::pair<Action, State>>;

  // Unlike the interpreter's `forall`, this stops at the first cell that differs.
  bool holds(const State& state) const {
    return std::ranges::all_of(parts_, [&](const model::ExprPtr& board) {
      if (!model::is_finite(*board->binders[0].domain)) return has_twins(board, state);
      return rules_->for_each_binding(board->binders, {&state}, [&] {
        return !rules_->holds(board->operands[0], {&state}) || rules_->holds(board->operands[1], {&state});
      });
    });
  }

  // A `forall` over all that a bag might hold, tried at what it does hold.
  bool has_twins(const model::ExprPtr& condition, const State& state) const {
    const size_t bag = *model::reads_of(*samples_.spec(), condition).variables.begin();
    const model::Value items = rules_->read(state, bag, {});
    return std::ranges::all_of(items.items(), [&](const model::Value& item) {
      rules_->bind(condition->binders[0], item);
      return rules_->holds(condition->operands[1], {&state});
    });
  }

  // Most conditions fail in the first round, on the same few states.
  std::shared_ptr<const Moves> moves_from(const State& state) {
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

  bool is_over(const State& state) const { return rules_->declared_outcome(state).has_value(); }

  // The states to which the player may go on; none if the game is lost here.
  std::optional<std::vector<State>> answer(const std::optional<Action>& last, const State& state) {
    const auto moves = moves_from(state);
    if (moves->empty())
      return ends_well(*rules_, state, claim_) ? std::optional(std::vector<State>()) : std::nullopt;
    Occasion occasion{{rules_, state}, last};
    std::vector<State> kept;
    for (const auto& [action, next] : *moves) {
      const bool is_good = holds(next) && (!is_over(next) || ends_well(*rules_, next, claim_));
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

  bool survives_a_play(State state, size_t breadth) {
    Random& random = samples_.random();
    const Work end = spent() + kLongPlay;
    for (size_t round = 0; round < most_rounds && (round < 3 || spent() < end); ++round) {
      if (is_over(state)) return ends_well(*rules_, state, claim_);
      kept_.push_back({rules_, state});
      Moves moves = round == 0 && breadth > 1 ? spread(*moves_from(state), breadth) : Moves();
      if (auto move = moves.empty() ? random.move(*rules_, state, 6) : std::nullopt)
        moves = {std::move(*move)};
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

  bool holds_out(const State& state) {
    const Work end = spent() + kFurtherPlays;
    for (size_t play = 0; play < most_plays && (play == 0 || spent() < end); ++play) {
      if (!survives_a_play(state, play == 0 ? 8 : 1)) return false;
    }
    return true;
  }

  // Where many openings keep the condition, a few stand for all, unless one of them fails.
  bool can_open(const State& start, const std::optional<model::Strategy>& opener) {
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

  Samples& samples_;
  const model::Claim& claim_;
  std::vector<Position> starts_;
  std::map<std::pair<model::Interpreter*, State>, std::shared_ptr<const Moves>> known_;
  size_t known_moves_ = 0;
  model::Interpreter* rules_ = nullptr;
  std::vector<model::ExprPtr> parts_;
  std::vector<Occasion> occasions_;
  std::vector<Position> kept_;  // with the opponent to move
};

// If any reply will do, the symmetry spoke of no cell that matters.
bool is_answering(const model::Strategy& strategy) {
  return std::ranges::any_of(strategy.rules,
                             [](const model::StrategyRule& rule) { return rule.after && rule.play; });
}

// How many rules name a further answer to some kind of move.
size_t awkwardness(const Recipe& recipe) {
  std::vector<size_t> answered;
  return static_cast<size_t>(
      std::ranges::count_if(recipe.strategy->rules, [&](const model::StrategyRule& rule) {
        return rule.after && rule.play && !add_once(answered, rule.after->move);
      }));
}

}  // namespace

Recipe recipe_for(const Samples& samples, const Symmetry& symmetry,
                  const std::function<bool(const Term&)>& is_kept) {
  const model::Spec& spec = *samples.spec();
  // One that speaks of no cell at all says nothing.
  const auto tells = [&](const Term& one) {
    return one && is_kept(one) &&
           !(one.is(Op::fold) && is_kept(fold(Fold::forall, one->binders, truth(false), one.operand(0))));
  };
  std::vector<Terms> choices = centre_conditions(spec);
  choices.push_back(unpaired_conditions(spec, symmetry));
  for (const Term& total : total_terms(spec)) choices.push_back({equal(total % 2, 0), equal(total % 2, 1)});
  std::vector<size_t> starts;
  for (const size_t instance : samples.played())
    starts.push_back(samples.instances()[instance].starts.front());
  Recipe recipe{symmetry.condition};
  for (const Terms& choice : choices) {
    const auto kept = std::ranges::find_if(choice, tells);
    if (kept == choice.end()) continue;
    // What the opening does to a single cell is nearly always the point of it.
    if (!kept->contains(Op::fold) && !kept->contains(Op::size) && !samples.holds_at_all(*kept, starts)) {
      recipe.keeping = conjunction({recipe.keeping, *kept});
    } else {
      recipe.spares.push_back(*kept);
    }
  }
  return recipe;
}

Recipes pairing_recipes(LemmaSearch& search, const model::Claim& claim) {
  Samples& samples = search.samples();
  const model::Spec& spec = *samples.spec();
  if (std::ranges::none_of(spec.variables, has_cells)) return {};
  Recipes named;
  Recipes unnamed;  // their replies are left to the prover
  survives_within(kScreening, samples.limits().deadline, [&] {
    std::vector<Symmetry> symmetries;
    survives([&] { symmetries = blockades(samples, claim); });
    // Random moves seldom complete a line, so a blockade is better tested than any symmetry.
    const bool has_lines = !spec.end_rules.empty() && symmetries.size() < 4;
    const std::vector<Symmetry> likenesses = symmetries_of(spec);
    symmetries.insert(has_lines ? symmetries.end() : symmetries.begin(), likenesses.begin(),
                      likenesses.end());
    MirrorTrial trial(samples, claim);
    Work end = spent() + kScreening;
    for (size_t i = 0; i < symmetries.size() && spent() < end && named.size() < 6 && unnamed.size() < 4;
         ++i) {
      std::optional<std::vector<Occasion>> occasions = trial.run(symmetries[i].condition);
      if (!occasions) continue;
      // An opening that survives by luck leads to odd replies, so the plays are made again with one rule.
      std::vector<Occasion> openings = *occasions;
      std::erase_if(openings, [](const Occasion& one) { return one.last.has_value(); });
      const auto opener = fit_strategy(spec, openings, claim.player, symmetries[i].map);
      if (opener && !(occasions = trial.run(symmetries[i].condition, opener))) continue;
      Recipe recipe =
          recipe_for(samples, symmetries[i], [&](const Term& one) { return trial.has_kept(one); });
      if (opener || claim.player == 1) {
        std::erase_if(*occasions, [](const Occasion& one) { return !one.last; });
        append(*occasions, openings);
        recipe.strategy = fit_strategy(spec, *occasions, claim.player, symmetries[i].map);
      }
      recipe.comment = "# Answer each move " + symmetries[i].map.answer + ".\n";
      if (recipe.strategy && !is_answering(*recipe.strategy)) continue;
      if (recipe.strategy && awkwardness(recipe) == 0) end = std::min(end, spent() + kSecondRecipe);
      (recipe.strategy ? named : unnamed).push_back(std::move(recipe));
    }
  });
  std::ranges::stable_sort(named, {}, awkwardness);
  named.resize(std::min<size_t>(named.size(), 2));
  if (!unnamed.empty()) named.push_back(unnamed.front());
  return named;
}

}  // namespace pagoda::discover
