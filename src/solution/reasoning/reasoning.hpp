#pragma once

#include "solution/reasoning/scene.hpp"

// Writes the steps from what a scene knows to a goal. Each function gives none if a step cannot be checked.
namespace pagoda::solution {

using Steps = std::optional<Blocks>;
using Onwards = std::function<Steps(const Scene&)>;

// argue.cpp

// With `may_defer`, a step that has no readable form is left to the solver, and says so.
Steps argue(const Scene& scene, const ExprPtr& goal, bool may_defer = true);
// What `attempt` gives or, failing that, the sentence that the solver has checked it. The claim's own proof
// must cover the statement.
Blocks or_else_solver(const Text& statement, const std::function<Steps()>& attempt);

struct Case {
  Scene scene;
  Exprs conditions;
};
// Scenes in which the expression has fewer branches, and that leave nothing out. Just the scene, if it has
// none.
std::vector<Case> cases_of(const Scene& scene, const ExprPtr& expr, size_t most);

// conditions.cpp: that a condition holds in the scene's last position. `what` says so, as a clause.
Steps argue_after(const Scene& scene, const ExprPtr& condition, const Text& what);

// step.cpp

// One step, with no cases.
Steps single_step(const Scene& scene, const ExprPtr& goal, bool may_defer);
// The lines "left = first = second ...", without any that repeat or cannot be checked; none if the last is
// such. `shown` is printed for `left`.
std::optional<Block> calculation(const Scene& scene, const ExprPtr& left, const Exprs& sides,
                                 Math shown = {});

// wording.cpp: the steps to a goal, with `after` if they state the goal themselves, and else with `before`.
Blocks framed(const Pen& pen, const ExprPtr& goal, const Blocks& steps, const Text& before,
              const Text& after);

// inductions.cpp

// Bounds and congruences for a call of a recursive def, each with its proof.
Facts laws_of(const Scene& scene, const ExprPtr& call, const ExprPtr& goal);
// That a sum or a product over a range equals a formula.
Steps by_adding_terms(Scene scene, const ExprPtr& goal);

// small_bags.cpp

// With each bag or sequence that is known outright put in where the goal asks what it is or holds.
ExprPtr with_known_bags(const Scene& scene, ExprPtr goal);
// Goes on, for each size that some small bag can have, in a scene where it is known outright.
Steps by_naming_items(const Scene& scene, const Onwards& onwards);

// change.cpp

// How the moves so far change a quantity. `wanted` says what must hold of the difference.
Steps change_of(const Scene& scene, const ExprPtr& quantity, const Rewrite& wanted);

// moves.cpp

struct Turn {
  size_t move = 0;
  Exprs arguments;
  Position from;
};
// An item for each kind of move, made from the scene. Cases that go alike are merged. `subject` is what will
// be calculated, and `statement` what the claim's proof shows of every move.
Blocks for_each_move(const Scene& scene, const ExprPtr& subject, const Text& statement,
                     const std::function<Steps(const Scene&, const Turn&)>& argue_move,
                     std::optional<size_t> only = {});
// "Then n′ = n − 1.", for the variables that the subject reads.
Text new_values(const Scene& scene, const ExprPtr& subject);

// totals.cpp and series.cpp

struct Worked {
  ExprPtr value;
  Blocks why;
};
// The value of a sum that does not read the state. The value is not checked, but the lines on the way are.
std::optional<Worked> work_out(const Scene& scene, const ExprPtr& total);
std::optional<Worked> geometric_series(const Scene& scene, const ExprPtr& total);

// comparisons.cpp: how a sum or a size stands to those of the others that have its range.
Facts compared_with(const Scene& scene, const ExprPtr& total, const Exprs& others);

// bridges.cpp: what may be known of the sums, sizes and recursive defs in the goal and the facts.
Facts bridges_for(const Scene& scene, const ExprPtr& goal, bool are_bold);

}  // namespace pagoda::solution
