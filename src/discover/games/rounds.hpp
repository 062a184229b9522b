#pragma once

#include "discover/games/recipes.hpp"

namespace pagoda::discover {

Policy following(const model::Strategy& strategy, const model::ExprPtr& from);
// Of the moves that make the condition true, the one to the least state, or to the greatest: one of the two
// is likely to be progress.
Policy restoring(const model::ExprPtr& condition, size_t player, const model::ExprPtr& from,
                 bool downwards = true);

// Proves that play ends by the cells that are still free, or by the cuts that are left in pieces that an
// array counts, if the samples bear either out. There a fitted measure is seldom the plain one.
void show_cells_run_out(LemmaSearch& search);

// The states in which the opponent is to move, when one player keeps to a way of playing.
class Rounds {
 public:
  Rounds(LemmaSearch& game, const model::Claim& claim, Policy policy)
      : game_(game), claim_(claim), policy_(std::move(policy)) {}

  // Tries the target as it is if play is known to end, and else with measures that fall in each round.
  evidence::Finding attempt(const Conjecture& target, bool thorough);
  // A measure that falls in each sampled round; null if there is no single one.
  Term progress();
  bool keeps(const Term& condition);

  // The recipe's condition, with a further one for each step at which the proof fails.
  evidence::Finding keep(const Conjecture& target, const Recipe& recipe);
  // All that the samples bear out of the strategy's pairing, less what each failed step breaks.
  evidence::Finding keep_pairing(const Conjecture& target, const model::Strategy& strategy);
  // Starts from the conditions that tell these states from the rest of the game, and adds or drops one for
  // each step at which the proof fails.
  evidence::Finding keep_conditions(const Conjecture& target);

 private:
  LemmaSearch& rounds();  // sampled only once it is needed
  Samples& samples() { return rounds().samples(); }
  bool proves_basics();
  Terms conditions_against(const evidence::Finding& finding);
  Group cover(const std::vector<size_t>& points, const Group& except);
  std::vector<size_t> after_one_move();

  LemmaSearch& game_;
  const model::Claim& claim_;
  Policy policy_;
  std::optional<LemmaSearch> rounds_;
};

}  // namespace pagoda::discover
