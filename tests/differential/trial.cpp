#include "differential/trial.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "certificate/certificate.hpp"
#include "check/check.hpp"
#include "differential/budget.hpp"
#include "differential/generate/rewrites.hpp"
#include "differential/prover.hpp"
#include "differential/questions.hpp"
#include "differential/referee.hpp"
#include "differential/tuning.hpp"
#include "elaborate/load.hpp"
#include "evidence/dependence.hpp"
#include "forked.hpp"
#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "native/explore.hpp"
#include "search/commands.hpp"
#include "search/shortcuts/shortcut.hpp"
#include "search/whole_scope.hpp"
#include "support/process.hpp"

namespace pagoda::differential {
namespace {

using evidence::Finding;
using evidence::Question;
using model::Verdict;

// Limits on the clock are only for what has hung.
constexpr double patience_seconds = 120;
// Compiling takes longer than a small search.
constexpr double compiling_seconds = 0.5;

// A message without its names and numbers.
std::string gist_of(const std::string& message) {
  std::string gist;
  bool is_quoted = false;
  for (const char letter : message.substr(0, message.find_first_of(":\n"))) {
    is_quoted = is_quoted != (letter == '`');
    if (!is_quoted && (letter < '0' || letter > '9')) gist += letter == '`' ? '_' : letter;
  }
  return gist.substr(0, 70);
}

// An engine that cannot go on, or that meets a sum which diverges, has found nothing.
template <class Work>
auto within(double cpu_seconds, const Work& work) -> decltype(work(Deadline())) {
  try {
    const CpuBudget budget(cpu_seconds);
    const Enforced enforced(budget.deadline());  // as `check` has it, for code that is handed no deadline
    return work(budget.deadline());
  } catch (const Unsupported&) {
    return {};
  } catch (const InputError&) {
    return {};
  }
}

class Trial {
 public:
  // `label` goes before the name of each stage.
  Trial(const model::SpecPtr& spec, const TrialOptions& options, Log& log, std::string label = "")
      : spec_(spec),
        options_(options),
        label_(std::move(label)),
        random_(options.seed),
        log_(log),
        referee_(spec, log) {}

  void run() {
    if (options_.is_mutant) return try_first_false_claim();
    for (const model::Claim& claim : spec_->claims) {
      const naive::Judgement found = referee_.judgement_of(claim.name);
      log_.count("claims");
      log_.count(found.truth == Truth::unknown
                     ? "oracle cannot tell"
                     : (found.truth == Truth::yes ? "oracle true" : "oracle false"));
      if (found.truth == Truth::unknown) log_.count("oracle cannot tell: " + found.cause);
      if (found.truth == Truth::no && !found.cause.empty()) log_.count("oracle false by a fault");
    }
    charge("the oracle");
    if (wants("search")) search_and_count();
    if (wants("native")) compare_generated_code();
    if (wants("shortcuts")) decide_all("shortcuts", &Trial::by_shortcuts);
    if (wants("smt")) decide_all("smt", &Trial::by_rules);
    if (wants("rewrite")) compare_a_rewrite();
    if (wants("check")) check_as_a_user_would();
  }

 private:
  using Verdicts = std::map<std::string, Verdict>;

  bool wants(const std::string& stage) const { return options_.stages.contains(stage); }
  bool is_false(const model::Claim& claim) { return referee_.judgement_of(claim.name).truth == Truth::no; }

  void charge(const std::string& stage) {
    if (!label_.empty()) return;
    const double before = std::exchange(charged_seconds_, cpu_seconds_used());
    log_.count("CPU us in " + stage, static_cast<size_t>(std::lround(1e6 * (charged_seconds_ - before))));
  }

  // What a search says in time does not depend on how it is made.
  Finding searched(search::Searcher& searcher, const Question& question, double seconds, Verdicts& verdicts) {
    return within(seconds, [&](const Deadline& end) {
      Finding finding = searcher.decide(question, end);
      if (evidence::is_decided(finding) || !end.expired()) verdicts[question.claim.name] = finding.verdict;
      return finding;
    });
  }

  Finding by_search(const Question& question) {
    Finding finding = searched(searcher_, question, options_.search_seconds, interpreted_);
    if (!evidence::is_decided(finding)) {
      const Finding whole = within(options_.search_seconds / 2, [&](const Deadline& end) {
        return search::search_whole_scope(searcher_, question, end);
      });
      if (evidence::is_decided(whole)) finding = whole;
    }
    if (!evidence::is_decided(finding) && is_false(question.claim)) {
      const Finding hunted = within(options_.search_seconds / 4,
                                    [&](const Deadline& end) { return searcher_.hunt(question, end); });
      if (evidence::is_decided(hunted)) finding = hunted;
    }
    if (finding.verdict == Verdict::refuted && finding.trace) refuting_[question.claim.name] = *finding.trace;
    return finding;
  }

  // Only claims that the interpreter has got through, since others would be compiled again and again.
  Finding by_generated_code(const Question& question) {
    if (!interpreted_.contains(question.claim.name)) return {};
    return searched(*compiling_, question, compiling_seconds, compiled_);
  }

  // Each that decides the claim must agree with the search of the graph, and so with the others.
  Finding by_shortcuts(const Question& question) {
    const Finding plain = by_search(question);
    Finding kept = question.claim.form == model::Form::well_formed ? plain : Finding();
    search::Searcher searcher(compiled_search(random_, log_));
    for (const search::Shortcut& shortcut : search::shortcuts()) {
      if (!search::may_take(shortcut, question, searcher.options())) continue;
      const Finding found = within(compiling_seconds, [&](const Deadline& end) {
        return search::search_whole_scope(searcher, question, end, &shortcut);
      });
      if (!evidence::is_decided(found)) continue;
      log_.count(fmt::format("{} by {}", model::name_of(found.verdict), shortcut.name));
      if (evidence::is_decided(plain) && plain.verdict != found.verdict)
        log_.disagree(fmt::format("{} differs from the search of the graph", shortcut.name),
                      question.claim.name);
      if (!evidence::is_decided(kept) || random_.one_in(2)) kept = found;
    }
    return kept;
  }

  Finding proof_of(const Question& question) {
    return within(options_.proof_seconds, [&](const Deadline& end) {
      return RuleTrier(question, options_.proof_seconds, end, random_, log_)
          .prove(is_false(question.claim) || refuting_.contains(question.claim.name));
    });
  }

  // Discovery would offer the distance from the goal as a measure. No measure may prove what is false.
  void try_to_approach(const Question& question) {
    const model::Claim& claim = question.claim;
    if (claim.form != model::Form::reachable || claim.subject->op != model::Op::equal || !is_false(claim))
      return;
    const std::vector<model::ExprPtr>& sides = claim.subject->operands;
    const size_t place = evidence::claim_named(*spec_, claim.name).value_or(0);
    model::SpecPtr hinted;
    try {
      hinted = elaborate::with_hints(
          spec_, place, fmt::format("by abs(({}) - ({}))", sides[0]->span.text(), sides[1]->span.text()));
    } catch (const InputError&) {
      return;
    }
    const Finding finding = proof_of({hinted, hinted->claims[place]});
    if (finding.verdict == Verdict::proved)
      referee_.examine(label_ + "smt", hinted, claim, finding, !evidence::needs_well_formed(claim, finding));
  }

  Finding by_rules(const Question& question) {
    try_to_approach(question);
    Finding finding = proof_of(question);
    if (evidence::is_decided(finding) && random_.below(3) > 0) return finding;
    const auto known = refuting_.find(question.claim.name);
    const std::optional<evidence::Trace> witness =
        known != refuting_.end() ? known->second : random_play(spec_, random_);
    if (!witness) return finding;
    Finding opposite = within(options_.proof_seconds / 2, [&](const Deadline& end) {
      return RuleTrier(question, options_.proof_seconds / 2, end, random_, log_)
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
      // These two need only their own plays to be free of faults.
      const bool by_plays = claim.form == model::Form::line || claim.form == model::Form::reachable;
      if (result.claims[0].finding.verdict == Verdict::refuted && !by_plays) continue;
      each.start = start_of(claim);
      if (each.start || each.claim == 0) each.finding = (this->*engine)(question);
      if (each.claim > 0 && each.finding.verdict == Verdict::proved) facts.push_back({each.claim});
    }
    Finding& well_formed = result.claims[0].finding;
    facts.erase(
        std::find_if(facts.begin(), facts.end(),
                     [&](const auto& fact) { return !model::is_safety(spec_->claims[fact.claim].form); }),
        facts.end());
    if (stage == "smt" && well_formed.verdict == Verdict::unknown && !facts.empty())
      well_formed = proof_of({spec_, spec_->claims[0], {}, facts});
    const Verdict of_rules = well_formed.verdict;
    for (evidence::ClaimResult& each : result.claims) {
      const model::Claim& claim = spec_->claims[each.claim];
      const bool stands = of_rules == Verdict::proved || !evidence::needs_well_formed(claim, each.finding);
      referee_.examine(label_ + stage, spec_, claim, each.finding, stands);
      count_tactics(each.finding);
      if (each.claim > 0 && of_rules == Verdict::refuted) {
        each.finding = {};
      } else if (!stands || (each.finding.verdict == Verdict::proved && !each.start)) {
        each.fault_free = std::exchange(each.finding, {});
      }
    }
    charge(stage);
    if (wants("verify") && stage != "native" && label_.empty()) verify(stage, result);
  }

  std::optional<evidence::Trace> start_of(const model::Claim& claim) {
    const auto [entry, fresh] = starts_.try_emplace(claim.restriction || claim.from ? claim.name : "");
    if (fresh) {
      const Finding found = within(options_.search_seconds / 2, [&](const Deadline& end) {
        return searcher_.find_start({spec_, claim}, end);
      });
      if (evidence::is_decided(found))
        referee_.examine_start(label_ + "search", claim, found.verdict == Verdict::proved);
      if (found.verdict == Verdict::proved) entry->second = found.trace;
    }
    return entry->second;
  }

  void search_and_count() {
    explored_ = within(options_.search_seconds, [&](const Deadline& end) {
      return search::explore(spec_, {}, std::nullopt, interpreted_search(), end);
    });
    for (const evidence::Exploration& each : explored_) referee_.examine_count(label_ + "search", each);
    decide_all("search", &Trial::by_search);
  }

  // `checked` is opposite to `refuted` only where both searches had the same windows.
  void compare(const std::string& change, const Verdicts& others, bool same_windows) {
    const auto own_rules = interpreted_.find("well_formed");
    const bool rules_fault = own_rules == interpreted_.end() || own_rules->second == Verdict::refuted;
    for (const model::Claim& claim : spec_->claims) {
      const auto own = interpreted_.find(claim.name);
      const auto other = others.find(claim.name);
      if (own == interpreted_.end() || other == others.end()) continue;
      if (rules_fault && claim.form != model::Form::well_formed) continue;
      const auto [better, worse] = std::minmax(own->second, other->second);
      // `for` and `from` may pin values outside the windows, or not, by how they are written.
      const bool is_alike = same_windows && !claim.restriction && !claim.from;
      const bool is_lost = better == Verdict::checked && is_alike;
      if (worse != Verdict::refuted || (better != Verdict::proved && !is_lost)) continue;
      log_.disagree(
          fmt::format("a verdict flips between {} and refuted with {}", model::name_of(better), change),
          fmt::format("{} was {}", claim.name, model::name_of(own->second)));
    }
  }

  void compare_a_rewrite() {
    for (const Rewrite& rewrite : rewrites(referee_.program(), random_)) {
      model::SpecPtr other;
      try {
        other = elaborate::load_text(rewrite.text, spec_->source->path);
      } catch (const InputError&) {
        continue;
      }
      log_.count("rewritten with " + rewrite.kind);
      log_.quote(rewrite.text);
      Trial second(other, options_, log_, "rewritten ");
      second.search_and_count();
      if (wants("smt") && random_.one_in(2)) second.decide_all("smt", &Trial::by_rules);
      compare(rewrite.kind, second.interpreted_, rewrite.keeps_windows);
      for (const model::Claim& claim : spec_->claims) {
        const Truth before = referee_.judgement_of(claim.name).truth;
        const Truth after = second.referee_.judgement_of(claim.name).truth;
        if (before != after && before != Truth::unknown && after != Truth::unknown)
          log_.disagree("the oracle flips with " + rewrite.kind, claim.name);
      }
      break;
    }
    charge("rewrite");
  }

  // The last instance is the largest.
  void compare_generated_code() {
    if (explored_.empty() || explored_.back().hit_limit) return;
    // A parameter whose domain faults has no value.
    if (explored_.back().parameters.size() < spec_->parameters.size()) return;
    const search::Options options = compiled_search(random_, log_);
    const bool compiles = spec_->search_depth || count_by_generated_code(explored_.back(), options);
    if (compiles) {
      compiling_ = std::make_unique<search::Searcher>(options);
      decide_all("native", &Trial::by_generated_code);
      compare("generated code", compiled_, true);
      if (spec_->players && random_.one_in(2)) compare_solutions(options);
    }
    charge("native");
  }

  bool count_by_generated_code(const evidence::Exploration& expected, const search::Options& options) {
    constexpr uint64_t most_states = 100'000;
    native::Options compiling;
    compiling.threads = options.threads;
    compiling.memory_bytes = options.memory_bytes;
    compiling.tuning = options.forced_code.value_or(native::Tuning());
    native::Survey survey;
    try {
      native::Request request{{model::instantiate(spec_, expected.parameters)}};
      if (!request.game.instance) return false;
      request.most_states = most_states;
      survey = native::explore(request, compiling, CpuBudget(compiling_seconds).deadline());
    } catch (const Unsupported& obstacle) {
      log_.count("native declined: " + gist_of(obstacle.what()));
      return false;
    } catch (const model::Fault&) {
      log_.count("native declined: the instance faults");
      return false;
    } catch (const InputError&) {
      log_.count("native declined: a sum diverges");
      return false;
    }
    log_.count("specs through generated code");
    if (survey.end != native::Survey::End::exhausted && !survey.fault) return true;
    evidence::Exploration found{expected.parameters, survey.states, {}, survey.complete(), false, "", {}};
    if (survey.fault) found.fault.emplace();
    referee_.examine_count("native", found);
    // With no window the interpreter takes more starts than generated code does.
    if (!survey.all_starts) return true;
    if (survey.fault.has_value() != expected.fault.has_value()) {
      log_.disagree("native differs on a fault",
                    survey.fault ? "only it faults" : "only the interpreter faults");
    } else if (!survey.fault &&
               (survey.states != expected.states || survey.complete() != expected.complete)) {
      log_.disagree("native differs on a count",
                    fmt::format("{} states, complete {}; the interpreter has {}, {}", survey.states,
                                survey.complete(), expected.states, expected.complete));
    }
    return true;
  }

  void compare_solutions(const search::Options& compiling) {
    const auto solve = [&](const search::Options& options, double seconds) {
      return within(seconds, [&](const Deadline& end) { return search::solve(spec_, {}, 0, options, end); });
    };
    const std::vector<evidence::Solution> expected = solve(interpreted_search(), options_.search_seconds);
    const std::vector<evidence::Solution> found = solve(compiling, compiling_seconds);
    for (size_t place = 0; place < std::min(expected.size(), found.size()); ++place) {
      const evidence::Solution& a = expected[place];
      const evidence::Solution& b = found[place];
      if (a.exploration.hit_limit || b.exploration.hit_limit || a.exploration.fault) continue;
      log_.count("native solutions compared");
      if (std::tie(a.won, a.lost, a.drawn) != std::tie(b.won, b.lost, b.drawn)) {
        log_.disagree(
            a.exploration.complete ? "native differs on who wins" : "native differs on what a window hides",
            fmt::format("{} won, {} lost, {} drawn; the interpreter has {}, {}, {}", b.won, b.lost, b.drawn,
                        a.won, a.lost, a.drawn));
      }
    }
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

  // With discovery and unrolling, and mostly with both engines at once.
  void check_as_a_user_would() {
    check::Options options;
    options.engine = random_.one_in(3) ? check::Engine::smt : check::Engine::both;
    options.timeout = 3 * options_.proof_seconds;
    options.search = interpreted_search();
    const evidence::SpecResult result = check::check_spec(spec_, options);
    log_.count("specs checked as a user would");
    referee_.extend(result.declarations);
    for (const std::string& fault : result.internal_faults)
      log_.disagree("check is at fault, " + gist_of(fault), fault);
    for (const evidence::ClaimResult& each : result.claims) {
      const model::Claim& claim = result.spec->claims[each.claim];
      referee_.examine("check", result.spec, claim, each.finding, !each.discovered);
      if (each.finding.verdict == Verdict::proved && !each.discovered)
        referee_.examine_start("check", claim, true);
    }
    charge("check");
    if (wants("verify") && result.errors.empty() && result.internal_faults.empty()) verify("check", result);
  }

  void verify(const std::string& stage, const evidence::SpecResult& result) {
    certificate::VerifyOptions options;
    options.search = interpreted_search();
    options.search.interpret = stage != "shortcuts";
    options.timeout = patience_seconds / 10;
    const evidence::SpecResult verified = certificate::verify(spec_, {}, certificate::write(result), options);
    for (const std::string& fault : verified.internal_faults)
      log_.disagree("verify is at fault, " + gist_of(fault), fault);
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
  std::string label_;
  Random random_;
  Log& log_;
  double charged_seconds_ = cpu_seconds_used();
  Referee referee_;
  search::Searcher searcher_{interpreted_search()};
  std::unique_ptr<search::Searcher> compiling_;
  std::vector<evidence::Exploration> explored_;
  Verdicts interpreted_;
  Verdicts compiled_;
  std::map<std::string, std::optional<evidence::Trace>> starts_;
  std::map<std::string, evidence::Trace> refuting_;  // what search found
};

std::string load_and_try(const std::string& text, const std::string& path, const TrialOptions& options) {
  if (!options.compiler.empty()) ::setenv("PAGODA_CC", options.compiler.c_str(), 1);
  Log log;
  model::SpecPtr spec;
  try {
    spec = elaborate::load_text(text, path);
    log.count("specs");
    for (const std::string& stage : options.stages) log.count("specs offered to " + stage);
    if (std::ranges::any_of(spec->claims, [](const model::Claim& claim) { return claim.hole.has_value(); })) {
      try_questions(spec, options, log);
    } else {
      Trial(spec, options, log).run();
    }
  } catch (const InputError& error) {
    const std::string& message = error.diagnostics().front().message;
    if (spec) log.disagree("an error escaped, " + gist_of(message), message);
    if (!spec) log.count("drafts that do not load");
    if (!spec) log.count("drafts that do not load: " + gist_of(message));
  } catch (const std::exception& error) {
    log.disagree("an exception escaped, " + gist_of(error.what()), error.what());
  }
  return std::move(log.text);
}

}  // namespace

Report run_trial(const std::string& text, const std::string& path, const TrialOptions& options) {
  ProcessLimits limits;
  limits.deadline = Deadline::after(10 * patience_seconds);
  const bool proves = options.stages.contains("smt") || options.stages.contains("check");
  limits.cpu_seconds = 2 + 100 * options.search_seconds + (proves ? 100 * options.proof_seconds : 0);
  const ProcessResult child = testing::run_forked([&] { return load_and_try(text, path, options); }, limits);
  Report report;
  if (!child.succeeded()) report.disagreements["the trial " + child.describe_end()] = child.output;
  std::istringstream lines(child.output);
  std::string rewritten;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('+')) report.tally[line.substr(line.find(' ') + 1)] += std::stoul(line);
    if (line.starts_with('=')) rewritten += "\n#   " + line.substr(1);
    const size_t tab = line.find('\t');
    if (line.starts_with('!'))
      report.disagreements.try_emplace(line.substr(1, tab - 1), line.substr(tab + 1));
  }
  for (auto& [signature, detail] : report.disagreements) {
    if (signature.starts_with("rewritten") || signature.find(" flips ") != std::string::npos)
      detail += rewritten;
  }
  return report;
}

}  // namespace pagoda::differential
