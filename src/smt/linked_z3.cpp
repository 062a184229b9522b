#include "smt/linked_z3.hpp"

#include <z3.h>

namespace pagoda::smt {
namespace {

Z3_context empty_context() {
  static Z3_context context = [] {
    Z3_config config = Z3_mk_config();
    Z3_context made = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(made, nullptr);
    return made;
  }();
  return context;
}

// Z3's choice by logic takes long to set up and has time limits of its own, so it is kept for where it is
// needed.
Z3_solver solver_for(const std::string& script, Z3_context context) {
  for (const char* logic : {"QF_NRA", "QF_BV"}) {
    if (script.starts_with("(set-logic " + std::string(logic) + ")")) {
      return Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, logic));
    }
  }
  return Z3_mk_simple_solver(context);
}

}  // namespace

void prepare_linked_z3() { empty_context(); }

std::string run_linked_z3(const std::string& script, bool with_model) {
  Z3_context context = empty_context();
  const auto failed = [&] { return Z3_get_error_code(context) != Z3_OK; };
  const auto error = [&] {
    return "error: " + std::string(Z3_get_error_msg(context, Z3_get_error_code(context)));
  };

  Z3_solver solver = solver_for(script, context);
  Z3_solver_inc_ref(context, solver);
  Z3_solver_from_string(context, solver, script.c_str());
  if (failed()) return error();
  const Z3_lbool result = Z3_solver_check(context, solver);
  if (failed()) return error();
  if (result != Z3_L_TRUE) return result == Z3_L_FALSE ? "unsat\n" : "unknown\n";
  if (!with_model) return "sat\n";
  Z3_model model = Z3_solver_get_model(context, solver);
  if (failed()) return error();
  Z3_model_inc_ref(context, model);
  Z3_set_ast_print_mode(context, Z3_PRINT_SMTLIB2_COMPLIANT);
  return "sat\n" + std::string(Z3_model_to_string(context, model));
}

}  // namespace pagoda::smt
