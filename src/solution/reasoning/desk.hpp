#pragma once

#include "evidence/results.hpp"
#include "rules/context.hpp"
#include "solution/symbolic/notation.hpp"

namespace pagoda::solution {

// Text in which each {} stands for an expression or for other text.
class Pen {
 public:
  explicit Pen(Algebra& algebra, Binders named = {}) : algebra_(&algebra), named_(std::move(named)) {}

  Algebra& algebra() const { return *algebra_; }
  const model::Spec& spec() const { return algebra_->spec(); }
  // For expressions that read these binders of the spec's.
  Pen with(const Binders& more) const;

  Math math(const ExprPtr& expr) const { return math_of(*algebra_, expr, named_); }
  Math in_full(const ExprPtr& expr) const { return math_of(*algebra_, expr, named_, true); }
  Text text(const ExprPtr& expr) const { return math(expr); }
  Text text(const DomainPtr& domain) const { return math_of(*algebra_, *domain, named_); }
  Text text(const Binders& binders) const { return ranges_of(*algebra_, binders, named_); }
  static Text text(Text words) { return words; }
  Text say(std::string_view pattern, const auto&... parts) const { return filled(pattern, {text(parts)...}); }
  Text move(size_t index, const Exprs& arguments) const;
  std::string player(size_t index) const;

 private:
  Algebra* algebra_;
  Binders named_;
};

// All that is at hand while the argument for one claim is written.
class Desk : public Pen {
 public:
  Desk(Algebra& algebra, const evidence::SpecResult& results, const evidence::ClaimResult& result,
       const Deadline& deadline);

  const evidence::SpecResult& results() const { return results_; }
  const evidence::Finding& finding() const { return result_.finding; }
  const model::Claim& claim() const { return question_.claim; }
  const std::string& rule() const { return use_.rule; }
  const rules::Arguments& arguments() const { return arguments_; }
  const Deadline& deadline() const { return deadline_; }
  rules::Context& context() { return context_; }
  const std::vector<const model::Claim*>& lemmas() const { return context_.lemmas(); }

  // The formula with each binder, and each question about a bag or a sequence, as an unknown. What follows
  // from such formulas needs no more than school algebra.
  logic::Term plainly(const ExprPtr& formula);
  // The labels of the hypotheses that are needed; none if it is not proved with so much work.
  std::optional<std::vector<std::string>> prove(const logic::Goal& goal, Work work, bool wants_labels);
  // By school algebra, from these premises alone.
  bool follows(const Exprs& premises, const ExprPtr& conclusion);

 private:
  const evidence::SpecResult& results_;
  const evidence::ClaimResult& result_;
  evidence::Question question_;
  evidence::RuleUse use_;
  rules::Arguments arguments_;
  Deadline deadline_;
  rules::Context context_;
  encode::Frame unknowns_;
  std::map<std::string, ExprPtr> stand_ins_;
  std::map<std::tuple<logic::Terms, std::vector<std::string>, Work>, std::optional<std::vector<std::string>>>
      answers_;
};

}  // namespace pagoda::solution
