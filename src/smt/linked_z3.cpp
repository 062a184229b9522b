#include "smt/linked_z3.hpp"

#include <z3.h>

#include <algorithm>
#include <vector>

#include "smt/logic_line.hpp"

namespace pagoda::smt {
namespace {

constexpr unsigned first_step_limit = 150000;
constexpr unsigned most_z3_attempts = 8;

Z3_context empty_context() {
  static Z3_context context = [] {
    Z3_global_param_set("smt.random_seed", "0");  // loads the table of parameters
    Z3_config config = Z3_mk_config();
    Z3_context made = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(made, nullptr);
    return made;
  }();
  return context;
}

// Each of Z3's engines loses its way on some small problems that another solves at once, so they take turns.
// The turns are counted in Z3's own steps: the answer does not depend on the machine.
Z3_solver solver_for(const std::string& logic, unsigned attempt, Z3_context context) {
  const bool nonlinear = logic.find('N') != std::string::npos;
  const bool sole = logic == "QF_NRA" || logic == "QF_BV";
  const unsigned steps = sole || attempt + 1 == most_z3_attempts ? 0 : first_step_limit << (attempt / 2 * 3);
  Z3_update_param_value(context, "rlimit", std::to_string(steps).c_str());
  if (sole) return Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, logic.c_str()));
  if (logic == "QF_NIA" && attempt % 2 == 0) {
    Z3_tactic cells = Z3_mk_tactic(context, "qfnra-nlsat");
    Z3_tactic_inc_ref(context, cells);
    return Z3_mk_solver_from_tactic(context, cells);
  }
  const bool newer_engine = logic == "QF_NIA" || (attempt % 2 == 0) == nonlinear;
  Z3_global_param_set("smt.arith.solver", newer_engine ? "6" : "2");
  Z3_global_param_set("smt.random_seed", std::to_string(attempt / 2).c_str());
  return Z3_mk_simple_solver(context);
}

std::string error_text(Z3_context context) {
  return "error: " + std::string(Z3_get_error_msg(context, Z3_get_error_code(context)));
}

std::string model_text(Z3_solver solver, Z3_context context) {
  Z3_model model = Z3_solver_get_model(context, solver);
  if (Z3_get_error_code(context) != Z3_OK) return "(";
  Z3_model_inc_ref(context, model);
  Z3_set_ast_print_mode(context, Z3_PRINT_SMTLIB2_COMPLIANT);
  return Z3_model_to_string(context, model);
}

}  // namespace

void prepare_linked_z3() { empty_context(); }

std::string run_linked_z3(const std::string& script, bool with_model) {
  Z3_context context = empty_context();
  const std::string logic = logic_in_effect(script);
  for (unsigned attempt = 0; attempt < most_z3_attempts; ++attempt) {
    Z3_solver solver = solver_for(logic, attempt, context);
    Z3_solver_inc_ref(context, solver);
    Z3_solver_from_string(context, solver, script.c_str());
    if (Z3_get_error_code(context) != Z3_OK) return error_text(context);
    const Z3_lbool result = Z3_solver_check(context, solver);
    if (Z3_get_error_code(context) != Z3_OK) return error_text(context);
    if (result == Z3_L_FALSE) return "unsat\n";
    if (result == Z3_L_TRUE) return "sat\n" + (with_model ? model_text(solver, context) : "");
    const std::string reason = Z3_solver_get_reason_unknown(context, solver);
    if (attempt > 0 && reason.find("incomplete") != std::string::npos) break;
  }
  return "unknown\n";
}

std::string linked_z3_core(const std::string& script) {
  Z3_context context = empty_context();
  Z3_ast_vector assertions =
      Z3_parse_smtlib2_string(context, script.c_str(), 0, nullptr, nullptr, 0, nullptr, nullptr);
  if (Z3_get_error_code(context) != Z3_OK) return "";
  Z3_ast_vector_inc_ref(context, assertions);
  Z3_solver solver = Z3_mk_simple_solver(context);
  Z3_solver_inc_ref(context, solver);
  std::vector<Z3_ast> switches;
  for (unsigned i = 0; i < Z3_ast_vector_size(context, assertions); ++i) {
    switches.push_back(Z3_mk_fresh_const(context, "on", Z3_mk_bool_sort(context)));
    Z3_solver_assert(context, solver,
                     Z3_mk_implies(context, switches[i], Z3_ast_vector_get(context, assertions, i)));
  }
  const auto count = static_cast<unsigned>(switches.size());
  if (Z3_solver_check_assumptions(context, solver, count, switches.data()) != Z3_L_FALSE) return "";
  Z3_ast_vector core = Z3_solver_get_unsat_core(context, solver);
  Z3_ast_vector_inc_ref(context, core);
  std::string needed(count, '0');
  for (unsigned i = 0; i < Z3_ast_vector_size(context, core); ++i) {
    const auto place = std::find(switches.begin(), switches.end(), Z3_ast_vector_get(context, core, i));
    needed.at(static_cast<size_t>(place - switches.begin())) = '1';
  }
  return needed;
}

}  // namespace pagoda::smt
