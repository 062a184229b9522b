// `solve` with --start or --goal.
#include "check/inputs.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "elaborate/load.hpp"
#include "play/advisor.hpp"
#include "play/position.hpp"
#include "report/positions.hpp"
#include "report/sums.hpp"
#include "report/text.hpp"
#include "search/positions.hpp"
#include "search/sums.hpp"
#include "support/tuning.hpp"

namespace pagoda::cli {
namespace {

// Solves each problem in turn, until time runs out.
template <class Solve>
auto solve_each(const Request& request, const model::SpecPtr& spec, const Solve& solve) {
  const Deadline deadline = Deadline::after(request.options.timeout);
  const Watchdog::Timed timed(*request.watchdog, request.options.timeout);
  const Enforced enforced(deadline.later(tuning::kSecondsToFinish));
  std::vector<std::invoke_result_t<Solve, play::Problem, Deadline>> results;
  for (const play::Problem& problem : play::problems_of(
           spec, check::parse_settings(*spec, request.options.settings), request.start, request.goal)) {
    const bool is_late = deadline.expired();
    results.push_back(solve(problem, deadline));
    if (is_late) break;  // its result says that time ran out
  }
  return results;
}

int unless_unsettled(int exit_code, bool is_settled) {
  return exit_code != 0 || is_settled ? exit_code : evidence::exit_code(evidence::Standing::weaker);
}

int solve_game(const Request& request, const model::SpecPtr& spec) {
  std::vector<evidence::Sums> sums;
  const report::SolvedStarts solved{
      request.paths.front(), spec,
      solve_each(request, spec, [&](const play::Problem& problem, const Deadline& deadline) {
        const search::Options& options = request.options.search;
        sums.push_back(search::solve_sum(problem.instance, *problem.position, options, deadline));
        evidence::SolvedStart start =
            search::solve_position(problem.instance, *problem.position, options,
                                   search::deadline_for_graph({sums.back()}, options, deadline));
        search::complete(start, sums.back());
        return start;
      })};
  const int exit_code =
      conclude(request, mapped(solved.instances, [](const auto& each) { return each.solution.exploration; }));
  print(request.json ? report::with_sums(report::starts_json(solved), spec, sums)
                     : report::starts_text(solved, request.style, request.listed) +
                           report::sums_text(spec, sums, request.style, request.listed));
  const auto is_settled = [](const evidence::SolvedStart& each) {
    return each.solution.positions[0].outcome.has_value();
  };
  return unless_unsettled(exit_code, std::ranges::all_of(solved.instances, is_settled));
}

int solve_puzzle(const Request& request, const model::SpecPtr& spec) {
  const model::Claim* claim = play::goal_claim(*spec, request.goal);
  const report::SolvedPuzzles solved{
      request.paths.front(), spec,
      claim != nullptr ? model::quote(play::destination_of(*claim)->span)
                       : report::joined(request.goal, ", "),
      solve_each(request, spec, [&](const play::Problem& problem, const Deadline& deadline) {
        return search::solve_puzzle(problem.instance, problem.position, problem.goal, request.listed,
                                    request.options.search, deadline);
      })};
  const int exit_code = conclude(request, mapped(solved.instances, &evidence::SolvedPuzzle::exploration));
  print(request.json ? report::puzzles_json(solved)
                     : report::puzzles_text(solved, request.style, request.listed));
  const auto is_settled = [](const evidence::SolvedPuzzle& each) { return each.starts.is_exact; };
  return unless_unsettled(exit_code,
                          request.start.empty() || std::ranges::all_of(solved.instances, is_settled));
}

}  // namespace

int run_solve_from(const Request& request) {
  const model::SpecPtr spec = elaborate::load_file(request.paths.front());
  return spec->players ? solve_game(request, spec) : solve_puzzle(request, spec);
}

}  // namespace pagoda::cli
