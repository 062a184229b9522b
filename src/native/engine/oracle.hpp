#pragma once

#include "native/code/kernel.hpp"

namespace pagoda::native {

// What the interpreter says of a state, in the marks that generated code uses. Here a fault's mark means a
// fault and nothing else. One thread uses one oracle.
class Oracle {
 public:
  struct Move {
    evidence::Step step;
    uint64_t marks = 0;  // of the probes on moves
  };
  struct Expansion {
    std::vector<Move> moves;            // up to a fault of the rules
    uint64_t marks = 0;                 // those of the moves, with `trouble_mark` and `open_mark`
    std::optional<model::Outcome> end;  // if the game is certainly over
  };

  Oracle(const Program& program, model::InstancePtr instance, const Deadline& deadline)
      : program_(program), interpreter_(std::move(instance), deadline) {}

  uint64_t inspect(const model::State& state);  // the marks of the probes on states
  Expansion expand(const model::State& state);
  bool is_start(const model::State& state);
  bool within_windows(const model::State& state);

  // Throws InternalError, with the state.
  [[noreturn]] void disagree(const model::State& state, std::string_view about) const;

 private:
  uint64_t marks_of(const model::State& state, const evidence::Step* move);

  const Program& program_;
  model::Interpreter interpreter_;
};

}  // namespace pagoda::native
