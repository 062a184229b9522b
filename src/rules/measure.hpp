#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// A lexicographic measure: the claim's `by`, or that of the lemma which the argument `measure` names.
// A `decreases` lemma gives its own quantity.
class Measure {
 public:
  explicit Measure(Context& context);  // throws Unsupported if there is none, or a part is not an int

  struct Reading {
    Terms parts;
    Term defined;
    bool has_floor = false;
  };
  Reading read(const encode::Frame& frame) const;
  const std::vector<model::ExprPtr>& parts() const { return parts_; }
  std::string text() const;
  void require_single() const;
  // For a measure of one part, requires it to be >= 0 wherever there is a move, and notes that in the
  // reading.
  Reading read_with_floor(const Situation& here, const std::string& name) const;

 private:
  Context& context_;
  std::vector<model::ExprPtr> parts_;
};

// Some part falls from a value >= 0, and no part before it rises. That cannot go on for ever.
Term falls(const Measure::Reading& before, const Measure::Reading& after);

// Requires the lemma that the argument `ends` names to say that play ends; false if there is no such
// argument.
bool require_ending_lemma(Context& context);
// Requires that every play ends: by such a lemma, or else by the measure.
void require_termination(Context& context);

}  // namespace pagoda::rules
