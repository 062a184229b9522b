#pragma once

#include <string>

namespace pagoda::smt {

// Makes, once, the empty context that each child gets a copy of: that takes three times as long as a small
// query. It starts no thread, and the parent never uses it.
void prepare_linked_z3();

// What a solver would print for the script: "unsat", "unknown", "sat" and the model if wanted, or an error.
// Only for a child process: it frees nothing, and Z3 may never return.
std::string run_linked_z3(const std::string& script, bool with_model);

// Likewise for a child: for each assertion of an unsatisfiable script, 1 if Z3 used it, else 0. Empty on
// failure.
std::string linked_z3_core(const std::string& script);

}  // namespace pagoda::smt
