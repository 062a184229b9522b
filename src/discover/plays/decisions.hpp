#pragma once

#include <boost/dynamic_bitset.hpp>

#include "discover/term.hpp"
#include "discover/tuples.hpp"

namespace pagoda::discover {

using Marks = boost::dynamic_bitset<>;  // a set of data points

// Conditions with the points at which each holds, and the rules that can be made of them.
class Decisions {
 public:
  struct Test {
    Term form;  // a bool, or an int that is compared with `bound`
    Relation relation = Relation::equal;
    int64_t bound = 0;
    Marks holds;

    Term term() const;
  };
  // The first rule whose condition holds names the option.
  struct Rule {
    Term condition;
    size_t option = 0;
  };

  // Earlier tests are preferred. These take a term with its value at each point.
  void add_truth(const Term& condition, const Marks& holds);
  void add_comparisons(const Term& number, const Tuple& values, int64_t largest_bound);
  void add_residues(const Term& number, const Tuple& values, int64_t modulus);
  // Comparisons of each of the numbers, and of their differences.
  void add_orders(const Terms& numbers, const std::vector<Tuple>& values, int64_t largest_bound);

  const std::vector<Test>& tests() const { return tests_; }
  // Rules that give each open point an option that suits it. The last one's condition is `true`. Empty if
  // that takes more than `most`.
  std::vector<Rule> rules(const std::vector<Marks>& suits, Marks open, size_t most) const;

 private:
  struct Conjunction {
    std::vector<size_t> tests;
    Marks covered;
  };
  Conjunction separate(const Marks& good, const Marks& open, bool keeps_all) const;

  std::vector<Test> tests_;
};

// a * x + b * y at each point.
Tuple combined(int64_t a, const Tuple& x, int64_t b, const Tuple& y);

}  // namespace pagoda::discover
