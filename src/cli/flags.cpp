#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <sstream>

#include "check/inputs.hpp"
#include "cli/commands.hpp"
#include "cli/play_command.hpp"
#include "cli/terminal.hpp"
#include "cli/tile_command.hpp"
#include "elaborate/load.hpp"
#include "report/text.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"

namespace pagoda::cli {
namespace {

constexpr const char* kExitCodes = R"(Run `pagoda COMMAND --help` for its flags and examples.

Exit codes:
  0  every claim met its expectation
  1  a claim came out opposite to its expectation, or a certificate is missing, stale or wrong
  2  bad usage or a bad spec
  3  a claim is weaker than expected, or a limit stopped the run
  4  a fault in pagoda itself)";

// `check` may never need the solver, or may pass over its failure, so a misspelt one is pointed out here.
std::vector<std::string> solver_command(const std::string& text) {
  std::vector<std::string> command = CLI::detail::split_up(text);
  if (command.empty()) throw InputError("--solver needs a command, such as cvc5");
  if (!is_runnable(command.front()))
    print_error(
        Diagnostic{{}, "there is no program " + command.front() + " to use as a solver"}.render("warning"));
  return command;
}

class CommandLine {
 public:
  CommandLine() {
    request_.style = style_for(STDOUT_FILENO);
    search().threads = available_cores();
    search().memory_bytes = default_memory_bytes();
    search().progress = show_progress;
    app_.set_version_flag("--version", "pagoda " PAGODA_VERSION);
    app_.require_subcommand(1);
    app_.footer(kExitCodes);
    add_check();
    add_verify();
    add_discover();
    add_searches();
    add_tile();
    add_play();
  }

  int run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      std::ostringstream text;
      app_.exit(help, text, text);
      print(text.view());
      return 0;
    } catch (const CLI::ParseError& error) {
      const bool is_unknown = argc > 1 && app_.get_subcommands().empty();
      throw InputError({{},
                        is_unknown ? fmt::format("there is no command {}", argv[1]) : error.what(),
                        "`pagoda --help` lists the commands, and `pagoda COMMAND --help` their flags"});
    }
    const Command& chosen = commands_.at(app_.get_subcommands().front());
    request_.options.timeout = timeout_.value_or(chosen.default_timeout);
    for (const std::string& solver : solvers_)
      request_.options.prove.solvers.push_back(solver_command(solver));
    if (verbose_)
      request_.options.prove.log = [](const std::string& line) {
        print_error(report::printable(line) + '\n');
      };
    limit_memory(search().memory_bytes);
    Watchdog watchdog(request_.json);
    request_.watchdog = &watchdog;
    const int exit_code = chosen.run(request_);
    if (!interrupted() || request_.watch) return exit_code;
    print_error("Interrupted: this is only the work done so far.\n");
    return exit_code == 0 ? evidence::exit_code(evidence::Standing::weaker) : exit_code;
  }

 private:
  struct Command {
    double default_timeout = 0;
    std::function<int(const Request&)> run;
  };

  search::Options& search() { return request_.options.search; }

  CLI::App& add_command(const char* name, const char* purpose, const char* examples, Command command) {
    CLI::App* app = app_.add_subcommand(name, purpose)->footer(std::string("Examples:\n") + examples);
    const std::string unless_given =
        command.default_timeout > 0 ? fmt::format("{}", command.default_timeout) : "0";
    app->add_option("--timeout", timeout_, "Seconds allowed; 0 for no limit [default: " + unless_given + "]")
        ->option_text("SECONDS")
        ->check(CLI::NonNegativeNumber);
    app->add_option("--threads", search().threads, "[default: all cores]")
        ->option_text("N")
        ->check(CLI::Range(1, 1024));
    app->add_option("--memory", search().memory_bytes, "Such as 500M or 4G [default: most of what there is]")
        ->option_text("SIZE")
        ->transform(CLI::AsSizeValue(false))
        ->check(CLI::PositiveNumber);
    commands_[app] = std::move(command);
    return *app;
  }

  static void add_list(CLI::App& app, const char* flag, std::vector<std::string>& values, const char* shown,
                       const char* purpose) {
    app.add_option(flag, values, purpose)->option_text(shown)->allow_extra_args(false);
  }

  void add_json(CLI::App& app) {
    app.add_flag("--json", request_.json, "Print one JSON document and nothing else");
  }

  void add_html(CLI::App& app) {
    app.add_option("--html", request_.html, "Also write a report that works offline")->option_text("FILE");
  }

  void add_stats(CLI::App& app) {
    app.add_flag("--stats", request_.stats, "Say on standard error which method or engine did what work");
  }

  void add_log(CLI::App& app) {
    app.add_flag("-v,--verbose", verbose_, "Log each attempt on standard error");
  }

  void add_specs(CLI::App& app, bool several) {
    CLI::Option* paths = several ? app.add_option("PATH", request_.paths, "Specs, or folders of them")
                                 : app.add_option("SPEC", request_.paths, "A .pgd file")->expected(1);
    paths->required()->allow_extra_args(several);
    add_list(app, "--set", request_.options.settings, "N=8|N=2..12", "Narrow a parameter");
    app.add_flag("--interpret", search().interpret, "Search with the interpreter, never with generated code");
    const std::map<std::string, search::Symmetry> modes{{"auto", search::Symmetry::automatic},
                                                        {"off", search::Symmetry::off},
                                                        {"classes", search::Symmetry::classes}};
    add_choice(app, "--symmetry", search().symmetry, modes, "auto|off|classes",
               "Use symmetries where they are shown to hold; `classes` also counts states up to symmetry");
  }

  template <class Choice>
  static void add_choice(CLI::App& app, const char* flag, Choice& chosen,
                         const std::map<std::string, Choice>& choices, const char* shown,
                         const char* purpose) {
    const auto choose = [&chosen, choices, flag, shown](const std::string& name) {
      if (!choices.contains(name))
        throw CLI::ValidationError(flag, fmt::format("{} is not one of {}", name, shown));
      chosen = choices.at(name);
    };
    app.add_option_function<std::string>(flag, choose, purpose)->option_text(shown);
  }

  void add_claim_reports(CLI::App& app) {
    add_json(app);
    add_html(app);
    add_list(app, "--claim", request_.options.claims, "NAME",
             "Only this claim, and what it needs; repeatable");
    app.add_flag("--explain", request_.style.explain, "Write out each solution");
    app.add_option("--latex", request_.latex, "Also write the solutions for pdflatex")->option_text("FILE");
    app.add_option("--junit", request_.junit, "Also write JUnit XML")->option_text("FILE");
    app.add_option("--sarif", request_.sarif, "Also write SARIF 2.1.0")->option_text("FILE");
  }

  void add_check() {
    CLI::App& app = add_command("check", "Prove or refute every claim; the timeout is for each claim",
                                "  pagoda check specs\n"
                                "  pagoda check board.pgd --claim no_tiling --set N=8 --explain\n"
                                "  pagoda check specs --proofs proofs --junit results.xml",
                                {check::Options().timeout, run_check});
    add_specs(app, true);
    add_claim_reports(app);
    add_stats(app);
    add_log(app);
    const std::map<std::string, check::Engine> engines{
        {"both", check::Engine::both}, {"smt", check::Engine::smt}, {"search", check::Engine::search}};
    add_choice(app, "--engine", request_.options.engine, engines, "both|smt|search", "[default: both]");
    add_list(app, "--solver", solvers_, "COMMAND", "Another solver, for what Z3 leaves open; repeatable");
    app.add_flag("--discover,!--no-discover", request_.options.discover,
                 "Guess missing lemmas and hints [default]");
    app.add_option("--proofs", request_.proofs, "Write a certificate for each spec here")
        ->option_text("DIR")
        ->each([this](const std::string& /*folder*/) { request_.writes_proofs = true; });
    app.add_flag("--watch", request_.watch, "Check again whenever a spec, or a file that it names, is saved");
  }

  void add_verify() {
    CLI::App& app =
        add_command("verify", "Re-check certificates, searching for no proof; the timeout is for each claim",
                    "  pagoda verify specs --proofs proofs\n"
                    "  pagoda verify specs --proofs proofs --solver cvc5 --interpret",
                    {check::Options().timeout, run_verify});
    add_specs(app, true);
    add_claim_reports(app);
    app.add_option("--proofs", request_.proofs, "Where `check --proofs` wrote them")
        ->option_text("DIR")
        ->required();
    app.add_flag("--rewrite", request_.writes_proofs,
                 "Store certificates of other releases as they are migrated");
    add_list(app, "--solver", solvers_, "COMMAND", "Use this solver instead of Z3; repeatable");
  }

  void add_discover() {
    CLI::App& app =
        add_command("discover", "Find invariants, measures and losing positions, as claims to paste",
                    "  pagoda discover game.pgd\n  pagoda discover game.pgd >> game.pgd",
                    {check::Options().timeout, run_discover});
    add_specs(app, false);
    add_json(app);
    add_html(app);
    add_stats(app);
    add_log(app);
    add_list(app, "--solver", solvers_, "COMMAND", "Another solver, for what Z3 leaves open; repeatable");
  }

  void add_searches() {
    CLI::App& explore =
        add_command("explore", "Count the reachable states, in all and by depth",
                    "  pagoda explore puzzle.pgd --set N=5\n  pagoda explore puzzle.pgd --depth 3 --json",
                    {0, run_explore});
    CLI::App& solve = add_command(
        "solve", "Label every position won, lost or drawn, or find a puzzle's shortest solutions",
        "  pagoda solve game.pgd\n  pagoda solve game.pgd --set W=4 --html table.html\n"
        "  pagoda solve game.pgd --start 'a=3, b=5'\n  pagoda solve puzzle.pgd --goal 'large == 4'",
        {0, run_solve});
    CLI::App& graph = add_command("graph", "Print the state graph",
                                  "  pagoda graph game.pgd --set N=3 | dot -Tsvg > game.svg\n"
                                  "  pagoda graph game.pgd --format graphml > game.graphml",
                                  {0, run_graph});
    for (CLI::App* app : {&explore, &solve, &graph}) {
      add_specs(*app, false);
      add_json(*app);
      add_stats(*app);
    }
    for (CLI::App* app : {&explore, &graph}) {
      app->add_option("--depth", request_.depth, "Stop this many moves from a start")
          ->option_text("K")
          ->check(CLI::NonNegativeNumber);
    }
    add_html(solve);
    solve
        .add_option("--start", request_.start,
                    "Answer for one position: values such as 'a=3, b=5', or a condition")
        ->option_text("POSITION")
        ->excludes("--html");
    solve
        .add_option("--goal", request_.goal,
                    "What a puzzle aims for: a condition, values, or the name of a claim")
        ->option_text("CONDITION")
        ->excludes("--html");
    solve.add_option("--list", request_.listed, "List this many positions one by one [default: 20]")
        ->option_text("N")
        ->check(CLI::NonNegativeNumber);
    const std::map<std::string, search::GraphFormat> formats{{"dot", search::GraphFormat::dot},
                                                             {"graphml", search::GraphFormat::graphml},
                                                             {"json", search::GraphFormat::json}};
    add_choice(graph, "--format", request_.format, formats, "dot|graphml|json", "[default: dot]");
  }

  void add_tile() {
    const auto run = [this](const Request& request) {
      tile_.is_timed = timeout_.has_value();
      return run_tile(request, tile_);
    };
    CLI::App& app = add_command("tile", "Tile a board, or show why it cannot be done",
                                "  pagoda tile board.txt --piece domino\n"
                                "  pagoda tile 8x8 --piece domino --count\n"
                                "  pagoda tile 6x10 --piece pentominoes --once --up-to-symmetry\n"
                                "  pagoda tile 8x8 --piece 1x3:21 --leave 1\n"
                                "  pagoda tile 10x10 --piece 1x4 --pack\n"
                                "  pagoda tile calendar.txt --pieces letters.txt --open Oct 6",
                                {0, run});
    app.add_option("BOARD", tile_.board,
                   "A drawing (# a cell, . a hole), - for standard input, or a size such as 8x8")
        ->required();
    app.add_option("--piece,--pieces", tile_.pieces,
                   "Names such as domino or 1x4, or files with drawings; NAME:3 allows at most 3")
        ->option_text("NAME_OR_FILE...")
        ->required();
    app.add_flag("--rotations,!--no-rotations", tile_.rotations, "Pieces may be turned [default]");
    app.add_flag("--flips,!--no-flips", tile_.flips, "Pieces may be flipped over [default]");
    app.add_flag("--once", tile_.once, "Use each piece at most once");
    app.add_flag("--count", tile_.count, "Count the tilings");
    app.add_flag("--up-to-symmetry", tile_.classes, "Count them up to turns and reflections too");
    CLI::Option* all = app.add_flag("--all", tile_.all, "Use up every piece that has a count");
    CLI::Option* leave =
        app.add_option("--leave", tile_.leave, "Leave exactly K cells open, or as few as can be")
            ->option_text("K|fewest");
    app.add_option("--open", tile_.open, "Leave these cells open: names on the board, or (x,y)")
        ->option_text("CELL...");
    app.add_flag("--pack", tile_.pack, "Lay as many pieces as fit")->excludes(all, leave);
    add_json(app);
    add_html(app);
  }

  void add_play() {
    const auto run = [this](const Request& request) {
      play_.spec = elaborate::load_file(request.paths.front());
      play_.settings = check::parse_settings(*play_.spec, request.options.settings);
      play_.timeout = request.options.timeout;
      play_.search = request.options.search;
      play_.style = request.style;
      return run_play(play_);
    };
    CLI::App& app =
        add_command("play", "Play against perfect play or a strategy, or alone in a puzzle",
                    "  pagoda play game.pgd --start 'n == 12'\n"
                    "  pagoda play game.pgd --strategy mirror --set W=4\n"
                    "  pagoda check game.pgd --json > found.json; pagoda play game.pgd --from found.json",
                    {PlayOptions().timeout, run});
    add_specs(app, false);
    app.add_option("--as", play_.as, "Your player, or `both`")->option_text("PLAYER");
    app.add_option("--strategy", play_.strategy, "What the computer plays [default: perfect play]")
        ->option_text("NAME");
    app.add_option("--start", play_.start, "A condition that picks the start")->option_text("CONDITION");
    app.add_option("--from", play_.from, "Play out a trace that `check --json` saved, then go on")
        ->option_text("FILE");
    app.add_option("--claim", play_.claim, "Whose trace that is [default: the first]")->option_text("NAME");
  }

  CLI::App app_{"Proves or refutes claims about games and puzzles.", "pagoda"};
  std::map<const CLI::App*, Command> commands_;
  Request request_;
  std::optional<double> timeout_;
  bool verbose_ = false;
  std::vector<std::string> solvers_;
  TileOptions tile_;
  PlayOptions play_;
};

int fail(const std::vector<Diagnostic>& errors, evidence::Standing standing, bool as_json) {
  for (const Diagnostic& error : errors) print_error(report::error_text(error, style_for(STDERR_FILENO)));
  try {
    if (as_json) print(report::errors_json(errors));
  } catch (const InputError&) {
    return evidence::exit_code(standing);  // standard error has said it all
  }
  return evidence::exit_code(standing);
}

}  // namespace

int run(int argc, const char* const* argv) {
  using evidence::Standing;
  handle_signals();
  // Threads come and go with each claim. Pages that they free are kept for the next, unless memory is short.
  constexpr int kKeptBytes = 4 << 20;
  ::mallopt(M_TOP_PAD, kKeptBytes);
  ::mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  const bool as_json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
  try {
    return on_own_thread([&] { return CommandLine().run(argc, argv); });
  } catch (const InputError& error) {
    return fail(error.diagnostics(), Standing::bad_input, as_json);
  } catch (const Unsupported& limit) {
    return fail({{{}, limit.what()}}, Standing::weaker, as_json);
  } catch (const std::bad_alloc&) {
    return fail({{{}, "memory ran out"}}, Standing::weaker, as_json);
  } catch (const std::exception& fault) {
    return fail({{{}, std::string("pagoda itself is at fault: ") + fault.what()}}, Standing::internal_fault,
                as_json);
  }
}

}  // namespace pagoda::cli
