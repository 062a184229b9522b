#pragma once

#include <deque>
#include <set>

#include "discover/guess/invariants.hpp"

namespace pagoda::discover {

// The lemmas guessed so far, and what has become of each. It picks those that rule out given states.
class Pool {
 public:
  enum class Status { open, proved, failed };
  struct Entry {
    Guess guess;
    Probe condition;
    Status status = Status::open;
  };

  Pool(Quantities& quantities, Mentions mentions);

  size_t size() const { return entries_.size(); }
  Entry& operator[](size_t index) { return entries_[index]; }
  const Mentions& mentions() const { return mentions_; }

  // Returns the indices of those that are new.
  std::vector<size_t> add(Guesses guesses);
  // These add the invariants of a tier, and its other guesses, unless it has them already.
  void grow(Tier tier);
  void grow_conditions(Tier tier);
  // Adds monovariants of the tier that tell the goals from the start.
  void grow_against(Tier tier, const std::vector<size_t>& goals, const model::ExprPtr& goal);

  // No sampled move leads out of it from a stray state that the proved lemmas allow: it may well be
  // inductive.
  bool is_solid(size_t index);
  // Those of the points that no proved lemma rules out.
  std::vector<size_t> unexcluded(std::vector<size_t> points) const;
  // A few open guesses that together rule out all the points; none if there are no such.
  std::optional<std::vector<size_t>> cover(std::vector<size_t> points, bool solid_only,
                                           const std::vector<size_t>& except = {});
  // The open guesses, the cheapest first.
  std::vector<size_t> open() const;
  // Those of them that are `always` claims.
  std::vector<size_t> conditions() const;
  // Gives up the guesses that fail at these points, which play does reach.
  void refute(const std::vector<size_t>& points);

 private:
  const std::vector<Basis>& bases(Tier tier);
  Texts plain_terms() const;
  Texts positional_terms() const;

  Quantities& quantities_;
  Mentions mentions_;
  InvariantFinder invariants_;
  std::deque<Entry> entries_;
  std::set<std::string> statements_;
  std::map<Tier, std::vector<Basis>> bases_;
  std::set<Tier> grown_;
  std::set<Tier> conditions_grown_;
};

}  // namespace pagoda::discover
