#pragma once

#include "solution/symbolic/expansion.hpp"

namespace pagoda::solution {

// Simplifies the expressions of one spec, and keeps the names that a solution gives to some of them.
class Algebra {
 public:
  explicit Algebra(const model::Spec& spec);

  // A copy with room for fresh locals, and with the defs that `define` adds.
  const model::Spec& spec() const { return *spec_; }
  model::SpecPtr shared_spec() const { return spec_; }
  Binder fresh(std::string name, DomainPtr domain);
  std::string name_of(size_t slot) const;  // empty for one that the spec binds
  bool is_declared(const std::string& name) const;

  ExprPtr substituted(const ExprPtr& expr, const Substitution& values);
  DomainPtr substituted(const DomainPtr& domain, const Substitution& values);
  // Without the elaborator's scaffolding, but as the spec has it.
  ExprPtr tidied(const ExprPtr& expr);
  // With defs, constants and short sums written out too. Null stays null.
  ExprPtr simplified(const ExprPtr& expr);
  ExprPtr instance(const ExprPtr& expr, const Binders& binders, const Exprs& values);
  ExprPtr at_start(const ExprPtr& expr);
  ExprPtr unfolded(const ExprPtr& call);
  // The values of a simplified domain, if there is a known number of them and it is at most `most`.
  std::optional<Exprs> values_of(const Domain& domain, size_t most);
  // Exact. None unless it reads nothing but constants.
  std::optional<model::Value> evaluate(const ExprPtr& expr) const;

  // The call that is printed for a simplified expression; null if there is none.
  ExprPtr abbreviation(const ExprPtr& expr) const;
  // Gives it the first of the letters that is free, unless it has a name or is short. It may read the
  // `locals`.
  void name(const ExprPtr& quantity, std::string_view letters, Binders locals = {});
  // Names the function that a sum adds up, if it is defined by cases.
  void name_weight(const ExprPtr& total);
  // The term of a total at one value of its binders.
  ExprPtr term_at(const ExprPtr& total, const Exprs& values);

 private:
  ExprPtr simplify(const ExprPtr& expr, bool opens);
  ExprPtr simplify_call(const ExprPtr& call);
  ExprPtr simplify_member(const ExprPtr& expr);
  ExprPtr define(std::string_view letters, const Binders& arguments, const ExprPtr& body);

  // folds.cpp
  ExprPtr simplify_fold(const ExprPtr& expr, bool opens);
  ExprPtr written_out(const ExprPtr& expr);
  ExprPtr over_collection(const ExprPtr& expr, const ExprPtr& collection);
  ExprPtr closed_form(const ExprPtr& total);
  ExprPtr simplify_collection(const ExprPtr& expr);

  std::shared_ptr<model::Spec> spec_;
  size_t next_slot_;
  std::map<size_t, std::string> names_;
  std::map<std::string, ExprPtr> abbreviations_;
  std::map<std::string, ExprPtr> weights_;  // by the key of the total
};

}  // namespace pagoda::solution
