#pragma once

#include "model/interpreter.hpp"
#include "solution/reasoning/reasoning.hpp"

// The argument for one claim, given its lemmas. It follows the rule by which the claim was proved.
namespace pagoda::solution {

struct Argument {
  Text idea = {};  // empty if the lemmas carry it
  Texts hints = {};
  Blocks steps = {};
};

// states.cpp
Argument argue_initially(Desk& desk);
Argument argue_step(Desk& desk);
Argument argue_induction(Desk& desk);
Argument argue_lemma(Desk& desk);
// Names the sums in it, so that a calculation can refer to them. Returns it simplified.
ExprPtr with_sums_named(Desk& desk, const ExprPtr& expr);
// That it holds in every position, since it holds after any `depth` in a row in which it does.
Blocks by_induction(Desk& desk, const ExprPtr& condition, int depth);
// That a condition holds in a scene from the start.
Blocks holds_at_start(Scene scene, const ExprPtr& condition);

// endings.cpp
Argument argue_descent(Desk& desk);
Blocks why_play_ends(Desk& desk);
Exprs measure_of(Desk& desk);  // named, and empty where a lemma says that play ends
// That the measure is lower in the scene's last position than in its first.
Steps measure_falls(const Scene& scene, const Exprs& measure);
Text why_it_cannot_fall_for_ever(const Exprs& measure);

// games.cpp and strategies.cpp
Argument argue_kernel(Desk& desk);
Argument argue_grundy(Desk& desk);
Argument argue_known_result(Desk& desk);
Argument argue_stealing(Desk& desk);
Argument argue_strategy(Desk& desk);
// For `losing iff`: each move from a lost position has an answer that lowers the measure.
Blocks rounds_between_lost_positions(Desk& desk);
Blocks strategy_in_words(const Pen& pen, const model::Strategy& strategy);

// replies.cpp

// What a move is to achieve.
struct Aim {
  std::function<ExprPtr(const Position&)> condition;  // of the position after it
  std::function<Steps(const Scene&)> argue;           // that it does, once it is made
  const model::Strategy* strategy = nullptr;          // if there is none, a move is looked for
  const Turn* answering = nullptr;
  bool is_any_move = false;
};
// Names a move from the scene's last position, shows that it is legal, and that it achieves the aim.
Steps reply(const Scene& scene, const Aim& aim);

// digits.cpp

struct Lowering {
  ExprPtr some_term_falls;  // when the change that the nim-sum needs is made in it
  Text why;
};
// For an aim that gives a nim-sum a value. None unless that is smaller, and no term is negative.
std::optional<Lowering> lowering_for(const Scene& scene, const ExprPtr& aim);

// synthesis.cpp

struct Option {
  ExprPtr when;  // given that no earlier option applies
  size_t move = 0;
  Binders chosen;  // arguments that are left to be chosen
  Exprs arguments;
};
// Moves that achieve the aim in all the small cases of the scene; none if no few formulas do.
std::vector<Option> guess_options(const Scene& scene, const Aim& aim);

// plays.cpp
Argument argue_line(Desk& desk);
// The script in words, that it can be played, and that it ends in the claim's goal.
Blocks construction(Desk& desk, const model::Script& script);
Blocks is_short_enough(Desk& desk, const model::Script& script);  // for the claim's count

// approaches.cpp
Argument argue_approach(Desk& desk);

// counting.cpp: for a bound on the number of moves that a search proved. None unless each step is written
// out.
std::optional<Argument> argue_by_counting(Desk& desk);

// searches.cpp
Argument argue_search(Desk& desk);
// For a claim about one small instance, however it was proved.
std::optional<Argument> argue_by_table(Desk& desk);
Argument argue_refutation(Desk& desk);

// examples.cpp
Blocks play_shown(const Pen& pen, const evidence::Trace& play, const Exprs& watched = {});
Blocks weights_shown(const Desk& desk);
// A small play, with the values of the quantities on which the argument turns.
Blocks example_for(const Desk& desk, const Exprs& watched);

// problem.cpp and statements.cpp: the spec in words.

// As the spec has it, but with the names that the solution has given to its sums. Empty for null.
Text tidy(const Pen& pen, const ExprPtr& expr);
Blocks rules_of(const Pen& pen, const model::Spec& spec);
Text statement_of(const Pen& pen, const model::Claim& claim);
// The defs and constants that the blocks use and `known` lacks, which it then has.
Blocks definitions_in(const Pen& pen, const Blocks& blocks, std::set<std::string>& known);
Text script_in_words(const Pen& pen, const model::Script& script);
Text statements_in_words(Pen pen, const model::Block& block);

}  // namespace pagoda::solution
