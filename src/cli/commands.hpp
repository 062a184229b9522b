#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/options.hpp"
#include "cli/watchdog.hpp"
#include "report/report.hpp"
#include "search/commands.hpp"

// Each command prints its result and gives the exit code. Each throws InputError.
namespace pagoda::cli {

struct Request {
  std::vector<std::string> paths;
  check::Options options;
  report::Style style;
  bool json = false;
  bool watch = false;
  bool stats = false;
  std::string proofs;
  bool writes_proofs = false;  // `verify` only reads them, but for `--rewrite`
  std::string junit;
  std::string sarif;
  std::string html;
  std::string latex;
  std::optional<uint64_t> depth;
  size_t listed = 20;  // positions, for `solve`
  std::vector<std::string> start;
  std::vector<std::string> goal;
  search::GraphFormat format = search::GraphFormat::dot;
  Watchdog* watchdog = nullptr;
};

int run_check(const Request& request);
int run_verify(const Request& request);
int run_discover(const Request& request);

int run_explore(const Request& request);
int run_solve(const Request& request);
int run_solve_from(const Request& request);  // with --start or --goal
int run_graph(const Request& request);
// Prints what `--stats` asks for, and gives the exit code of these searches.
int conclude(const Request& request, const std::vector<evidence::Exploration>& instances);

// The whole command line.
int run(int argc, const char* const* argv);

}  // namespace pagoda::cli
