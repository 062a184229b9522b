#pragma once

#include "discover/plays/routine.hpp"

namespace pagoda::discover {

// Finds plays in the small instances of a `reachable` claim, and how they grow with the parameters.
class Growth {
 public:
  Growth(evidence::Question question, const Limits& limits);

  const evidence::Question& question() const { return question_; }
  // The parameters of the small instances in which the claim asks for a play, the smallest first. None unless
  // each parameter is an int, a bool or an enum.
  const std::vector<Tuple>& instances() const { return instances_; }
  // Null if the claim asks for no play there.
  Maze* maze(const Tuple& parameters);
  // Some play from the first start, a shortest if one is found soon.
  const std::optional<Play>& play(const Tuple& parameters);

  // The step for each parameter from this instance: the least multiple of the period that stays among the
  // claim's instances, away from 0. It is 0 where there is none.
  Tuple steps_from(const Tuple& seed, int64_t period);
  enum class Source { extended, rolled_up };
  // Offers routines with these steps, on instances at or beyond the seed, until one is accepted. Those from
  // the source that is named come first.
  bool offer_routines(const Tuple& seed, const Tuple& steps, Source first,
                      const std::function<bool(const Routine&)>& accept);

 private:
  std::optional<Routine> by_extending(const Tuple& seed, const Tuple& steps);
  bool offer_rolled_up(const Tuple& seed, const Tuple& steps,
                       const std::function<bool(std::optional<Routine>)>& offer);
  bool fits(Routine& routine);
  std::optional<Routine> fitted(const Routine& routine);

  evidence::Question question_;
  std::vector<Tuple> instances_;
  std::map<Tuple, std::unique_ptr<Maze>> mazes_;
  std::map<Tuple, std::optional<Play>> plays_;
  std::vector<std::pair<Routine, std::optional<Routine>>> tried_;  // each with its numbers filled in
};

// Those worth trying: the small numbers, and then the spec's own.
Tuple periods_for(const model::Spec& spec);

}  // namespace pagoda::discover
