#include "differential/run.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <regex>

#include "check/inputs.hpp"
#include "differential/budget.hpp"
#include "differential/generate/edits.hpp"
#include "differential/generate/generate.hpp"
#include "differential/prover.hpp"
#include "differential/trial.hpp"
#include "differential/twins.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace pagoda::differential {
namespace {

constexpr size_t most_spec_bytes = size_t{8} << 20;
constexpr size_t most_seeds_listed = 8;
// One spec in so many that go through generated code has the real compiler, with its optimisations.
constexpr size_t real_compiler_every = 40;

// The stages that it takes to show a disagreement again.
std::set<std::string> stages_for(const std::string& signature, const std::set<std::string>& all) {
  const auto mentions = [&](const char* word) { return signature.find(word) != std::string::npos; };
  if (mentions("earlier stage") || mentions("verify")) return all;
  if (mentions("shortcuts") || mentions("search of the graph")) return {"search", "shortcuts", "verify"};
  if (mentions("native") || mentions("generated code")) return {"search", "native"};
  if (signature.starts_with("search")) return {"search"};
  return signature.starts_with("smt proved") ? std::set<std::string>{"smt"} : all;
}

class Run {
 public:
  explicit Run(const Plan& plan) : plan_(plan), deadline_(Deadline::after(plan.seconds)) {
    if (is_runnable("tcc")) quick_compiler_ = std::filesystem::absolute(plan.folder + "/quick_cc").string();
  }

  bool run() {
    for (const std::string& file : check::spec_files(plan_.given))
      attempt(file, read_file(file, most_spec_bytes), file, options_for(plan_.seed, true));
    if (!plan_.mutated.empty()) mutate();
    if (plan_.given.empty() && plan_.mutated.empty()) generate();
    print_tally();
    return origins_.empty() && tally_.contains("specs");
  }

 private:
  template <typename Visit>
  void for_each_seed(const Visit& visit) const {
    for (uint64_t seed = plan_.seed; seed < plan_.seed + plan_.count && !deadline_.expired(); ++seed) {
      if (seed % plan_.parts == plan_.part - 1) visit(seed);
    }
  }

  void generate() {
    const std::regex wanted(plan_.pattern);
    const Generator generator(plan_.folder + "/grammar");
    const std::vector<std::string> families = plan_.families.empty() ? generator.families() : plan_.families;
    for_each_seed([&](uint64_t seed) {
      Random random(~seed);
      const std::string& family = random.among(families);
      const bool is_of_family = random.one_in(plan_.family_every) || !plan_.families.empty();
      const double before = cpu_seconds_used();
      const std::string text =
          is_of_family ? generator.from_family(family, seed) : generator.from_language(seed);
      tally_["CPU us in generating"] += static_cast<size_t>(1e6 * (cpu_seconds_used() - before));
      if (!std::regex_search(text, wanted)) return;
      ++tally_[is_of_family ? "drafts from a family" : "drafts from the whole language"];
      attempt(fmt::format("--seed {}{}", seed, is_of_family ? " --family " + family : ""), text, "spec.pgd",
              options_for(seed, is_of_family));
    });
  }

  void mutate() {
    const std::vector<std::string> files = check::spec_files(plan_.mutated);
    for_each_seed([&](uint64_t seed) {
      const std::string& file = files[seed % files.size()];
      const naive::Program original(read_file(file, most_spec_bytes), file);
      // A spec's edits come in one shuffled order, so no two seeds give the same mutant.
      std::vector<Edit> edits = mutations(original);
      Random random(0);
      for (size_t left = edits.size(); left > 1; --left)
        std::swap(edits[left - 1], edits[random.below(left)]);
      if (seed / files.size() >= edits.size()) return;
      const Edit& edit = edits[seed / files.size()];
      const Span place{original.own()[0]->span.source, edit.begin, edit.end};
      attempt(fmt::format("--seed {} ({} with {})", seed, place.location(), edit.replacement),
              edit.applied_to(original.text()), file, options_for(seed, true));
    });
  }

  TrialOptions options_for(uint64_t seed, bool is_for_proof) const {
    TrialOptions options{{plan_.stages.begin(), plan_.stages.end()},
                         plan_.search_seconds,
                         plan_.proof_seconds,
                         seed,
                         !plan_.mutated.empty()};
    // Each has its own draw, so that a change of one share leaves the others alone.
    Random random(seed * 3 + 1);
    const auto is_drawn = [&](size_t every) { return Random(random.next()).one_in(every); };
    if (!is_drawn(real_compiler_every)) options.compiler = quick_compiler_;
    if (!plan_.stages.empty()) return options;
    const bool is_given = !plan_.given.empty();
    options.stages = {"search"};
    if (is_drawn(plan_.native_every) || is_given) options.stages.insert({"native", "shortcuts"});
    if (is_drawn(plan_.rewrite_every) || is_given) options.stages.insert("rewrite");
    if (is_drawn(plan_.smt_every) || is_for_proof) options.stages.insert("smt");
    if ((is_drawn(4) || is_for_proof) && options.stages.contains("smt")) options.stages.insert("verify");
    if (is_drawn(plan_.check_every)) options.stages.insert({"check", "verify"});
    return options;
  }

  Report try_text(const std::string& text, const std::string& path, const TrialOptions& options) const {
    return run_trial(text, twins_.provide(text, path), options);
  }

  void attempt(const std::string& origin, const std::string& text, const std::string& path,
               TrialOptions options) {
    if (plan_.print) fmt::print("# {}\n{}\n", origin, text);
    Report report = try_text(text, path, options);
    for (const auto& [what, count] : report.tally) {
      tally_[what] += count;
      if (plan_.print) fmt::print("# {} {}\n", count, what);
    }
    const bool may_be_compiler =
        std::any_of(report.disagreements.begin(), report.disagreements.end(), [](const auto& each) {
          return !each.first.starts_with("search") && !each.first.starts_with("rewritten") &&
                 !each.first.starts_with("smt");
        });
    if (may_be_compiler && !options.compiler.empty() && options.stages.contains("native")) {
      // A fault of the quick compiler is not one of pagoda's.
      TrialOptions careful = options;
      careful.compiler.clear();
      report = try_text(text, path, careful);
      if (report.disagreements.empty()) ++tally_["disagreements that cc does not repeat"];
    }
    if (report.disagreements.empty()) return;
    // One fault shows in each stage that meets it. The rarest signature says the most.
    const auto seen = [&](const auto& each) {
      const auto known = origins_.find(each.first);
      return std::pair(known == origins_.end() ? 0 : known->second.size(), !each.first.starts_with("s"));
    };
    const auto& [signature, detail] =
        *std::min_element(report.disagreements.begin(), report.disagreements.end(),
                          [&](const auto& a, const auto& b) { return seen(a) < seen(b); });
    for (const auto& each : report.disagreements) origins_[each.first].push_back(origin);
    ++tally_["specs with a disagreement"];
    if (origins_[signature].size() > plan_.examples) return;
    options.stages = stages_for(signature, options.stages);
    show(origin, signature, detail, text, path, options);
  }

  void show(const std::string& origin, const std::string& signature, std::string detail,
            const std::string& text, const std::string& path, const TrialOptions& options) {
    fmt::print("# {}\n# {}\n", origin, signature);
    std::fflush(stdout);
    const double before = cpu_seconds_used();
    const auto still_fails = [&](const std::string& smaller) {
      if (cpu_seconds_used() >= before + plan_.shrinking_seconds) return false;
      const Report report = try_text(smaller, path, options);
      const auto found = report.disagreements.find(signature);
      if (found != report.disagreements.end()) detail = found->second;
      return found != report.disagreements.end();
    };
    const std::string smallest = plan_.shrinking_seconds > 0 ? shrink(text, path, still_fails) : text;
    fmt::print("{}# {}\n\n", smallest, detail);
    std::fflush(stdout);
    tally_["CPU us in shrinking"] += static_cast<size_t>(1e6 * (cpu_seconds_used() - before));
  }

  void print_tally() {
    for (const char* event : {"fired", "refused"}) {
      for (const std::string_view rule : rule_variants())
        tally_.try_emplace(fmt::format("rule {} {}", rule, event));
    }
    for (const auto& [what, count] : tally_) {
      const bool is_time = what.starts_with("CPU us");
      fmt::print("{:>8}  {}\n", is_time ? count / 1000 : count, is_time ? "CPU ms" + what.substr(6) : what);
    }
    fmt::print("{:>8.0f}  CPU seconds\n{:>8}  signatures of disagreement\n", cpu_seconds_used(),
               origins_.size());
    for (const auto& [signature, origins] : origins_) {
      std::string some;
      for (size_t place = 0; place < std::min(origins.size(), most_seeds_listed); ++place)
        some += (place == 0 ? "" : ", ") + origins[place];
      fmt::print("{:>8}  {}: {}\n", origins.size(), signature, some);
    }
  }

  const Plan& plan_;
  Deadline deadline_;
  Twins twins_;
  std::string quick_compiler_;
  std::map<std::string, size_t> tally_;
  std::map<std::string, std::vector<std::string>> origins_;  // by signature
};

}  // namespace

bool carry_out(const Plan& plan) { return Run(plan).run(); }

}  // namespace pagoda::differential
