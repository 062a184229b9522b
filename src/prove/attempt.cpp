#include "prove/attempt.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "logic/binder.hpp"
#include "logic/text.hpp"
#include "prove/candidates.hpp"
#include "prove/memory.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::prove {

namespace {

constexpr int max_board_sizes = 32;

bool is_among(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Every goal about a move assumes that the game is not over. Where that speaks of a path it is costly, and
// few goals need it.
tactics::Arguments costly_hypotheses(const logic::Goal& goal) {
  tactics::Arguments places;
  if (goal.conclusion.has(logic::Op::path)) return places;
  for (size_t i = 0; i < goal.hypotheses.size() && goal.hypotheses[i].label.empty(); ++i) {
    if (goal.hypotheses[i].formula.has(logic::Op::path)) places.push_back(std::to_string(i));
  }
  return places;
}

// A path can be written out only on a board of known size, so a parameter with a few values takes each.
std::optional<tactics::Arguments> board_sizes(const logic::Goal& goal, const logic::Terms& parameters) {
  logic::Terms paths;
  logic::visit(goal.formulas(), [&](const logic::Term& term) {
    if (term.is(logic::Op::path)) paths.push_back(term);
    return term.has(logic::Op::path);
  });
  logic::Terms known;
  for (const logic::Hypothesis& hypothesis : goal.hypotheses) {
    if (hypothesis.label.empty()) known.push_back(hypothesis.formula);
  }
  for (const logic::Term& size : logic::free_variables(paths)) {
    if (size.sort() != logic::Sort::integer ||
        std::find(parameters.begin(), parameters.end(), size) == parameters.end())
      continue;
    const logic::Bounds bounds = logic::bounds_of(size, logic::logical_and(known));
    std::optional<mpq_class> low;
    std::optional<mpq_class> high;
    for (const logic::Term& bound : bounds.lower) {
      if (bound.is_constant() && (!low || bound.value() > *low)) low = bound.value();
    }
    for (const logic::Term& bound : bounds.upper) {
      if (bound.is_constant() && (!high || bound.value() < *high)) high = bound.value();
    }
    if (!low || !high || *high < *low || *high - *low >= max_board_sizes) continue;
    return {{logic::print(size), low->get_str(), mpq_class(*high - *low + 1).get_str()}};
  }
  return std::nullopt;
}

planner::Outcome settle_each_size(const logic::Goal& goal, const logic::Terms& parameters,
                                  const planner::Options& options, const Deadline& deadline) {
  const auto sizes = board_sizes(goal, parameters);
  if (!sizes) return settle(goal, options, deadline);
  planner::Outcome all{planner::Outcome::Status::proved, {"values", *sizes}};
  for (const logic::Goal& part : tactics::apply("values", *sizes, goal)) {
    const planner::Outcome one = settle(part, options, deadline);
    if (!one.proved()) return one;
    all.proof.subproofs.push_back(one.proof);
    all.used.insert(all.used.end(), one.used.begin(), one.used.end());
  }
  return all;
}

planner::Outcome discharge(const rules::Obligation& obligation, const planner::Options& options,
                           const Deadline& deadline) {
  const logic::Goal& goal = obligation.goal;
  const tactics::Arguments places = costly_hypotheses(goal);
  if (!places.empty()) {
    planner::Outcome lighter = settle(tactics::apply("drop", places, goal).at(0), options, deadline);
    if (lighter.proved()) {
      lighter.proof = {"drop", places, {lighter.proof}};
      return lighter;
    }
  }
  return settle_each_size(goal, obligation.scene.parameters, options, deadline);
}

}  // namespace

// The proofs still fit if dropping the lemmas takes away nothing but their own hypotheses.
evidence::RuleUse Attempts::without_idle_lemmas(const evidence::RuleUse& use,
                                                const rules::Reduction& reduction,
                                                const std::vector<std::string>& used) const {
  evidence::RuleUse lean = use;
  for (const evidence::Fact& fact : question_.facts) {
    const model::Claim& lemma = question_.spec->claims[fact.claim];
    const bool is_argument =
        std::any_of(use.arguments.begin(), use.arguments.end(),
                    [&](const std::string& word) { return word.ends_with("=" + lemma.name); });
    if (is_hypothesis(lemma.form) && !is_argument && !is_among(used, lemma.name))
      std::erase(lean.lemmas, lemma.name);
  }
  if (lean.lemmas == use.lemmas) return use;
  const auto still_fits = [&](const rules::Obligation& before, const rules::Obligation& after) {
    logic::Goal expected = before.goal;
    std::erase_if(expected.hypotheses, [&](const logic::Hypothesis& hypothesis) {
      return !hypothesis.label.empty() && !is_among(lean.lemmas, hypothesis.label);
    });
    return before.name == after.name && expected == after.goal;
  };
  const auto leaner = rules::obligations(question_, lean, deadline_).obligations;
  const auto& proved = reduction.obligations;
  return std::equal(proved.begin(), proved.end(), leaner.begin(), leaner.end(), still_fits) ? lean : use;
}

planner::Outcome Attempts::discharge_in_passes(const rules::Obligation& obligation, Work work) const {
  planner::Outcome outcome;
  for (const Work pass : tuning::kPasses) {
    planner::Options options{.work = std::min(pass, work)};
    if (pass > tuning::kFirstPass) options.solvers = options_.solvers;
    outcome = discharge(obligation, options, deadline_);
    if (pass >= work || outcome.status != planner::Outcome::Status::open) break;
  }
  return outcome;
}

Attempt Attempts::make(const evidence::RuleUse& use, Work work) {
  const Work before = spent();
  Attempt attempt = work_on(use, work);
  if (options_.log) {
    std::string ending = attempt.derivation ? "proved" : "not applicable: " + attempt.outcome.reason;
    if (attempt.failed) ending = "stuck on: " + attempt.failed->meaning;
    options_.log(fmt::format("{} by {} ({}) using [{}]: {:.0f} work, {}", question_.claim.name, use.rule,
                             fmt::join(use.arguments, ", "), fmt::join(use.lemmas, ", "), spent() - before,
                             ending));
  }
  return attempt;
}

Attempt Attempts::work_on(const evidence::RuleUse& use, Work work) {
  deadline_.enforce();
  Attempt attempt;
  attempt.use = use;
  rules::Reduction reduction;
  try {
    reduction = rules::obligations(question_, use, deadline_);
  } catch (const Unsupported& refusal) {
    deadline_.enforce();
    attempt.outcome.reason = refusal.what();
    return attempt;
  }
  evidence::Derivation derivation;
  std::vector<std::string> used;
  for (const rules::Obligation& obligation : reduction.obligations) {
    const planner::Outcome outcome = discharge_in_passes(obligation, work);
    if (!outcome.proved()) {
      attempt.failed = obligation;
      attempt.outcome = outcome;
      return attempt;
    }
    ++attempt.closed;
    derivation.obligations.push_back({obligation.name, obligation.meaning, outcome.proof});
    used.insert(used.end(), outcome.used.begin(), outcome.used.end());
  }
  derivation.use = without_idle_lemmas(use, reduction, used);
  attempt.derivation = std::move(derivation);
  return attempt;
}

}  // namespace pagoda::prove
