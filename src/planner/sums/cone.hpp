#pragma once

#include <optional>

#include "algebra/number.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/ground.hpp"

namespace pagoda::planner::sums {

// Weights for the columns of a table, and what the terms at any one point then come to.
struct Cut {
  enum class Kind { at_most_zero, zero, multiple };
  algebra::Integers weights;
  Kind kind = Kind::at_most_zero;
  mpz_class modulus = 0;

  Term of(const Terms& entries) const;
  mpq_class of(const algebra::Rationals& row) const;
  Term is_broken_by(const Term& weight) const;
};

// The rows that a table can have at any point but its named ones, as far as they have been seen. A sum of
// rows lies in their span, their cone and their lattice.
class Cone {
 public:
  Cone(const Table& table, const Terms& premises, const Search& search);

  struct Wanted {
    bool inequalities = true;
    std::vector<Cut> suggested = {};  // to try before any other inequality, and with products
    std::vector<long> moduli = {};
  };
  // A cut that holds of every row, but not of `rests`.
  std::optional<Cut> cut_against(const algebra::Rationals& rests, const Wanted& wanted);

  bool holds(const Cut& cut, bool with_products);

  // What the last cut that held rests on.
  struct Support {
    Terms premises;
    std::vector<Point> points;
    bool needs_products = false;
  };
  Support support(const Cut& cut);
  bool needs_products() const { return needs_products_; }

 private:
  std::optional<Cut> equation_against(const algebra::Rationals& rests);
  std::optional<Cut> inequality_against(const algebra::Rationals& rests);
  std::optional<Cut> congruence_against(const algebra::Rationals& rests, long modulus);
  std::optional<algebra::Rationals> separate(const algebra::Rationals& rests, bool is_equation) const;
  bool multiplies(const Cut& cut) const;
  bool has_room() const;

  Table table_;
  Terms premises_;
  Search search_;
  Point at_;
  Terms terms_;
  Terms entries_;
  std::optional<Ground> ground_;
  std::vector<algebra::Rationals> rows_;
  std::vector<algebra::Integers> refused_;
  int products_given_up_ = 0;
  bool needs_products_ = false;
  bool is_lost_ = false;  // the solver gave neither a proof nor a row
};

}  // namespace pagoda::planner::sums
