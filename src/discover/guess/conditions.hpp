#pragma once

#include <set>

#include "discover/guess/ranges.hpp"
#include "discover/guess/sites.hpp"
#include "discover/guess/templates.hpp"

namespace pagoda::discover {

// Learns what holds of the scalars, and at every place of each site, in all states reached: a test, or the
// range of a small sum, either everywhere or in the cases that one or two tests pick out.
class Conditions {
 public:
  Conditions(Quantities& quantities, const Subterms& subterms);

  // From now on `against` also bounds these, and compares the monovariants with their values at the start.
  void add_quantities(const Terms& monovariants, const Terms& others);
  // Those with no cases.
  Guesses outright();
  // The simplest that fail at the point, with up to `depth` tests for a case.
  Guesses against(size_t point, size_t depth);

 private:
  // A state, or a place in one: the values of a table's atoms, and then of its tests. NaN stands for none.
  struct Case {
    size_t point = 0;
    std::vector<double> values;
  };
  struct Sum {
    std::vector<std::pair<size_t, int>> parts;  // atoms and their factors
    int cost = 0;

    double at(const Case& one) const;
  };
  using Tests = std::vector<std::pair<size_t, bool>>;  // and how each comes out
  struct Finding {
    const Sum* sum = nullptr;  // or else the first of `test`
    Range range = {};
    Tests test = {};
    int cost = 0;

    bool says_the_same(const Finding& other) const;
  };
  struct Table {
    Site site;
    PricedTerms atoms = {};
    PricedTerms tests = {};
    std::vector<Sum> sums = {};
    std::vector<Case> cases = {};
    std::map<Tests, std::vector<Finding>> findings = {};
  };

  void add_table(Site site, const PricedTerms& own, const PricedTerms& context, const PricedTerms& tests);
  std::vector<Case> cases_at(const Table& table, size_t point, size_t most) const;
  static void list_sums(Table& table, size_t own);
  const std::vector<Finding>& findings_where(Table& table, const Tests& tests) const;
  Guesses about_region(Table& table, const Tests& region);
  static bool passes(const Table& table, const Case& one, const Tests& tests);
  static Guess guess_of(const Table& table, const Tests& tests, const Finding& finding);

  Quantities& quantities_;
  Samples& samples_;
  std::deque<Table> tables_;
  std::set<const Finding*> offered_;
};

}  // namespace pagoda::discover
