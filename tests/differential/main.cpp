// Tries to make pagoda say something false, on generated specs or on mutants of given ones. See
// docs/testing.md.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "differential/run.hpp"

int main(int argc, char** argv) try {
  pagoda::differential::Plan plan;
  CLI::App app("Compares pagoda's engines with each other and with a naive evaluator.");
  app.option_defaults()->always_capture_default();
  app.add_option("specs", plan.given, "Try these specs instead of generated ones");
  app.add_option("--mutate", plan.mutated, "Try mutants of these specs instead");
  app.add_option("--seed", plan.seed, "The first seed");
  app.add_option("--count", plan.count, "How many seeds");
  app.add_option("--parts", plan.parts, "Share the seeds among so many runs")->check(CLI::PositiveNumber);
  app.add_option("--part", plan.part, "Which of those runs this is, from 1")->check(CLI::PositiveNumber);
  app.add_option("--seconds", plan.seconds, "Stop after this long");
  app.add_option("--family", plan.families, "Only specs of these families")->delimiter(',');
  app.add_option("--stages", plan.stages,
                 "Run just these on every spec; `native` and `rewrite` need `search`")
      ->delimiter(',')
      ->check(CLI::IsMember({"none", "search", "native", "shortcuts", "rewrite", "smt", "check", "verify"}));
  app.add_option("--matching", plan.pattern,
                 "Skip generated specs with no match for this regular expression");
  app.add_option("--family-every", plan.family_every, "Draw one spec in so many from a family");
  app.add_option("--native-every", plan.native_every, "Run the stage `native` on one spec in so many");
  app.add_option("--rewrite-every", plan.rewrite_every, "Likewise `rewrite`");
  app.add_option("--smt-every", plan.smt_every, "Likewise `smt`");
  app.add_option("--check-every", plan.check_every, "Likewise `check`");
  app.add_option("--search-seconds", plan.search_seconds, "CPU seconds to search for each claim");
  app.add_option("--proof-seconds", plan.proof_seconds, "CPU seconds to prove each claim");
  app.add_option("--examples", plan.examples, "How many specs to show for each signature of disagreement");
  app.add_option("--shrink-seconds", plan.shrinking_seconds, "CPU seconds to shrink each; 0 leaves it whole");
  app.add_option("--folder", plan.folder, "Where grammar/ and quick_cc are");
  app.add_flag("--print", plan.print, "Print every spec");
  CLI11_PARSE(app, argc, argv);
  if (plan.part > plan.parts) throw std::runtime_error("--part is more than --parts");
  return pagoda::differential::carry_out(plan) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
