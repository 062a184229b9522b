#pragma once

#include <deque>
#include <set>
#include <unordered_set>

#include "discover/guess/invariants.hpp"

namespace pagoda::discover {

// The lemmas guessed so far, and what has become of each. It picks those that rule out given states.
class Candidates {
 public:
  enum class Status { open, proved, failed };
  struct Entry {
    Guess guess;
    Term condition;  // what it says of a single state
    Status status = Status::open;
    mutable std::vector<int8_t> truths = {};  // by point, as far as they are known
  };

  Candidates(Quantities& quantities, Subterms subterms);

  Entry& operator[](size_t index) { return entries_[index]; }
  bool fails_at(size_t index, size_t point) const { return truth_at(index, point) < 0; }

  // Returns the indices of those that are new.
  std::vector<size_t> add(Guesses guesses);
  // These add the invariants of a family, and its other guesses, unless it has them already.
  void grow(Family family);
  void grow_conditions(Family family);
  // Adds monovariants of the family that tell the goals from the start.
  void grow_against(Family family, const std::vector<size_t>& goals, const Term& goal);

  // No sampled move leads out of it from a stray state that the proved lemmas allow: it may well be
  // inductive.
  bool looks_inductive(size_t index);
  // Those of the points that no proved lemma rules out.
  std::vector<size_t> unexcluded(std::vector<size_t> points) const;
  // A few open guesses that together rule out all the points; none if there are no such.
  std::optional<std::vector<size_t>> cover(std::vector<size_t> points, bool inductive_only,
                                           const std::vector<size_t>& except = {});
  // The open guesses, the cheapest first.
  std::vector<size_t> open() const;
  // Those of them that are `always` claims.
  std::vector<size_t> conditions() const;
  // Gives up the guesses that fail at these points, which play does reach.
  void refute(const std::vector<size_t>& points);

 private:
  const std::vector<Basis>& bases(Family family);
  Terms plain_terms() const;
  int truth_at(size_t index, size_t point) const;

  Quantities& quantities_;
  Subterms subterms_;
  InvariantFinder invariants_;
  std::deque<Entry> entries_;
  std::unordered_set<Term, Term::Hash> conditions_;
  std::map<Family, std::vector<Basis>> bases_;
  std::set<Family> grown_;
  std::set<Family> conditions_grown_;
};

}  // namespace pagoda::discover
