#include "smt/solver.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "smt/logic_line.hpp"
#include "smt/model_text.hpp"
#include "smt/pool.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "support/tuning.hpp"

namespace pagoda::smt {
namespace {

using Engine = Turn::Engine;

constexpr size_t longest_error_detail = 300;
constexpr double most_steps = 4e9;  // `rlimit` has 32 bits

// Each of Z3's engines loses its way on some small problems that another solves at once, so they take turns.
std::vector<Engine> engines_for(const std::string& logic) {
  if (logic == "QF_NRA" || logic == "QF_BV") return {Engine::for_the_logic};
  if (logic == "QF_NIA") return {Engine::cells, Engine::new_arithmetic};
  if (logic.find('N') != std::string::npos) return {Engine::new_arithmetic, Engine::old_arithmetic};
  return {Engine::old_arithmetic, Engine::new_arithmetic};
}

Reply paid_turn(Engine engine, uint32_t seed, double steps, const std::string& script,
                const Deadline& deadline) try {
  const Work work = std::clamp(deadline.work_left(), 1.0, std::floor(tuning::kMostForAStep * steps));
  // With quantifiers the problem grows as Z3 works, and each step slows with it.
  const double slowing = logic_in_effect(script).starts_with("QF_") ? 1 : std::pow(2.5, std::min(seed, 2U));
  Reply reply = play({engine, seed, static_cast<uint32_t>(steps), slowing * tuning::kSolverStep, work},
                     script, deadline);
  spend(tuning::kSolverTurn + tuning::kScriptByte * static_cast<Work>(script.size()) + reply.cost);
  return reply;
} catch (const OutOfTime&) {
  return {Reply::Status::out_of_work};
}

// The turns are the same whatever the deadline, which only cuts the last one short.
Answer ask_z3(const std::string& script, const Query* query, const Deadline& deadline) {
  using Status = Answer::Status;
  const std::vector<Engine> engines = engines_for(logic_in_effect(script));
  double steps = tuning::kFirstTurnSteps;
  for (uint32_t round = 0; steps < most_steps; ++round, steps *= tuning::kTurnGrowth) {
    bool wants_steps = false;
    for (const Engine engine : engines) {
      if (deadline.expired()) return {Status::timed_out};
      const Reply reply = paid_turn(engine, round, steps, script, deadline);
      switch (reply.status) {
        case Reply::Status::error: return {Status::error, reply.text.substr(0, longest_error_detail)};
        case Reply::Status::unsat: return {Status::unsat};
        case Reply::Status::sat:
          return {Status::sat, {}, query != nullptr ? read_model(reply.text, *query) : std::nullopt};
        case Reply::Status::out_of_steps:
        case Reply::Status::out_of_work: wants_steps = true; break;
        case Reply::Status::incomplete:
          if (round > 0 || engine != engines.front()) return {Status::unknown};
          break;
        case Reply::Status::unknown: break;
      }
    }
    if (!wants_steps) break;
  }
  return {Status::unknown};
}

Command with_flags(Command command) {
  if (command.size() != 1) return command;
  const std::string program = command[0].substr(command[0].rfind('/') + 1);
  if (program == "cvc5")
    command.insert(command.end(), {"--lang=smt2", "--full-saturate-quant", "--nl-ext-tplanes"});
  if (program == "z3") command.insert(command.end(), {"-smt2", "-in"});
  return command;
}

// It counts no steps that pagoda can read, so it gets the CPU time that the work would take.
Answer ask_other(const std::string& script, const Command& command, const Deadline& deadline) {
  using Status = Answer::Status;
  const Work allowed = std::isinf(deadline.work_left()) ? 0 : deadline.work_left();
  const ProcessResult result = run_program(with_flags(command), script, {deadline, allowed / 1e6});
  spend(result.end == ProcessResult::End::timed_out ? allowed : tuning::kOtherSolver);
  const std::string said = result.output.substr(0, result.output.find_last_not_of(" \r\n") + 1);
  if (result.end == ProcessResult::End::timed_out) return {Status::timed_out};
  if (!result.succeeded()) return {Status::error, "the solver " + result.describe_end()};
  if (said == "unsat") return {Status::unsat};
  if (said == "sat") return {Status::sat};
  if (said == "unknown") return {Status::unknown};
  return {Status::error, said.empty() ? "the solver printed nothing"
                                      : "the solver printed: " + said.substr(0, longest_error_detail)};
}

}  // namespace

std::string solver_name(const Command& command) {
  const std::string name = fmt::to_string(fmt::join(command, " "));
  return name.empty() ? "z3" : name == "z3" ? "z3 (external)" : name;
}

Answer solve(const std::string& script, const Command& command, const Deadline& deadline) {
  return command.empty() ? ask_z3(script, nullptr, deadline) : ask_other(script, command, deadline);
}

Answer solve(const Query& query, const Deadline& deadline) { return ask_z3(query.text, &query, deadline); }

logic::Terms used_formulas(const logic::Goal& goal, const Deadline& deadline) {
  const Reply reply = paid_turn(Engine::unsat_core, 0, most_steps, script(goal), deadline);
  logic::Terms all = goal.denial();
  if (reply.status != Reply::Status::unsat || reply.text.size() != all.size()) return all;
  logic::Terms used;
  for (size_t i = 0; i < all.size(); ++i) {
    if (reply.text[i] == '1') used.push_back(all[i]);
  }
  return used;
}

}  // namespace pagoda::smt
