#pragma once

#include <unordered_map>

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

}  // namespace pagoda::search
