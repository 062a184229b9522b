#pragma once

#include "rules/context.hpp"
#include "rules/order.hpp"

namespace pagoda::rules {

// A lexicographic measure of numbers, bags and sequences; rules/measure_parts.hpp says where it comes from.
// These arguments choose its order:
//   bounded    the floor is not 0, but far below the amounts that the rules and lemmas mention
//   finite     no floor and no least step, since it takes finitely many values
//   rising     the items of bags and sequences are negated
//   from_end   sequences are compared from their ends, and the slots of bags are matched from there
//   least_first   bags are compared by size, and then from their least items up
class Measure {
 public:
  // Throws Unsupported if there is none. With `finite`, it requires that the values are finitely many.
  explicit Measure(Context& context);

  struct Reading {
    Terms parts;  // 0 for a bag or a sequence
    Term defined;
    bool has_floor = false;
    std::map<size_t, Slots> collections = {};  // by part
    Order order = {};
  };
  Reading read(const encode::Frame& frame) const;
  // A bag or a sequence is here only as an expression that reads and faults as it does.
  const std::vector<model::ExprPtr>& parts() const { return parts_; }
  std::string text() const;
  bool has_reals() const { return has_reals_; }
  void require_single() const;  // throws Unsupported unless it is one int
  // For a measure of one number, requires it to be above its floor wherever there is a move, and notes that
  // in the reading.
  Reading read_with_floor(const Situation& here, const std::string& name) const;

 private:
  void choose_order();

  Context& context_;
  std::vector<model::ExprPtr> parts_;
  std::map<size_t, model::ExprPtr> collections_;  // by part
  std::string text_;
  bool has_reals_ = false;
  Order order_;
};

// Some part falls in its order, and no part before it rises. That cannot go on for ever.
Term falls(const Measure::Reading& before, const Measure::Reading& after);
// It falls, or no part rises. Among such steps, finitely many are falls.
Term does_not_rise(const Measure::Reading& before, const Measure::Reading& after);

// Requires the lemma that the argument `ends` names to say that play ends; false if there is no such
// argument.
bool require_ending_lemma(Context& context);
// Requires that every play ends: by such a lemma, or else by the measure.
void require_termination(Context& context);

}  // namespace pagoda::rules
