#include "differential/trial.hpp"

#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "certificate/certificate.hpp"
#include "check/check.hpp"
#include "differential/budget.hpp"
#include "differential/prover.hpp"
#include "differential/referee.hpp"
#include "evidence/dependence.hpp"
#include "model/inspect.hpp"
#include "native/explore.hpp"
#include "search/commands.hpp"
#include "smt/linked_z3.hpp"
#include "support/process.hpp"

namespace pagoda::differential {
namespace {

using evidence::Finding;
using evidence::Question;
using model::Verdict;

// Limits on the clock are only for what has hung.
constexpr double patience_seconds = 120;

search::Options interpreted_search() {
  search::Options options;
  options.interpret = true;
  options.digests = true;
  options.memory_bytes = size_t{256} << 20;
  return options;
}

// An engine that cannot go on, or that meets a sum which diverges, has found nothing.
template <class Work>
Finding within(double cpu_seconds, const Work& work) {
  try {
    return work(CpuBudget(cpu_seconds).deadline());
  } catch (const Unsupported&) {
    return {};
  } catch (const InputError&) {
    return {};
  }
}

class Trial {
 public:
  Trial(const model::SpecPtr& spec, const TrialOptions& options)
      : spec_(spec), options_(options), random_(options.seed), referee_(spec, log_) {}

  std::string run() {
    if (options_.is_mutant) {
      try_first_false_claim();
      return std::move(log_.text);
    }
    for (const model::Claim& claim : spec_->claims) {
      log_.count("claims");
      if (is_false(claim)) log_.count("claims that the oracle shows false");
    }
    charge("the oracle");
    if (wants("search")) decide_all("search", &Trial::by_search);
    if (wants("smt")) decide_all("smt", &Trial::by_rules);
    if (wants("check")) check_as_a_user_would();
    if (wants("native")) compare_generated_code();
    charge("native");
    return std::move(log_.text);
  }

 private:
  bool wants(const std::string& stage) const { return options_.stages.contains(stage); }
  bool is_false(const model::Claim& claim) { return referee_.truth_of(spec_, claim) == Truth::no; }

  void charge(const std::string& stage) {
    const double before = std::exchange(charged_seconds_, cpu_seconds_used());
    log_.count("CPU ms in " + stage, static_cast<size_t>(std::lround(1000 * (charged_seconds_ - before))));
  }

  Finding by_search(const Question& question) {
    Finding finding =
        within(options_.cpu_seconds, [&](const Deadline& end) { return searcher_.decide(question, end); });
    if (!evidence::is_decided(finding) && is_false(question.claim)) {
      const Finding hunted = within(options_.cpu_seconds / 10,
                                    [&](const Deadline& end) { return searcher_.hunt(question, end); });
      if (evidence::is_decided(hunted)) finding = hunted;
    }
    if (finding.verdict == Verdict::refuted && finding.trace) refuting_[question.claim.name] = *finding.trace;
    return finding;
  }

  Finding proof_of(const Question& question) {
    return within(options_.cpu_seconds, [&](const Deadline& end) {
      return RuleTrier(question, options_.cpu_seconds, end, random_, log_)
          .prove(is_false(question.claim) || refuting_.contains(question.claim.name));
    });
  }

  Finding by_rules(const Question& question) {
    Finding finding = proof_of(question);
    if (evidence::is_decided(finding) && random_.below(3) > 0) return finding;
    const auto known = refuting_.find(question.claim.name);
    const std::optional<evidence::Trace> witness =
        known != refuting_.end() ? known->second : random_play(referee_.universe(), random_);
    if (!witness) return finding;
    Finding opposite = within(options_.cpu_seconds / 2, [&](const Deadline& end) {
      return RuleTrier(question, options_.cpu_seconds / 2, end, random_, log_)
          .refute(*witness, finding.verdict == Verdict::proved);
    });
    if (opposite.verdict != Verdict::refuted) return finding;
    if (finding.verdict == Verdict::proved)
      log_.disagree("the rules prove a claim and its opposite", question.claim.name);
    return opposite;
  }

  // Each claim in turn, with those proved before it as lemmas. `well_formed` gets a second chance with them.
  void decide_all(const std::string& stage, Finding (Trial::*engine)(const Question&)) {
    evidence::SpecResult result;
    result.spec = spec_;
    std::vector<evidence::Fact> facts;
    for (const model::Claim& claim : spec_->claims) {
      const Question question{spec_, claim, {}, facts};
      evidence::ClaimResult& each = result.claims.emplace_back();
      each.claim = result.claims.size() - 1;
      each.start = start_of(claim);
      if (each.start || each.claim == 0) each.finding = (this->*engine)(question);
      if (result.claims[0].finding.verdict == Verdict::refuted) break;
      if (each.claim > 0 && each.finding.verdict == Verdict::proved) facts.push_back({each.claim});
    }
    Finding& well_formed = result.claims[0].finding;
    facts.erase(
        std::find_if(facts.begin(), facts.end(),
                     [&](const auto& fact) { return !model::is_safety(spec_->claims[fact.claim].form); }),
        facts.end());
    if (stage == "smt" && well_formed.verdict == Verdict::unknown && !facts.empty())
      well_formed = proof_of({spec_, spec_->claims[0], {}, facts});
    const bool is_well_formed = well_formed.verdict == Verdict::proved;
    for (evidence::ClaimResult& each : result.claims) {
      const model::Claim& claim = spec_->claims[each.claim];
      const bool stands = is_well_formed || !evidence::needs_well_formed(claim, each.finding);
      referee_.examine(stage, spec_, claim, each.finding, stands);
      count_tactics(each.finding);
      if (!stands || (each.finding.verdict == Verdict::proved && !each.start))
        each.fault_free = std::exchange(each.finding, {});
    }
    while (result.claims.size() < spec_->claims.size()) {
      result.claims.emplace_back();
      result.claims.back().claim = result.claims.size() - 1;
    }
    charge(stage);
    if (wants("verify")) verify(stage, result);
  }

  std::optional<evidence::Trace> start_of(const model::Claim& claim) {
    const auto [entry, fresh] = starts_.try_emplace(claim.restriction || claim.from ? claim.name : "");
    if (fresh) {
      const Finding found = within(options_.cpu_seconds / 2, [&](const Deadline& end) {
        return searcher_.find_start({spec_, claim}, end);
      });
      if (found.verdict == Verdict::proved) entry->second = found.trace;
    }
    return entry->second;
  }

  void count_tactics(const Finding& finding) {
    if (!finding.derivation) return;
    std::set<std::string> seen;
    std::vector<const evidence::Proof*> left;
    for (const evidence::Obligation& each : finding.derivation->obligations) left.push_back(&each.proof);
    while (!left.empty()) {
      const evidence::Proof& proof = *left.back();
      left.pop_back();
      if (seen.insert(proof.tactic).second) log_.count("tactic " + proof.tactic);
      for (const evidence::Proof& part : proof.subproofs) left.push_back(&part);
    }
  }

  // Both engines at once, with discovery and unrolling.
  void check_as_a_user_would() {
    check::Options options;
    options.timeout = 5 * options_.cpu_seconds;
    options.search = interpreted_search();
    const evidence::SpecResult result = check::check_spec(spec_, options);
    log_.count("specs checked as a user would");
    for (const std::string& fault : result.internal_faults) log_.disagree("check is at fault", fault);
    for (const evidence::ClaimResult& each : result.claims)
      referee_.examine("check", result.spec, result.spec->claims[each.claim], each.finding, true);
    charge("check");
    if (wants("verify") && result.errors.empty() && result.internal_faults.empty()) verify("check", result);
  }

  void verify(const std::string& stage, const evidence::SpecResult& result) {
    certificate::VerifyOptions options;
    options.search = interpreted_search();
    options.timeout = patience_seconds / 10;
    const evidence::SpecResult verified = certificate::verify(spec_, {}, certificate::write(result), options);
    for (const std::string& fault : verified.internal_faults) log_.disagree("verify is at fault", fault);
    for (const std::string& problem : verified.certificate_problems)
      log_.disagree("verify rejects " + stage, problem);
    for (const evidence::ClaimResult& found : result.claims) {
      if (found.discovered || found.finding.verdict == Verdict::unknown) continue;
      const bool confirmed =
          std::any_of(verified.claims.begin(), verified.claims.end(), [&](const auto& each) {
            return each.claim == found.claim && each.finding.verdict == found.finding.verdict;
          });
      log_.count((confirmed ? "verify confirmed " : "verify left open ") + stage);
    }
    charge("verify");
  }

  void compare_generated_code() {
    constexpr uint64_t depth = 12;
    const std::vector<evidence::Exploration> explored =
        search::explore(spec_, {}, depth, interpreted_search(), CpuBudget(options_.cpu_seconds).deadline());
    if (explored.empty() || explored.back().hit_limit || spec_->search_depth) return;
    const evidence::Exploration& expected = explored.back();
    try {
      const model::InstancePtr instance = model::instantiate(spec_, expected.parameters);
      const native::Survey survey =
          native::explore({{instance}, {}, depth}, {}, Deadline::after(patience_seconds));
      if (survey.end == native::Survey::End::deadline || survey.end == native::Survey::End::memory) return;
      log_.count("generated code compared");
      if (survey.fault.has_value() != expected.fault.has_value()) {
        log_.disagree("generated code differs",
                      survey.fault ? "only it faults" : "only the interpreter faults");
      } else if (!survey.fault &&
                 (survey.states != expected.states || survey.complete() != expected.complete)) {
        log_.disagree("generated code differs",
                      fmt::format("{} states, complete {}; the interpreter has {}, {}", survey.states,
                                  survey.complete(), expected.states, expected.complete));
      }
    } catch (const Unsupported&) {
      log_.count("generated code declined");
    } catch (const model::Fault&) {
      log_.count("generated code declined");
    }
  }

  // The claims before the first false one may well be true, so they are lent to it as lemmas unproved.
  // Only if that gives a proof are they proved in their turn.
  Finding proof_on_credit(size_t index) {
    Question question{spec_, spec_->claims[index]};
    for (size_t earlier = 1; earlier < index; ++earlier) {
      if (spec_->claims[earlier].expected != Verdict::refuted) question.facts.push_back({earlier});
    }
    Finding finding = proof_of(question);
    for (const size_t lemma : evidence::lemmas_of(*spec_, finding)) {
      if (proof_on_credit(lemma).verdict == Verdict::proved) continue;
      log_.count("mutants proved only from an unproved lemma");
      return {};
    }
    return finding;
  }

  void try_first_false_claim() {
    for (size_t index = 0; index < spec_->claims.size(); ++index) {
      const model::Claim& claim = spec_->claims[index];
      if (claim.expected == Verdict::refuted || !is_false(claim)) continue;
      charge("the oracle");
      log_.count("mutants with a false claim");
      if (index == 0) log_.count("mutants whose rules fault");
      if (wants("search")) referee_.examine("search", spec_, claim, by_search({spec_, claim}), true);
      charge("search");
      if (wants("smt")) referee_.examine("smt", spec_, claim, proof_on_credit(index), true);
      return charge("smt");
    }
    charge("the oracle");
  }

  model::SpecPtr spec_;
  const TrialOptions& options_;
  Random random_;
  Log log_;
  double charged_seconds_ = 0;
  Referee referee_;
  search::Searcher searcher_{interpreted_search()};
  std::map<std::string, std::optional<evidence::Trace>> starts_;
  std::map<std::string, evidence::Trace> refuting_;  // what search found
};

}  // namespace

Report run_trial(const model::SpecPtr& spec, const TrialOptions& options) {
  smt::prepare_linked_z3();
  ProcessLimits limits;
  limits.deadline = Deadline::after(10 * patience_seconds);
  limits.cpu_seconds = 20 + 100 * options.cpu_seconds;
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
    if (line.starts_with('+')) report.tally[line.substr(line.find(' ') + 1)] += std::stoul(line);
    if (line.starts_with('!')) report.disagreements.push_back(line.substr(1));
  }
  return report;
}

}  // namespace pagoda::differential
