#include "smt/solver.hpp"

#include <fmt/ranges.h>

#include "smt/linked_z3.hpp"
#include "smt/model_text.hpp"
#include "support/process.hpp"

namespace pagoda::smt {
namespace {

constexpr size_t solver_memory_bytes = size_t{2} << 30;
constexpr size_t longest_error_detail = 300;

ProcessLimits process_limits(const Limits& limits) {
  return {limits.deadline, limits.cpu_seconds, solver_memory_bytes};
}

ProcessResult run_z3(const std::string& script, bool with_model, const Limits& limits) {
  prepare_linked_z3();
  return run_forked([&] { return run_linked_z3(script, with_model); }, process_limits(limits));
}

Command with_flags(Command command) {
  if (command.size() != 1) return command;
  const std::string program = command[0].substr(command[0].rfind('/') + 1);
  if (program == "cvc5")
    command.insert(command.end(), {"--lang=smt2", "--full-saturate-quant", "--nl-ext-tplanes"});
  if (program == "z3") command.insert(command.end(), {"-smt2", "-in"});
  return command;
}

// `said` is all that the solver printed before any model.
Answer judge(const ProcessResult& result, std::string_view said) {
  Answer answer{.detail = {}, .cpu_seconds = result.cpu_seconds};
  said = said.substr(0, said.find_last_not_of(" \r\n") + 1);
  if (result.end == ProcessResult::End::timed_out) {
    answer.status = Answer::Status::timed_out;
  } else if (!result.succeeded()) {
    answer.detail = "the solver " + result.describe_end();
  } else if (said == "unsat") {
    answer.status = Answer::Status::unsat;
  } else if (said == "sat") {
    answer.status = Answer::Status::sat;
  } else if (said == "unknown") {
    answer.status = Answer::Status::unknown;
  } else {
    answer.detail = said.empty() ? "the solver printed nothing"
                                 : "the solver printed: " + std::string(said.substr(0, longest_error_detail));
  }
  return answer;
}

}  // namespace

std::string solver_name(const Command& command) {
  const std::string name = fmt::to_string(fmt::join(command, " "));
  return name.empty() ? "z3" : name == "z3" ? "z3 (external)" : name;
}

Answer solve(const std::string& script, const Command& command, const Limits& limits) {
  const ProcessResult result = command.empty()
                                   ? run_z3(script, false, limits)
                                   : run_program(with_flags(command), script, process_limits(limits));
  return judge(result, result.output);
}

Answer solve(const Query& query, const Limits& limits) {
  const ProcessResult result = run_z3(query.text, true, limits);
  const std::string_view output = result.output;
  constexpr std::string_view sat = "sat\n";
  Answer answer = judge(result, output.starts_with(sat) ? sat : output);
  if (answer.status == Answer::Status::sat) answer.model = read_model(output.substr(sat.size()), query);
  return answer;
}

logic::Terms used_formulas(const logic::Goal& goal, const Limits& limits) {
  const std::string text = script(goal);
  prepare_linked_z3();
  const ProcessResult result = run_forked([&] { return linked_z3_core(text); }, process_limits(limits));
  logic::Terms all = goal.denial();
  if (!result.succeeded() || result.output.size() != all.size()) return all;
  logic::Terms used;
  for (size_t i = 0; i < all.size(); ++i) {
    if (result.output[i] == '1') used.push_back(all[i]);
  }
  return used;
}

}  // namespace pagoda::smt
