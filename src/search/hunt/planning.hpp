#pragma once

#include <unordered_map>

#include "evidence/question.hpp"
#include "model/interpreter.hpp"

namespace pagoda::search {

// A cell, or a scalar, and the value that it is to have.
struct Literal {
  model::SparseCell cell;
  model::Value value;
};

// One part of a condition, with values for the names that are bound around it.
struct Conjunct {
  const model::Expr* expr = nullptr;
  bool wanted = true;
  const model::Expr* only_if = nullptr;
  std::vector<std::pair<const model::Binder*, model::Value>> bindings;

  void bind(model::Evaluator& evaluator) const;
  // 0 if it is met. Otherwise at least 1, and more the further apart the sides of a comparison are.
  double distance(model::Evaluator& evaluator, const model::Moment& moment) const;
};

// Takes conditions apart into all that must hold at once, through defs and finite quantifiers.
// Only searches that may miss things rely on it. Its methods throw Fault and Unsupported.
class ConjunctionSplitter {
 public:
  explicit ConjunctionSplitter(model::Evaluator& evaluator) : evaluator_(evaluator) {}

  // None if it is false in every state. Its free names must be bound in the evaluator.
  std::optional<std::vector<Conjunct>> split(const model::ExprPtr& condition, bool wanted);
  // None unless all that it says is that one cell has one value.
  std::optional<Literal> literal_of(const Conjunct& part);
  bool is_fixed(const model::ExprPtr& expr);  // the same in every state

 private:
  bool add(const model::ExprPtr& expr, bool wanted, const model::Expr* only_if);
  bool add_one_of(const model::ExprPtr& expr, bool wanted);
  bool add_call(const model::ExprPtr& call, bool wanted);
  bool add_terms(const model::Expr& fold, size_t binder, bool wanted);
  bool add_whole(const model::ExprPtr& expr, bool wanted, const model::Expr* only_if);
  bool has_fixed_terms(const model::Expr& fold) const;
  const model::Expr* count_said_to_be_zero(const model::Expr& equation) const;

  model::Evaluator& evaluator_;
  std::unordered_map<model::ExprPtr, bool> fixed_;
  std::vector<std::pair<const model::Binder*, model::Value>> bindings_;
  std::vector<Conjunct> parts_;
};

// Uses proved monovariants to give up on states from which a goal is out of reach. A mistake here could
// only hide a play from a hunt. Its methods throw Fault and Unsupported.
class Pruning {
 public:
  Pruning(const evidence::Question& question, model::Interpreter& interpreter,
          const std::vector<Conjunct>& goal, const model::State& start);

  bool is_hopeless(const model::State& state);

  // A quantity that never rises and is a sum of weights on cells: its value at the start, and what a cell
  // adds to it by holding a value. Both are 0 if none is known.
  double starting_weight() const { return starting_weight_; }
  double weight_of(const Literal& literal);

 private:
  struct Bound {
    model::ExprPtr quantity;
    bool falls;
    model::Number needed;  // the goal needs at least this if the quantity falls, else at most this
  };

  void bound_by_comparisons(const model::ExprPtr& quantity, bool falls, const std::vector<Conjunct>& goal);
  void bound_by_weights(const model::ExprPtr& quantity, const std::vector<Conjunct>& goal);
  model::Number exact_weight(const model::Expr& quantity, const Literal& literal);
  model::Number value_in(const model::Expr& quantity, const model::State& state);

  model::Interpreter& interpreter_;
  ConjunctionSplitter splitter_;
  const model::State& start_;
  std::vector<Bound> bounds_;
  model::ExprPtr weighted_;
  double starting_weight_ = 0;
};

// A start, a goal, and how hard to look for a way from one to the other.
struct PlanningProblem {
  model::Interpreter& interpreter;
  const model::State& start;
  const std::vector<Conjunct>& goal;
  Pruning& pruning;
  model::Reach reach;
  uint64_t effort;
  uint64_t most_moves;
  size_t most_states;  // held at once, as memory allows
};

using Plan = std::vector<model::Action>;

// These throw Fault and Unsupported.

// Depth first, by moves that meet the first part of the goal that is not yet met: an exact cover, for a
// tiling.
std::optional<Plan> plan_part_by_part(const PlanningProblem& problem);
// Depth first, towards the goal, trying moves that commute in one order only.
std::optional<Plan> plan_depth_first(const PlanningProblem& problem);
// Backwards from the goal, where it and the moves' guards only say what values cells have.
std::optional<Plan> plan_backwards(const PlanningProblem& problem);

}  // namespace pagoda::search
