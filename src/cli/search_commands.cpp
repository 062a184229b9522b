#include <algorithm>
#include <sstream>

#include "check/inputs.hpp"
#include "check/spec_paths.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "elaborate/load.hpp"

namespace pagoda::cli {
namespace {

struct Subject {
  explicit Subject(const Request& request)
      : spec(elaborate::load_file(request.paths.front())),
        settings(check::parse_settings(*spec, request.options.settings)),
        deadline(Deadline::after(request.options.timeout)) {}

  model::SpecPtr spec;
  model::Settings settings;
  Deadline deadline;
};

int exit_code_of(const std::vector<evidence::Exploration>& instances) {
  using evidence::Standing;
  if (instances.empty() && !interrupted())
    throw InputError("no instance satisfies the domains, `assume` and --set");
  Standing worst = interrupted() ? Standing::weaker : Standing::met;
  for (const evidence::Exploration& instance : instances) {
    if (instance.hit_limit) worst = std::max(worst, Standing::weaker);
    if (instance.fault) worst = Standing::opposite;
  }
  return evidence::exit_code(worst);
}

}  // namespace

int run_explore(const Request& request) {
  const Subject subject(request);
  const report::Explored explored{request.paths.front(), subject.spec,
                                  search::explore(subject.spec, subject.settings, request.depth,
                                                  request.options.search, subject.deadline)};
  const int exit_code = exit_code_of(explored.instances);
  print(request.json ? report::explored_json(explored) : report::explored_text(explored, request.style));
  return exit_code;
}

int run_solve(const Request& request) {
  constexpr size_t kLargestTable = 11000;
  const Outputs outputs(request, check::files_read_for(request.paths));
  const Subject subject(request);
  const report::Solved solved{
      request.paths.front(), subject.spec,
      search::solve(subject.spec, subject.settings, std::max(kLargestTable, request.listed),
                    request.options.search, subject.deadline)};
  std::vector<evidence::Exploration> explorations(solved.instances.size());
  std::transform(solved.instances.begin(), solved.instances.end(), explorations.begin(),
                 [](const evidence::Solution& solution) { return solution.exploration; });
  const int exit_code = exit_code_of(explorations);
  outputs.write(Report::html, [&] { return report::solved_html(solved); });
  print(request.json ? report::solved_json(solved)
                     : report::solved_text(solved, request.style, request.listed));
  return exit_code;
}

int run_graph(const Request& request) {
  const Subject subject(request);
  std::ostringstream graph;
  const report::Explored explored{
      request.paths.front(), subject.spec,
      search::write_graph(graph, request.json ? search::GraphFormat::json : request.format, subject.spec,
                          subject.settings, request.depth, request.options.search, subject.deadline)};
  const int exit_code = exit_code_of(explored.instances);
  print(graph.view());
  if (exit_code != 0) print_error(report::explored_text(explored, style_for(2)));
  return exit_code;
}

}  // namespace pagoda::cli
