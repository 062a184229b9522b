#pragma once

#include "discover/endings/spaces.hpp"

namespace pagoda::discover::endings {

// Puts lexicographic measures together from terms and weighted sums, so that they fall on given moves.
class Ranker {
 public:
  // Without `with_floor`, a number counts as falling even below 0. It gives up once `end` has been spent.
  Ranker(Quantities& quantities, std::vector<Edge> moves, bool with_floor,
         Work end = std::numeric_limits<Work>::infinity())
      : quantities_(quantities), moves_(std::move(moves)), with_floor_(with_floor), end_(end) {}

  bool always_falls(const Terms& measure);
  // Null if no one sum does.
  Term weighted(Fitter& fitter);
  // The parts come from the pool and, where none of it helps, from the fitter, which may be null. Each list
  // in the pool holds variants of one term, the plainest first. Empty if there is no such measure.
  Terms lexicographic(const std::vector<Terms>& pool, Fitter* fitter, size_t most_phases);

 private:
  using Moves = std::vector<Edge>;

  // The moves on which the parts neither fall nor rise; none if they rise on one.
  std::optional<Moves> left_by(const Terms& parts, Moves moves);
  Terms fit_phases(Fitter& fitter, const Moves& falling, const Moves& all, size_t phases);
  Terms fit_some(Fitter& fitter, const Moves& moves, size_t most_phases);
  std::vector<Moves> kinds_of(const Moves& moves) const;
  Terms simplified(Terms measure, const std::vector<Terms>& pool);

  Quantities& quantities_;
  Moves moves_;
  bool with_floor_;
  Work end_;
};

}  // namespace pagoda::discover::endings
