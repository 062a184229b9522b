#include "worker/z3_turn.hpp"

#include <z3.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "smt/logic_line.hpp"
#include "worker/allocations.hpp"

namespace pagoda::worker {
namespace {

using smt::Reply;
using smt::Turn;

class Z3Turn {
 public:
  explicit Z3Turn(const Turn& turn) : turn_(turn) {
    Z3_global_param_set("smt.arith.solver", turn.engine == Turn::Engine::old_arithmetic ? "2" : "6");
    Z3_global_param_set("smt.random_seed", std::to_string(turn.seed).c_str());
    Z3_config config = Z3_mk_config();
    const double steps = std::min<double>(turn.steps, std::ceil(turn.work / turn.price));
    Z3_set_param_value(config, "rlimit", std::to_string(static_cast<uint32_t>(steps)).c_str());
    context_ = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(context_, nullptr);
  }
  Z3Turn(const Z3Turn&) = delete;
  Z3Turn& operator=(const Z3Turn&) = delete;
  ~Z3Turn() {
    if (solver_ != nullptr) Z3_solver_dec_ref(context_, solver_);
    Z3_del_context(context_);
  }

  Reply play(const std::string& script) {
    using Status = Reply::Status;
    solver_ = new_solver(script);
    Z3_solver_inc_ref(context_, solver_);
    count_allocations(turn_.work);
    load(script);
    if (has_failed()) return failure();
    const Z3_lbool result = Z3_solver_check_assumptions(
        context_, solver_, static_cast<unsigned>(switches_.size()), switches_.data());
    const Reply error = has_failed() ? failure() : Reply{Status::unknown};
    // An answer that came just past the limit is dropped, so that a higher limit changes no answer or count.
    const Work allocated = counted_allocations();
    const double steps = std::min<double>(steps_taken(), turn_.steps);
    const Work taken = std::max(allocated, std::ceil(turn_.price * steps));
    if (taken >= turn_.work) return {Status::out_of_work, turn_.work};
    if (steps == turn_.steps) return {Status::out_of_steps, taken};
    if (error.status == Status::error) return {Status::error, taken, error.text};
    if (result == Z3_L_FALSE) return {Status::unsat, taken, core()};
    if (result == Z3_L_TRUE) return {Status::sat, taken, model()};
    const bool incomplete =
        std::strstr(Z3_solver_get_reason_unknown(context_, solver_), "incomplete") != nullptr;
    return {incomplete ? Status::incomplete : Status::unknown, taken};
  }

 private:
  bool has_failed() const { return Z3_get_error_code(context_) != Z3_OK; }
  Reply failure() const {
    return {Reply::Status::error, 0, Z3_get_error_msg(context_, Z3_get_error_code(context_))};
  }

  Z3_solver new_solver(const std::string& script) const {
    if (turn_.engine == Turn::Engine::for_the_logic)
      return Z3_mk_solver_for_logic(context_,
                                    Z3_mk_string_symbol(context_, smt::logic_in_effect(script).c_str()));
    if (turn_.engine != Turn::Engine::cells) return Z3_mk_simple_solver(context_);
    Z3_tactic cells = Z3_mk_tactic(context_, "qfnra-nlsat");
    Z3_tactic_inc_ref(context_, cells);
    Z3_solver solver = Z3_mk_solver_from_tactic(context_, cells);
    Z3_tactic_dec_ref(context_, cells);
    return solver;
  }

  void load(const std::string& script) {
    if (turn_.engine != Turn::Engine::unsat_core)
      return Z3_solver_from_string(context_, solver_, script.c_str());
    Z3_ast_vector assertions =
        Z3_parse_smtlib2_string(context_, script.c_str(), 0, nullptr, nullptr, 0, nullptr, nullptr);
    if (has_failed()) return;
    Z3_ast_vector_inc_ref(context_, assertions);
    // The last assertion is `true` and the goal's formulas. Any before it say what the roots are.
    const unsigned last = Z3_ast_vector_size(context_, assertions) - 1;
    for (unsigned i = 0; i < last; ++i)
      Z3_solver_assert(context_, solver_, Z3_ast_vector_get(context_, assertions, i));
    Z3_app parts = Z3_to_app(context_, Z3_ast_vector_get(context_, assertions, last));
    for (unsigned i = 1; i < Z3_get_app_num_args(context_, parts); ++i) {
      switches_.push_back(Z3_mk_fresh_const(context_, "on", Z3_mk_bool_sort(context_)));
      Z3_solver_assert(context_, solver_,
                       Z3_mk_implies(context_, switches_.back(), Z3_get_app_arg(context_, parts, i)));
    }
    Z3_ast_vector_dec_ref(context_, assertions);
  }

  double steps_taken() const {
    Z3_stats counts = Z3_solver_get_statistics(context_, solver_);
    Z3_stats_inc_ref(context_, counts);
    double steps = 0;
    for (unsigned i = 0; i < Z3_stats_size(context_, counts); ++i) {
      if (std::strcmp(Z3_stats_get_key(context_, counts, i), "rlimit count") != 0) continue;
      steps = Z3_stats_is_uint(context_, counts, i) ? Z3_stats_get_uint_value(context_, counts, i)
                                                    : Z3_stats_get_double_value(context_, counts, i);
    }
    Z3_stats_dec_ref(context_, counts);
    return steps;
  }

  std::string model() const {
    Z3_model model = Z3_solver_get_model(context_, solver_);
    if (has_failed()) return "(";
    Z3_model_inc_ref(context_, model);
    Z3_set_ast_print_mode(context_, Z3_PRINT_SMTLIB2_COMPLIANT);
    std::string text = Z3_model_to_string(context_, model);
    Z3_model_dec_ref(context_, model);
    return text;
  }

  std::string core() const {
    std::string used(switches_.size(), '0');
    if (switches_.empty()) return used;
    Z3_ast_vector core = Z3_solver_get_unsat_core(context_, solver_);
    Z3_ast_vector_inc_ref(context_, core);
    for (unsigned i = 0; i < Z3_ast_vector_size(context_, core); ++i) {
      const auto place = std::find(switches_.begin(), switches_.end(), Z3_ast_vector_get(context_, core, i));
      used.at(static_cast<size_t>(place - switches_.begin())) = '1';
    }
    Z3_ast_vector_dec_ref(context_, core);
    return used;
  }

  Turn turn_;
  Z3_context context_ = nullptr;
  Z3_solver solver_ = nullptr;
  std::vector<Z3_ast> switches_;  // for a core: one that guards each formula
};

}  // namespace

Reply play_turn(const Turn& turn, const std::string& script) { return Z3Turn(turn).play(script); }

}  // namespace pagoda::worker
