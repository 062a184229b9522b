#pragma once

#include <bitset>

#include "prune/ground/cases.hpp"

namespace pagoda::prune {

// A move in one of its cases: it only tests cells, and stores constants.
struct Operator {
  Case guard;
  Case stores;  // of one value each
  friend auto operator<=>(const Operator&, const Operator&) = default;
};

// A game of alternating moves as operators, with what is known of the states that they reach. A *fact* is
// that a cell has a value. Two facts are kept apart unless a start has both, or some operator may give both.
// So any two facts of a state that play reaches are together.
class Ground {
 public:
  static constexpr size_t most_facts = 1024;
  using Facts = std::bitset<most_facts>;

  // Throws Unsupported if the rules have no such form, or might fault or outgrow their cells.
  explicit Ground(const native::Program& program);

  const native::Program& program() const { return program_; }
  Cases& cases() { return cases_; }
  // Those of a player that may be played, without the turn. In an impartial game both have the same.
  const std::vector<Operator>& operators(size_t player) const { return operators_[player]; }

  Facts facts(size_t cell, Choice values) const;
  Choice values(const Facts& facts, size_t cell) const;
  // The facts that a state may have if it has one of these.
  Facts beside(const Facts& some) const;
  // Likewise, if it is in the case; none if play reaches no such state.
  Facts possible(const Case& tests) const;
  Case turn_of(size_t player) const;  // empty in an impartial game

  Choice value_in(const model::State& state, size_t cell) const;
  bool holds(const Case& tests, const model::State& state) const;

 private:
  void add_rule(const native::Rule& rule, size_t step, const Case& within, Cases::Scope& scope);
  void add_stores(const native::Rule& rule, size_t write, const Operator& so_far, Cases::Scope& scope);
  void pair_up(const Facts& some, const Facts& others, bool& changed);
  void find_pairs();

  const native::Program& program_;
  Cases cases_;
  std::vector<size_t> first_facts_;  // of each cell, and one more
  std::vector<Operator> all_;
  std::vector<Case> hazards_;
  std::vector<Facts> together_;
  Facts reached_;
  std::array<std::vector<Operator>, 2> operators_;
};

}  // namespace pagoda::prune
