#pragma once

#include <map>

#include "search/hunt/planning.hpp"

namespace pagoda::search {

// Every move within the windows whose guard only says what values cells have, as what it needs and what
// it gives. The effects are read off one trial, so a plan made from them must be replayed.
class GroundMoves {
 public:
  using Fact = uint32_t;  // a literal's number
  struct Move {
    model::Action action;
    std::vector<Fact> needs;
    std::vector<Fact> gives;
  };

  explicit GroundMoves(const PlanningProblem& problem);

  void list_moves();
  // None unless each part is a literal, and no two clash.
  std::optional<std::vector<Fact>> facts_of(const std::vector<Conjunct>& parts);
  const std::vector<Move>& moves() const { return moves_; }
  const std::vector<Literal>& literals() const { return literals_; }
  uint32_t cell_of(Fact fact) const { return cell_of_[fact]; }
  size_t cell_count() const { return cells_.size(); }
  bool holds_at_start(Fact fact) const;

 private:
  Fact fact_of(const Literal& literal);
  void choose_arguments(model::Action& action);
  void add_move(const model::Action& action);
  std::vector<Fact> changes(const model::State& before, const model::State& after);

  const PlanningProblem& problem_;
  ConjunctionSplitter splitter_;
  std::map<model::SparseCell, uint32_t> cells_;
  std::map<std::pair<uint32_t, model::Value>, Fact> facts_;
  std::vector<Literal> literals_;
  std::vector<uint32_t> cell_of_;
  std::vector<Move> moves_;
  uint64_t tried_ = 0;
};

}  // namespace pagoda::search
