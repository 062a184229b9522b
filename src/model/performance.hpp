#pragma once

#include "model/interpreter.hpp"

namespace pagoda::model {

// Runs a script one move at a time: the definition of what a `line` and a plan mean.
class Performance {
 public:
  enum class Hints { ignored, tested };

  Performance(Interpreter& interpreter, const Script& script, const State& start, Hints hints);

  // The move to play in `now`, to which the moves so far have led; none at the end. It need not be legal.
  // Throws Fault if the script faults, and Unsupported if it goes on for too long.
  std::optional<Action> next(const State& now);
  // What is wrong with the first hint that was seen to fail.
  const std::optional<std::string>& breach() const { return breach_; }

 private:
  // One call of a plan, or the whole script.
  struct Call {
    const Plan* plan = nullptr;
    State start;
    size_t moves_before = 0;
    std::map<const Binder*, Value> locals = {};
    Values measure = {};
  };
  // A block under way.
  struct Place {
    const Script* steps = nullptr;
    size_t done = 0;
    const PlanStep* owner = nullptr;  // the step whose block it is
    std::optional<Visits> rounds = {};
    size_t round = 0;
    Values measure = {};
  };

  Moment moment_at(const State& now);
  void enter(const PlanStep& step, const State& now);
  void call(const PlanStep& step, const State& now);
  void leave(const State& now);
  bool begin_round(Place& place, const State& now);

  void test_hint(const ExprPtr& hint, const std::function<void()>& test);
  void test_condition(const ExprPtr& hint, const Binder& moves, const char* occasion, const State& now);
  Values test_measure(const std::vector<ExprPtr>& parts, const Values& before, const State& now);

  Interpreter& interpreter_;
  Hints hints_;
  std::vector<Call> calls_;
  std::vector<Place> places_;
  size_t moves_ = 0;
  size_t effort_ = 0;
  std::optional<std::string> breach_;
};

}  // namespace pagoda::model
