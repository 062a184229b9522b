#pragma once

#include <deque>
#include <optional>

#include "logic/polynomial.hpp"

namespace pagoda::planner {

// The sums of multiples of some polynomials with int coefficients. It looks for members by Buchberger's
// completion over the ints, which it cuts short.
class Ideal {
 public:
  using Cofactors = std::map<size_t, logic::Polynomial>;  // by the generator's place

  explicit Ideal(const std::vector<logic::Polynomial>& generators);
  // What to multiply the generators by, so that they add up to `wanted`.
  std::optional<Cofactors> express(const logic::Polynomial& wanted);
  // The least positive int that it finds among the members.
  std::optional<mpz_class> least_constant();

 private:
  struct Row {
    logic::Polynomial value;
    Cofactors cofactors = {};
    logic::Monomial lead = {};  // its coefficient is positive
    bool defines = false;       // the lead is an unknown that the rest does not read

    void subtract(const Row& other, const logic::Polynomial& times);
    const mpq_class& leading() const { return value.monomials().at(lead); }
  };

  void reduce(Row& row);
  bool reduce_once(Row& row) const;
  void insert(Row row);
  bool queue_overlap();

  std::vector<Row> basis_;
  std::deque<Row> waiting_;
  std::multimap<size_t, std::pair<Row, Row>> overlaps_;  // by degree
  size_t steps_ = 0;
};

}  // namespace pagoda::planner
