// Tries to make pagoda's engines disagree, on generated specs or on mutants of given ones. See docs/trust.md.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "check/inputs.hpp"
#include "differential/budget.hpp"
#include "differential/edits.hpp"
#include "differential/generate.hpp"
#include "differential/prover.hpp"
#include "differential/trial.hpp"
#include "elaborate/load.hpp"
#include "support/deadline.hpp"
#include "support/files.hpp"

namespace pagoda::differential {
namespace {

struct Plan {
  uint64_t seed = 1;
  size_t count = 100;
  double seconds = 0;
  std::vector<std::string> families;
  std::vector<std::string> mutated;
  std::vector<std::string> given;
  std::vector<std::string> stages = {"search", "smt", "verify"};
  size_t native_every = 50;
  size_t check_every = 200;
  double cpu_seconds = 0.2;
  bool print = false;
  bool whole = false;
  std::string grammar = "tests/differential/specs.grammar";
};

std::string kind_of(const std::string& disagreement) {
  return disagreement.substr(0, disagreement.find(':'));
}

class Run {
 public:
  explicit Run(const Plan& plan) : plan_(plan), deadline_(Deadline::after(plan.seconds)) {}

  int run() {
    for (const std::string& file : check::spec_files(plan_.given))
      attempt(file, elaborate::load_file(file), plan_.seed);
    if (!plan_.mutated.empty()) mutate();
    if (plan_.given.empty() && plan_.mutated.empty()) generate();
    for (const auto& [what, count] : tally_) fmt::print("{:>8}  {}\n", count, what);
    for (const char* event : {"fired", "refused"}) {
      for (const std::string_view rule : rule_variants()) {
        if (!tally_.contains(fmt::format("rule {} {}", rule, event)))
          fmt::print("{:>8}  rule {} {}\n", 0, rule, event);
      }
    }
    fmt::print("{:>8.0f}  CPU seconds\n{:>8}  disagreements\n", cpu_seconds_used(), failures_);
    return failures_ == 0 ? 0 : 1;
  }

 private:
  void generate() {
    const std::map<std::string, Productions> grammar =
        read_grammar(read_file(plan_.grammar, size_t{1} << 20));
    std::vector<std::string> families = plan_.families;
    if (families.empty())
      std::transform(grammar.begin(), grammar.end(), std::back_inserter(families),
                     [](const auto& each) { return each.first; });
    for (uint64_t seed = plan_.seed; seed < plan_.seed + plan_.count && !deadline_.expired(); ++seed) {
      const std::string& family = families[seed % families.size()];
      const std::string origin = fmt::format("--family {} --seed {}", family, seed);
      try {
        attempt(origin, generate_spec(grammar.at(family), seed), seed);
      } catch (const InputError& error) {
        fmt::print("# {} does not load: {}\n", origin, error.diagnostics().front().message);
        ++tally_["drafts that do not load"];
      }
    }
  }

  void mutate() {
    const std::vector<std::string> files = check::spec_files(plan_.mutated);
    for (uint64_t seed = plan_.seed; seed < plan_.seed + plan_.count && !deadline_.expired(); ++seed) {
      const std::string& file = files[seed % files.size()];
      const model::SpecPtr original = elaborate::load_file(file);
      // A spec's edits come in one shuffled order, so no two seeds give the same mutant.
      std::vector<Edit> edits = mutations(*original);
      Random random(0);
      for (size_t left = edits.size(); left > 1; --left)
        std::swap(edits[left - 1], edits[random.below(left)]);
      if (seed / files.size() >= edits.size()) continue;
      const Edit& edit = edits[seed / files.size()];
      model::SpecPtr mutant;
      try {
        mutant = elaborate::load_text(edit.applied_to(original->source->text), file);
      } catch (const InputError&) {
        continue;
      }
      attempt(fmt::format("--seed {}: {} with {}", seed,
                          Span{original->source, edit.begin, edit.end}.location(), edit.replacement),
              mutant, seed);
    }
  }

  TrialOptions options_for(uint64_t seed) const {
    TrialOptions options{
        {plan_.stages.begin(), plan_.stages.end()}, plan_.cpu_seconds, seed, !plan_.mutated.empty()};
    const auto is_drawn = [&](size_t every) { return every > 0 && Random(~seed).below(every) == 0; };
    if (is_drawn(plan_.native_every)) options.stages.insert("native");
    if (is_drawn(plan_.check_every)) options.stages.insert("check");
    return options;
  }

  void attempt(const std::string& origin, const model::SpecPtr& spec, uint64_t seed) {
    const TrialOptions options = options_for(seed);
    if (plan_.print) fmt::print("# {}\n{}\n", origin, spec->source->text);
    const Report report = run_trial(spec, options);
    ++tally_["specs"];
    for (const auto& [what, count] : report.tally) {
      tally_[what] += count;
      if (plan_.print) fmt::print("# {} {}\n", count, what);
    }
    if (report.disagreements.empty()) return;
    ++failures_;
    std::string found = report.disagreements[0];
    fmt::print("# {}\n# {}\n", origin, found);
    std::fflush(stdout);
    const double enough = cpu_seconds_used() + 50 * plan_.cpu_seconds;
    const auto still_fails = [&](const model::SpecPtr& smaller) {
      if (plan_.whole || cpu_seconds_used() > enough) return false;
      for (const std::string& each : run_trial(smaller, options).disagreements) {
        if (kind_of(each) != kind_of(found)) continue;
        found = each;
        return true;
      }
      return false;
    };
    fmt::print("{}", shrink(spec->source->text, spec->source->path, still_fails));
    fmt::print("# {}\n\n", found);
    std::fflush(stdout);
  }

  const Plan& plan_;
  Deadline deadline_;
  std::map<std::string, size_t> tally_;
  size_t failures_ = 0;
};

}  // namespace
}  // namespace pagoda::differential

int main(int argc, char** argv) try {
  pagoda::differential::Plan plan;
  CLI::App app("Compares pagoda's engines with each other and with a naive oracle.");
  app.add_option("specs", plan.given, "Try these specs instead of generated ones");
  app.add_option("--mutate", plan.mutated, "Try mutants of these specs instead");
  app.add_option("--seed", plan.seed, "The first seed");
  app.add_option("--count", plan.count, "How many seeds");
  app.add_option("--seconds", plan.seconds, "Stop after this long");
  app.add_option("--family", plan.families, "Only these families of the grammar")->delimiter(',');
  app.add_option("--stages", plan.stages, "What to run on every spec")
      ->delimiter(',')
      ->check(CLI::IsMember({"none", "search", "native", "smt", "check", "verify"}));
  app.add_option("--native-every", plan.native_every, "Add the stage `native` for one spec in so many");
  app.add_option("--check-every", plan.check_every, "Add the stage `check` for one spec in so many");
  app.add_option("--timeout", plan.cpu_seconds, "CPU seconds for each claim in each stage");
  app.add_option("--grammar", plan.grammar, "The grammar of generated specs");
  app.add_flag("--print", plan.print, "Print every spec");
  app.add_flag("--whole", plan.whole, "Do not shrink");
  CLI11_PARSE(app, argc, argv);
  return pagoda::differential::Run(plan).run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
