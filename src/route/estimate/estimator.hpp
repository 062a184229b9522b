#pragma once

#include "route/estimate/audit.hpp"

namespace pagoda::route {

// Chooses the bounds that say most about a sample of states, and builds larger tables as a search earns them.
// Its choices bear on speed alone.
class Estimator {
 public:
  Estimator(const Puzzle& puzzle, const Lowered& lowered, native::Budget& budget);

  // Spends about so much on tables, within the budget. An earlier result is then void. Each is audited.
  const Estimate& grown(Work work);

 private:
  // Tables of one kind.
  struct Shelf {
    std::vector<std::unique_ptr<Table>> tables = {};
    double planned = 0;  // states
    double ceiling = 1e9;
    Work work_for_a_state = 0.07;
    double mean = 0;  // of its bound
  };

  double mean_of(const Bounds& bounds) const;
  double states_for(const Shelf& shelf, Work work) const;
  std::vector<Pattern> patterns_within(const Pieces& pieces, double states) const;
  Pattern widest_pattern(const Pieces& pieces, bool only_settled) const;
  void grow_added(Shelf& shelf, const Pieces& pieces, double states);
  void grow_whole(double states);
  void as_memory_allows(Shelf& shelf, const std::function<void()>& grow);

  const Puzzle& puzzle_;
  const native::Tuning& tuning_;
  native::Budget& budget_;
  double first_states_;
  std::vector<State> samples_;
  Audit audit_;
  std::vector<Pieces> views_;
  size_t view_ = 0;  // of the added tables
  Shelf added_;
  Shelf whole_;
  std::optional<Potential> potential_;
  std::optional<Breaks> breaks_;
  double mean_of_potential_ = 0;
  double mean_of_breaks_ = 0;
  std::optional<Estimate> estimate_;
};

}  // namespace pagoda::route
