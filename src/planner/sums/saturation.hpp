#pragma once

#include "planner/sums/cuts.hpp"
#include "planner/sums/rows.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

// The general procedure for sums. The solver takes them for any numbers and gives a model; a cut rules it
// out; and so on. When no cut is left, the goal is widened by further sums to add up, or further points to
// look at.
class Saturation {
 public:
  Saturation(const logic::Goal& goal, const Search& search, bool with_inequalities, Outlook outlook = {});

  bool has_changes() const { return !changes_.empty(); }

  // Each gives false if it has nothing to add. They are in widenings.cpp.
  using Widening = bool (Saturation::*)(const Guess&);
  bool regroup(const Guess& guess);
  bool renumber(const Guess& guess);
  bool add_witnesses(const Guess& guess);
  bool add_changes(const Guess& guess);
  bool add_maps(const Guess& guess);
  bool add_points(const Guess& guess);

  // Cuts until there is no guess, and takes the next widening each time that there is no cut.
  Outcome run(const std::vector<Widening>& widenings, const Search& search);
  // For a sum that a move has numbered anew.
  Outcome prove_by_equation();
  // The instances that a guess rests on are at cells. Quantifiers over plain numbers may need others.
  Outcome prove_by_arithmetic(const Search& search) const;

 private:
  void prepare();
  void survey();
  void note_changes(const Terms& formulas);
  bool cut(const Guess& guess);
  Outcome prove_with_products(const Guess& guess);
  Outcome prove_onto(const logic::Goal& goal, const Pigeonholes& map) const;
  Outcome conclude(const Terms& seeds) const;

  Chain chain_;
  bool with_inequalities_;
  Outlook outlook_;
  Terms cuts_;
  Terms change_facts_;
  Terms subject_;  // the goal's denial, but for those two
  Terms tests_;    // conditions that may decide what the terms of a sum can be
  std::vector<Cuts> tables_;
  Ground::Memory memory_;
  std::vector<Change> changes_;  // not yet added
  std::vector<Terms> seen_changes_;
  std::vector<Comparison> compared_;
  std::vector<logic::Goal> tried_with_products_;
  int witness_rounds_ = 0;
};

}  // namespace pagoda::planner::sums
