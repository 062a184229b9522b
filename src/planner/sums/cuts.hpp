#pragma once

#include <map>

#include "planner/sums/cone.hpp"

namespace pagoda::planner::sums {

// A model of a goal, in which its sums are any numbers.
struct Guess {
  Ground& ground;
  logic::Evaluation& evaluate;
  Terms reasons;  // the literals and quantifiers on which it rests

  Term value(const Term& term) const { return ground.value(term, evaluate); }
};

// Rules out the guesses in which the columns of a table are no sums of its rows.
class Cuts {
 public:
  // `formulas` suggest weights and moduli. The table's `number` keeps its names apart.
  Cuts(Table table, const Terms& formulas, size_t number, bool with_inequalities);

  const Table& table() const { return table_; }
  // A guess must be of a goal that has these too. They only give names to what the cuts read.
  const Terms& namings() const { return namings_; }
  const Terms& seeds() const { return seeds_; }  // for its instances

  // Proves an equation, an inequality or a congruence that the guess breaks, and adds it to the chain.
  bool add_one(Chain& chain, const Guess& guess);
  // Adds that each sum whose terms have one sign is beyond its terms at the points. A guess that is wrong
  // about products may not call for this.
  void add_signs(Chain& chain, const Guess& guess);

 private:
  Terms premises_in(const Guess& guess) const;
  Cone& cone_of(const Table& table, const Terms& premises, const Search& search);
  bool add_one(Chain& chain, const Guess& guess, const Table& table, const Terms& entries,
               const Terms& premises);

  Table table_;
  Terms values_;
  Terms rests_;
  Terms seeds_;
  Terms namings_;
  Cone::Wanted wanted_;
  std::vector<algebra::Integers> made_;
  std::map<std::pair<size_t, Terms>, Cone> cones_;  // by how many points, and by premises
};

// Gives the sum with the largest term as a combination of the other columns, if it is one. That takes no
// guess, which is dear where a term has many cases.
bool add_equation(Chain& chain, const Table& table);

}  // namespace pagoda::planner::sums
