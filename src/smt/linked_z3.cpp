#include "smt/linked_z3.hpp"

#include <z3.h>

#include <cstdlib>

namespace pagoda::smt {

std::string run_linked_z3(const std::string& script, bool with_model) {
  Z3_context context = Z3_mk_context(Z3_mk_config());
  Z3_set_error_handler(context, nullptr);
  const auto failed = [&] { return Z3_get_error_code(context) != Z3_OK; };
  const auto error = [&] {
    return "error: " + std::string(Z3_get_error_msg(context, Z3_get_error_code(context)));
  };

  Z3_solver solver = Z3_mk_simple_solver(context);
  if (script.starts_with("(set-logic QF_NRA)"))
    solver = Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, "QF_NRA"));
  if (script.starts_with("(set-logic QF_BV)"))
    solver = Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, "QF_BV"));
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
