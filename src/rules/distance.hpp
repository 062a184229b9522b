#pragma once

#include "rules/landmarks.hpp"
#include "rules/measure.hpp"

namespace pagoda::rules {

// The words of an argument such as `way=quantity=2,rising,of=L`.
Arguments words_in(const std::string& argument);
// The lemma that `of` names among those words; without it, the claim itself.
const model::Claim& claim_named_in(Context& context, const Arguments& words);

// How far a state is from the goal of `reachable`. It is the claim's Measure, unless the argument `way` or
// `bound` has
//   quantity=k   one of the `quantities_in` a claim
//   rising       negated
//   relative     shifted, so that at the start it is just what the count of moves asks for
//   floor        the way does not go where it is negative
//   whole        nor where it is not a whole number of strides
//   stride=d     what a move is worth: a number, or a parameter
class Distance {
 public:
  enum class Use { way, bound };  // to show that the count is enough, or that it is needed
  Distance(Context& context, Use use);

  Measure::Reading read(const Situation& situation) const;
  Term admits(const Situation& situation) const;  // the way may go there
  Term at(const Situation& situation) const { return read(situation).parts[0]; }
  const model::ExprPtr& expr() const { return measure_ ? measure_->parts()[0] : quantity_.expr; }
  std::string text() const;
  const Term& stride() const { return stride_; }
  const std::string& stride_text() const { return stride_text_; }
  // The most that the count of moves can make up, or the least that one move fewer cannot.
  Term at_start() const;

 private:
  Context& context_;
  Use use_;
  Arguments words_;
  std::optional<Measure> measure_;
  Quantity quantity_;
  std::string stride_text_;
  Term stride_;
};

}  // namespace pagoda::rules
