#pragma once

#include "sums/sum.hpp"

namespace pagoda::sums {

// A claim's expression as the xor of one number for each part. If those are the parts' Grundy values, the
// claim holds in every position that is made of them.
class Formula {
 public:
  // For `grundy`, `losing iff` and `wins iff`. None if the expression is not of that shape.
  static std::optional<Formula> of(const model::Claim& claim, Sum& sum);

  // Whether it gives that value to a part of that summand.
  bool agrees(size_t summand, const Showcase& part, Nimber value, model::Interpreter& interpreter) const;
  const std::vector<model::ExprPtr>& terms_of(size_t summand) const { return terms_[summand]; }

 private:
  bool add_terms(const model::ExprPtr& expr, Sum& sum);

  std::vector<std::vector<model::ExprPtr>> terms_;
  std::optional<bool> truth_when_lost_;  // of the one term, where the game is one part and it is a condition
};

}  // namespace pagoda::sums
