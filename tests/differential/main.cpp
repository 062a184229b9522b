// Tries to make pagoda's engines disagree, on generated specs or on mutants of given ones. See docs/trust.md.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "check/inputs.hpp"
#include "differential/edits.hpp"
#include "differential/generate.hpp"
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
  std::vector<std::string> stages = {"search", "native", "smt", "verify"};
  double timeout = 1;
  bool print = false;
  bool whole = false;
  std::string grammar = "tests/differential/specs.grammar";
};

std::string kind_of(const std::string& disagreement) {
  return disagreement.substr(0, disagreement.find(':'));
}

class Run {
 public:
  explicit Run(const Plan& plan)
      : plan_(plan),
        options_{{plan.stages.begin(), plan.stages.end()}, plan.timeout, !plan.mutated.empty()},
        deadline_(Deadline::after(plan.seconds)) {}

  int run() {
    for (const std::string& file : check::spec_files(plan_.given)) attempt(file, elaborate::load_file(file));
    if (!plan_.mutated.empty()) mutate();
    if (plan_.given.empty() && plan_.mutated.empty()) generate();
    for (const auto& [what, count] : tally_) fmt::print("{:>8}  {}\n", count, what);
    fmt::print("{:>8}  disagreements\n", failures_);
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
      attempt(fmt::format("--family {} --seed {}", family, seed),
              elaborate::load_text(generate_spec(grammar.at(family), seed)));
    }
  }

  void mutate() {
    const std::vector<std::string> files = check::spec_files(plan_.mutated);
    for (uint64_t seed = plan_.seed;
         tally_["mutants with a false claim"] < plan_.count && !deadline_.expired(); ++seed) {
      const std::string& file = files[seed % files.size()];
      const model::SpecPtr original = elaborate::load_file(file);
      const std::vector<Edit> edits = mutations(*original);
      if (edits.empty()) continue;
      const Edit& edit = edits[Random(seed).below(edits.size())];
      model::SpecPtr mutant;
      try {
        mutant = elaborate::load_text(edit.applied_to(original->source->text), file);
      } catch (const InputError&) {
        continue;
      }
      attempt(fmt::format("{} with {}", Span{original->source, edit.begin, edit.end}.location(),
                          edit.replacement),
              mutant);
    }
  }

  void attempt(const std::string& origin, const model::SpecPtr& spec) {
    if (plan_.print) fmt::print("# {}\n{}\n", origin, spec->source->text);
    const Report report = run_trial(spec, options_);
    ++tally_["specs"];
    for (const auto& [what, count] : report.tally) tally_[what] += count;
    if (report.disagreements.empty()) return;
    ++failures_;
    std::string found = report.disagreements[0];
    fmt::print("# {}\n# {}\n", origin, found);
    std::fflush(stdout);
    const Deadline shrinking = Deadline::after(60 * plan_.timeout);
    const auto still_fails = [&](const model::SpecPtr& smaller) {
      if (plan_.whole || shrinking.expired()) return false;
      for (const std::string& each : run_trial(smaller, options_).disagreements) {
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
  TrialOptions options_;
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
  app.add_option("--count", plan.count, "How many specs, or mutants with a false claim");
  app.add_option("--seconds", plan.seconds, "Stop after this long");
  app.add_option("--family", plan.families, "Only these families of the grammar")->delimiter(',');
  app.add_option("--stages", plan.stages, "What to run")
      ->delimiter(',')
      ->check(CLI::IsMember({"none", "search", "native", "smt", "discover", "verify"}));
  app.add_option("--timeout", plan.timeout, "Seconds for each claim");
  app.add_option("--grammar", plan.grammar, "The grammar of generated specs");
  app.add_flag("--print", plan.print, "Print every spec");
  app.add_flag("--whole", plan.whole, "Do not shrink");
  CLI11_PARSE(app, argc, argv);
  return pagoda::differential::Run(plan).run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
