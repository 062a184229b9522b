#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/model.hpp"
#include "smt/script.hpp"
#include "support/deadline.hpp"

// Each query runs in a child process. Several threads may call these at once.
namespace pagoda::smt {

// An external solver's command, which reads SMT-LIB from standard input; empty for the linked Z3.
// A bare `cvc5` or `z3` gets suitable flags.
using Command = std::vector<std::string>;
std::string solver_name(const Command& command);  // "z3" for the linked one, else the command

struct Limits {
  Deadline deadline;
  double cpu_seconds = 0;  // 0 for none
};

struct Answer {
  enum class Status { error, unsat, sat, unknown, timed_out };
  Status status = Status::error;
  std::string detail;  // for an error: what happened
  double cpu_seconds = 0;
  std::optional<logic::Model> model = {};

  bool is_unsat() const { return status == Status::unsat; }
};

// `unsat` only if the solver ends normally having printed that word and nothing else.
Answer solve(const std::string& script, const Command& command, const Limits& limits);

// With the linked Z3. `sat` comes with the model, if it can be read.
Answer solve(const Query& query, const Limits& limits);

// The parts of goal.denial() that Z3 uses to prove the goal; all of them if it cannot say. Only a hint.
logic::Terms used_formulas(const logic::Goal& goal, const Limits& limits);

}  // namespace pagoda::smt
