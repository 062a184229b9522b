#pragma once

#include <deque>

#include "sums/groups.hpp"
#include "sums/solver.hpp"

namespace pagoda::sums {

// One group of variables as a game by itself.
struct Summand {
  Summand(const model::InstancePtr& instance, Group own, native::Budget& budget);

  Group group;
  bool is_one_part = false;  // in every position
  std::unique_ptr<Family> family;
  Solver solver;
};

// The positions of one instance with no windows, each as a sum of its parts. All methods throw Unsupported
// where the theory does not apply, model::Fault for a fault that they meet, and OutOfMemory.
class Sum {
 public:
  Sum(model::InstancePtr instance, size_t memory_bytes);

  const model::InstancePtr& instance() const { return instance_; }
  bool is_impartial() const { return instance_->spec->impartial; }
  std::deque<Summand>& summands() { return summands_; }
  native::Budget& budget() { return budget_; }
  Forms& forms() { return forms_; }

  Nimber nimber(const model::State& state);  // in an impartial game
  Form form(const model::State& state);      // in a partizan one
  bool mover_wins(const model::State& state);

  // Gives up, now or later, unless sums are likely to beat a search of whole positions from this one.
  void insist_on_parts(const model::State& state);

 private:
  model::InstancePtr instance_;
  native::Budget budget_;
  Forms forms_;
  std::deque<Summand> summands_;
};

}  // namespace pagoda::sums
