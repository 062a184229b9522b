#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/model.hpp"
#include "smt/script.hpp"
#include "support/deadline.hpp"

// Each of these spends work, and no more than the deadline has left. Several threads may call them at once.
namespace pagoda::smt {

// An external solver's command, which reads SMT-LIB from standard input; empty for the linked Z3.
// A bare `cvc5` or `z3` gets suitable flags.
using Command = std::vector<std::string>;
std::string solver_name(const Command& command);  // "z3" for the linked one, else the command

struct Answer {
  enum class Status { error, unsat, sat, unknown, timed_out };
  Status status = Status::error;
  std::string detail = {};  // for an error: what happened
  std::optional<logic::Model> model = {};

  bool is_unsat() const { return status == Status::unsat; }
};

// From an external solver, `unsat` counts only if it ends normally having printed that word and nothing else.
Answer solve(const std::string& script, const Command& command, const Deadline& deadline);

// With the linked Z3. `sat` comes with the model, if it can be read.
Answer solve(const Query& query, const Deadline& deadline);

// The parts of goal.denial() that Z3 uses to prove the goal; all of them if it cannot say. Only a hint.
logic::Terms used_formulas(const logic::Goal& goal, const Deadline& deadline);

}  // namespace pagoda::smt
