#include <algorithm>
#include <sstream>

#include "check/inputs.hpp"
#include "check/spec_paths.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "elaborate/load.hpp"
#include "report/sums.hpp"
#include "search/sums.hpp"
#include "support/tuning.hpp"

namespace pagoda::cli {
namespace {

// Loads the spec, and calls `search` with it, its settings and the deadline.
template <class Result, class Search>
Result searched(const Request& request, const Search& search) {
  const Deadline deadline = Deadline::after(request.options.timeout);
  const Watchdog::Timed timed(*request.watchdog, request.options.timeout);
  const Enforced enforced(deadline.later(tuning::kSecondsToFinish));
  const model::SpecPtr spec = elaborate::load_file(request.paths.front());
  return {request.paths.front(), spec,
          search(spec, check::parse_settings(*spec, request.options.settings), deadline)};
}

}  // namespace

int conclude(const Request& request, const std::vector<evidence::Exploration>& instances) {
  using evidence::Standing;
  if (instances.empty() && !interrupted())
    throw InputError("no instance satisfies the domains, `assume` and --set");
  Standing worst = interrupted() ? Standing::weaker : Standing::met;
  for (const evidence::Exploration& instance : instances) {
    if (request.stats) print_error(report::rates_text(instance.rates));
    if (instance.hit_limit) worst = std::max(worst, Standing::weaker);
    if (instance.fault) worst = Standing::opposite;
  }
  return evidence::exit_code(worst);
}

int run_explore(const Request& request) {
  const auto explored = searched<report::Explored>(
      request, [&](const auto& spec, const auto& settings, const Deadline& deadline) {
        return search::explore(spec, settings, request.depth, request.options.search, deadline);
      });
  const int exit_code = conclude(request, explored.instances);
  print(request.json ? report::explored_json(explored) : report::explored_text(explored, request.style));
  return exit_code;
}

int run_solve(const Request& request) {
  if (!request.start.empty() || !request.goal.empty()) return run_solve_from(request);
  constexpr size_t kLargestTable = 11000;
  const Outputs outputs(request, check::files_read_for(request.paths));
  std::vector<evidence::Sums> sums;
  const auto solved = searched<report::Solved>(
      request, [&](const auto& spec, const auto& settings, const Deadline& deadline) {
        sums = search::solve_sums(spec, settings, request.options.search, deadline);
        auto solutions =
            search::solve(spec, settings, std::max(kLargestTable, request.listed), request.options.search,
                          search::deadline_for_graph(sums, request.options.search, deadline));
        search::complete(solutions, sums);
        return solutions;
      });
  std::vector<evidence::Exploration> explorations(solved.instances.size());
  std::transform(solved.instances.begin(), solved.instances.end(), explorations.begin(),
                 [](const evidence::Solution& solution) { return solution.exploration; });
  const int exit_code = conclude(request, explorations);
  outputs.write(Report::html, [&] { return report::solved_html(solved); });
  print(request.json ? report::with_sums(report::solved_json(solved), solved.spec, sums)
                     : report::solved_text(solved, request.style, request.listed) +
                           report::sums_text(solved.spec, sums, request.style, request.listed));
  return exit_code;
}

int run_graph(const Request& request) {
  std::ostringstream graph;
  const auto explored = searched<report::Explored>(
      request, [&](const auto& spec, const auto& settings, const Deadline& deadline) {
        return search::write_graph(graph, request.json ? search::GraphFormat::json : request.format, spec,
                                   settings, request.depth, request.options.search, deadline);
      });
  const int exit_code = conclude(request, explored.instances);
  print(graph.view());
  if (exit_code != 0) print_error(report::explored_text(explored, style_for(2)));
  return exit_code;
}

}  // namespace pagoda::cli
