#include "differential/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "certificate/certificate.hpp"
#include "check/check.hpp"
#include "differential/oracle.hpp"
#include "model/describe.hpp"
#include "native/explore.hpp"
#include "replay/replay.hpp"
#include "search/commands.hpp"
#include "support/process.hpp"

namespace pagoda::differential {
namespace {

using model::Verdict;

constexpr Effort beyond_windows{3, 250, 16};
constexpr Effort one_instance{3, 1500, 1};

class Trial {
 public:
  Trial(const model::SpecPtr& spec, const TrialOptions& options)
      : spec_(spec), options_(options), universe_(explore_universe(spec, beyond_windows)) {}

  // Lines that start with `+`, to be counted, or `!`, for a disagreement.
  std::string run() {
    if (options_.only_false_claims && !choose_false_claims()) return "";
    if (wants("search")) check("search", check::Engine::search);
    if (wants("smt") || wants("discover")) check("smt", check::Engine::smt);
    if (wants("native")) compare_generated_code();
    return std::move(log_);
  }

 private:
  bool wants(const std::string& stage) const { return options_.stages.contains(stage); }
  void count(const std::string& what) { log_ += "+" + what + "\n"; }
  void disagree(const std::string& kind, std::string detail) {
    std::replace(detail.begin(), detail.end(), '\n', ' ');
    log_ += fmt::format("!{}: {}\n", kind, detail);
  }

  // The first claim that was meant to be proved and is now false; those after it may lean on it.
  bool choose_false_claims() {
    for (const model::Claim& claim : spec_->claims) {
      if (claim.expected == Verdict::refuted || judge(spec_, claim, universe_) != Truth::no) continue;
      chosen_ = {claim.name};
      count("mutants with a false claim");
      return true;
    }
    return false;
  }

  void check(const std::string& stage, check::Engine engine) {
    check::Options options;
    options.engine = engine;
    options.timeout = stage == "search" ? options_.timeout / 10 : options_.timeout;
    options.discover = wants("discover");
    options.claims = chosen_;
    options.search.interpret = !wants("native");
    options.search.digests = wants("verify");
    options.search.memory_bytes = size_t{256} << 20;
    const evidence::SpecResult result = check::check_spec(spec_, options);
    for (const std::string& fault : result.internal_faults) disagree(stage + " is at fault", fault);
    for (const evidence::ClaimResult& each : result.claims) examine(stage, result.spec, each);
    if (wants("verify") && result.errors.empty() && result.internal_faults.empty()) verify(stage, result);
  }

  void count_tactics(const evidence::Proof& proof, std::set<std::string>& seen) {
    if (seen.insert(proof.tactic).second) count("tactic " + proof.tactic);
    for (const evidence::Proof& part : proof.subproofs) count_tactics(part, seen);
  }

  void examine(const std::string& stage, const model::SpecPtr& spec, const evidence::ClaimResult& result) {
    const model::Claim& claim = spec->claims[result.claim];
    const evidence::Finding& finding = result.finding;
    const std::string verdict = fmt::format("{} {}", stage, model::name_of(finding.verdict));
    count(verdict);
    if (finding.derivation) {
      count("rule " + finding.derivation->use.rule);
      std::set<std::string> seen;
      for (const evidence::Obligation& obligation : finding.derivation->obligations)
        count_tactics(obligation.proof, seen);
    }
    const std::string objection =
        finding.verdict == Verdict::proved    ? object_to_proof(spec, claim)
        : finding.verdict == Verdict::refuted ? object_to_refutation(spec, claim, finding)
        : finding.verdict == Verdict::checked ? object_to_check(spec, claim, finding)
                                              : "";
    if (!objection.empty())
      disagree(verdict + " wrongly", fmt::format("{}: {} ({})", claim.name, objection, finding.reason));
  }

  std::string object_to_proof(const model::SpecPtr& spec, const model::Claim& claim) const {
    const bool by_plays = claim.form == model::Form::line || claim.form == model::Form::reachable;
    for (const World& world : universe_.worlds) {
      const std::string instance = model::describe_parameters(*spec, world.parameters);
      if (world.faults && !by_plays && in_scope(spec, claim, world))
        return "the rules fault in the instance " + instance;
      if (judge(spec, claim, world) == Truth::no) return "it is false in the instance " + instance;
    }
    return "";
  }

  std::string object_to_refutation(const model::SpecPtr& spec, const model::Claim& claim,
                                   const evidence::Finding& finding) {
    if (judge(spec, claim, universe_) == Truth::yes) return "it is true";
    if (!finding.trace) return "";
    const evidence::Question question{spec, claim};
    const evidence::Trace& trace = *finding.trace;
    const replay::Judgement play = replay::check_play(question, trace, Deadline::after(2));
    if (!play.accepted && !trace.steps.empty()) return "its trace does not replay: " + play.explanation;
    count("traces replayed");
    const std::optional<World> world = explore_world(spec_, trace.parameters, one_instance);
    return !world || judge(spec, claim, *world) == Truth::yes ? "it is true in the trace's instance" : "";
  }

  std::string object_to_check(const model::SpecPtr& spec, const model::Claim& claim,
                              const evidence::Finding& finding) const {
    for (const World& world : universe_.worlds) {
      const bool covered =
          std::any_of(finding.searched.begin(), finding.searched.end(), [&](const auto& each) {
            return each.complete && !each.depth && each.parameters == world.parameters;
          });
      if (covered && judge(spec, claim, world) == Truth::no) {
        return "it is false in the instance " + model::describe_parameters(*spec, world.parameters);
      }
    }
    return "";
  }

  void verify(const std::string& stage, const evidence::SpecResult& result) {
    certificate::VerifyOptions options;
    options.search.interpret = true;
    options.timeout = 10 * options_.timeout;
    options.claims = chosen_;
    const evidence::SpecResult verified = certificate::verify(spec_, {}, certificate::write(result), options);
    for (const std::string& fault : verified.internal_faults) disagree("verify is at fault", fault);
    for (const evidence::ClaimResult& found : result.claims) {
      const Verdict verdict = found.finding.verdict;
      if (found.discovered || (verdict != Verdict::proved && verdict != Verdict::refuted)) continue;
      const bool confirmed = std::any_of(
          verified.claims.begin(), verified.claims.end(),
          [&](const auto& each) { return each.claim == found.claim && each.finding.verdict == verdict; });
      count(confirmed ? "verify confirmed" : "verify left open");
      const std::string& name = spec_->claims[found.claim].name;
      for (const std::string& problem : verified.certificate_problems) {
        if (!confirmed && problem.find(name) != std::string::npos)
          disagree("verify rejects " + stage, problem);
      }
    }
  }

  void compare_generated_code() {
    search::Options interpreted;
    interpreted.interpret = true;
    constexpr uint64_t depth = 12;
    const Deadline deadline = Deadline::after(10 * options_.timeout);
    const std::vector<evidence::Exploration> explored =
        search::explore(spec_, {}, depth, interpreted, deadline.within(options_.timeout));
    if (explored.empty() || explored.back().hit_limit || spec_->search_depth) return;
    const evidence::Exploration& expected = explored.back();
    try {
      const model::InstancePtr instance = model::instantiate(spec_, expected.parameters);
      const native::Survey survey = native::explore({{instance}, {}, depth}, {}, deadline);
      if (survey.end == native::Survey::End::deadline || survey.end == native::Survey::End::memory) return;
      count("generated code compared");
      if (survey.fault.has_value() != expected.fault.has_value()) {
        disagree("generated code differs", survey.fault ? "only it faults" : "only the interpreter faults");
      } else if (!survey.fault &&
                 (survey.states != expected.states || survey.complete() != expected.complete)) {
        disagree("generated code differs",
                 fmt::format("{} states, complete {}; the interpreter has {}, {}", survey.states,
                             survey.complete(), expected.states, expected.complete));
      }
    } catch (const Unsupported&) {
      count("generated code declined");
    } catch (const model::Fault&) {
      count("generated code declined");
    }
  }

  model::SpecPtr spec_;
  const TrialOptions& options_;
  Universe universe_;
  std::vector<std::string> chosen_;
  std::string log_;
};

}  // namespace

Report run_trial(const model::SpecPtr& spec, const TrialOptions& options) {
  ProcessLimits limits;
  limits.deadline = Deadline::after(60 + 60 * options.timeout);
  const ProcessResult child = run_forked(
      [&]() -> std::string {
        try {
          return Trial(spec, options).run();
        } catch (const std::exception& error) {
          return fmt::format("!an exception escaped: {}\n", error.what());
        }
      },
      limits);
  Report report;
  if (!child.succeeded())
    report.disagreements.push_back(fmt::format("{}: {}", child.describe_end(), child.output));
  std::istringstream lines(child.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('+')) ++report.tally[line.substr(1)];
    if (line.starts_with('!')) report.disagreements.push_back(line.substr(1));
  }
  return report;
}

}  // namespace pagoda::differential
