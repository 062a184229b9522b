#pragma once

#include "solution/symbolic/algebra.hpp"

// Plays moves on expressions. Each function throws Unsupported for what it cannot write down.
namespace pagoda::solution {

// A cell of an array is set, for each value of `over` at which `when` holds.
struct Store {
  Binders over;
  ExprPtr when;
  Exprs subscripts;
  ExprPtr value;
};

// A state, in terms of the one from which the moves were played.
struct Position {
  std::map<size_t, ExprPtr> values;             // of the variables that were stored to
  std::map<size_t, std::vector<Store>> stores;  // for arrays, the earliest first
  ExprPtr turn = {};                            // null in a puzzle
};

struct Effect {
  Position next;
  ExprPtr legal;  // in a game that is not over
};

ExprPtr is_stored_by(Algebra& algebra, const Store& store, const Exprs& subscripts);

Effect perform(Algebra& algebra, const Position& position, const model::Block& block,
               const Substitution& locals);
Effect play(Algebra& algebra, const Position& position, size_t move, const Exprs& arguments);

// A total becomes its earlier value, plus the terms that came and less those that went.
ExprPtr value_at(Algebra& algebra, const Position& position, const ExprPtr& expr);
// touched_terms.cpp: that, for a sum, a count or a xorsum. Null unless the terms that change can be named.
ExprPtr total_at(Algebra& algebra, const Position& position, const ExprPtr& total);
// Only the primes read the position.
ExprPtr with_primes_at(Algebra& algebra, const Position& position, const ExprPtr& expr);

// Fresh binders for the arguments of a move that is made from there.
Binders arguments_of(Algebra& algebra, const Position& position, size_t move);
bool may_make(const model::Move& move, const Position& position);
ExprPtr is_over(Algebra& algebra, const Position& position);  // by a `win` or `draw` rule
ExprPtr has_no_move(Algebra& algebra, const Position& position);
// Who has won, as 1 for the player, -1 for the other and 0 for neither: by a rule, or if there is no move.
ExprPtr declared_result(Algebra& algebra, const Position& position, size_t player);
ExprPtr stuck_result(Algebra& algebra, const Position& position);  // for the player to move

}  // namespace pagoda::solution
