#include "differential/prover.hpp"

#include <set>

#include "differential/budget.hpp"
#include "differential/tuning.hpp"
#include "model/interpreter.hpp"
#include "prove/candidates.hpp"
#include "prove/diagnosis.hpp"
#include "rules/cases.hpp"
#include "rules/scope.hpp"
#include "rules/witness.hpp"
#include "search/commands.hpp"

namespace pagoda::differential {
namespace {

using evidence::Finding;
using model::Form;

constexpr size_t most_uses_tried = 4;

constexpr std::string_view variants[] = {
    "approach",
    "approach ends",
    "approach measure",
    "approach reached",
    "contrary_result",
    "counterexample",
    "descent",
    "descent bounded",
    "descent ends",
    "descent finite",
    "descent measure",
    "endless",
    "endless repeat",
    "grundy",
    "grundy ends",
    "induction",
    "induction depth",
    "initially",
    "isomorphism",
    "kernel",
    "kernel any",
    "kernel ends",
    "kernel rounds",
    "kernel stalling",
    "kernel strategy",
    "known_result",
    "lemma",
    "line",
    "lookahead",
    "stealing",
    "stealing echo",
    "stealing known",
    "stealing opening",
    "step",
    "step cases",
    "strategy",
    "strategy answerable",
    "strategy any",
    "strategy both",
    "strategy ends",
    "strategy floor",
    "strategy keeping",
    "strategy stride",
    "strategy stuck_ends",
    "unreachable",
    "well_formed",
};

void count_use(Log& log, const evidence::RuleUse& use, const std::string& event) {
  std::set<std::string> names = {use.rule};
  for (const std::string& argument : use.arguments)
    names.insert(use.rule + " " + argument.substr(0, argument.find('=')));
  for (const std::string_view name : variants) {
    if (names.contains(std::string(name))) log.count("rule " + std::string(name) + " " + event);
  }
}

Finding derived(model::Verdict verdict, std::string scope, evidence::Derivation derivation) {
  Finding finding;
  finding.verdict = verdict;
  finding.method = "smt";
  finding.scope = std::move(scope);
  finding.derivation = std::move(derivation);
  return finding;
}

}  // namespace

std::span<const std::string_view> rule_variants() { return variants; }

std::optional<evidence::Trace> random_play(const model::SpecPtr& spec, Random& random) try {
  constexpr size_t most_choices = 20;
  const CpuBudget budget(0.02);
  const std::vector<evidence::Exploration> instances =
      search::explore(spec, {}, 0, interpreted_search(), budget.deadline());
  if (instances.empty()) return std::nullopt;
  evidence::Trace trace{random.among(instances).parameters, {}};
  if (trace.parameters.size() < spec->parameters.size()) return std::nullopt;
  const model::InstancePtr instance = model::instantiate(spec, trace.parameters);
  if (!instance) return std::nullopt;
  model::Interpreter interpreter(instance, budget.deadline());
  std::vector<evidence::Step> choices;
  const auto offer = [&](std::optional<model::Action> action, const model::State& state) {
    choices.push_back({std::move(action), state});
    return choices.size() < most_choices;
  };
  interpreter.for_each_start([&](const model::State& state) { return offer(std::nullopt, state); });
  for (size_t left = 1 + random.below(3); left > 0 && !choices.empty(); --left) {
    trace.steps.push_back(random.among(choices));
    choices.clear();
    interpreter.for_each_move(trace.steps.back().state, offer);
  }
  return trace.steps.empty() ? std::nullopt : std::optional(std::move(trace));
} catch (const std::runtime_error&) {
  return std::nullopt;
}

prove::Attempt RuleTrier::attempt(const evidence::RuleUse& use, bool ought_to_fail) {
  prove::Attempt made = attempts_.make(use, goal_work_);
  if (made.derivation) count_use(log_, use, "fired");
  if (made.failed && ought_to_fail) count_use(log_, use, "refused");
  return made;
}

Finding RuleTrier::prove(bool known_false) {
  std::vector<prove::Candidate> ways = prove::candidates(question_, false, attempts_.deadline());
  // The plainest way would otherwise leave the rare ones nothing to prove.
  if (!ways.empty() && random_.below(3) == 0) std::swap(ways[0], ways[random_.below(ways.size())]);
  const bool by_cases =
      random_.below(4) == 0 && rules::parameter_cases(question_, true, attempts_.deadline()).size() > 1;
  size_t tried = 0;
  for (prove::Candidate& way : ways) {
    if (by_cases) way.use.arguments.emplace_back("cases");
    prove::Attempt made = attempt(way.use, known_false);
    if (made.derivation)
      return derived(model::Verdict::proved, rules::scope_of_proof(question_), std::move(*made.derivation));
    if (auto refutation = prove::refutation_in(attempts_, made, attempts_.deadline())) return *refutation;
    if (made.failed && (made.may_succeed_in_time() || ++tried == most_uses_tried)) break;
  }
  return {};
}

std::vector<evidence::RuleUse> RuleTrier::refuting_uses() {
  const Form form = question_.claim.form;
  if (prove::tells_results(form)) {
    const auto known = prove::usable_facts(question_, prove::tells_results, attempts_.deadline());
    if (known.empty()) return {};
    return {{"contrary_result", {}, known}};
  }
  const auto safety = prove::usable_facts(question_, prove::is_hypothesis, attempts_.deadline());
  if (form == Form::reachable) return {{"unreachable", {}, safety}};
  std::vector<evidence::RuleUse> uses;
  if (prove::is_hypothesis(form)) uses.push_back({"counterexample"});
  const std::vector<model::Move>& moves = question_.spec->moves;
  if ((form == Form::terminates || form == Form::finally) && !moves.empty()) {
    uses.push_back({"endless", {"repeat=" + moves[random_.below(moves.size())].name}, safety});
    uses.push_back({"endless", {}, safety});
  }
  return uses;
}

Finding RuleTrier::refute(evidence::Trace witness, bool known_true) {
  const Form form = question_.claim.form;
  const bool is_about_starts = form == Form::wins || form == Form::never_loses || form == Form::drawn;
  if (is_about_starts && !witness.steps.empty()) witness.steps.resize(1);
  for (evidence::RuleUse& use : refuting_uses()) {
    for (std::string& word : rules::witness_arguments(question_.spec, witness))
      use.arguments.push_back(std::move(word));
    prove::Attempt made = attempt(use, known_true);
    if (made.derivation) return derived(model::Verdict::refuted, "", std::move(*made.derivation));
  }
  return {};
}

}  // namespace pagoda::differential
